//! A folder that is served as a site.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::Url;

pub struct Folder {
    pub root: PathBuf,
    /// It holds the PIN, and may lie in the folder.
    kiosk_file: Option<PathBuf>,
}

impl Folder {
    pub fn url() -> Url {
        Url::parse("wrybill://site/").expect("a valid URL")
    }

    pub fn open(path: &Path, kiosk_file: &Path) -> Result<Self, String> {
        let root = path.canonicalize().ok().filter(|root| root.is_dir());
        let root = root.ok_or_else(|| {
            format!(
                "{} is not a folder; an address starts with https://",
                path.display()
            )
        })?;
        let folder = Self {
            root,
            kiosk_file: kiosk_file.canonicalize().ok(),
        };
        match folder.find(&Self::url()) {
            Some(_) => Ok(folder),
            None => Err(format!("{} has no index.html", path.display())),
        }
    }

    /// The file that an address stands for.
    pub fn find(&self, url: &Url) -> Option<PathBuf> {
        if url.host_str() != Self::url().host_str() {
            return None;
        }
        let name = percent_decode_str(url.path()).decode_utf8().ok()?;
        let mut path = self.root.join(name.trim_start_matches('/'));
        if path.is_dir() {
            path.push("index.html");
        }
        (path.is_file() && self.is_public(&path)).then_some(path)
    }

    /// Hidden files, the kiosk file and whatever a link leads to outside are no part of the site.
    pub fn is_public(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else {
            return false;
        };
        let is_plain = |inner: &Path| {
            inner
                .iter()
                .all(|part| !part.as_encoded_bytes().starts_with(b"."))
        };
        real.strip_prefix(&self.root).is_ok_and(is_plain) && Some(&real) != self.kiosk_file.as_ref()
    }
}
