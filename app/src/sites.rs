//! The sites built into the binary, each at `wrybill://HOST/`.

use include_dir::{Dir, include_dir};
use url::Url;

static SITES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/sites");

pub fn file(host: &str, path: &str) -> Option<&'static [u8]> {
    Some(
        SITES
            .get_dir(host)?
            .get_file(format!("{host}/{path}"))?
            .contents(),
    )
}

pub fn demo() -> Url {
    Url::parse("wrybill://shop/").expect("a valid URL")
}
