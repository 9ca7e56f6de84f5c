//! Safe names for downloads.

use std::path::{Path, PathBuf};

/// Well within every file system's 255 bytes, with room for a number and a suffix.
const LONGEST: usize = 200;

/// A path in `folder` that no file has, from a name that a server suggested.
pub fn unused(folder: &Path, suggested: &str, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let name = safe(suggested);
    let (stem, extension) = split(&name);
    let numbered = (1..).map(|number| folder.join(format!("{stem} ({number}){extension}")));
    let mut candidates = std::iter::once(folder.join(&name)).chain(numbered);
    candidates
        .find(|path| !is_taken(path))
        .expect("the candidates never end")
}

/// No folders, no hidden file, no option for a shell command, and no characters that hide or
/// reverse the extension.
fn safe(suggested: &str) -> String {
    let last = suggested.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain = |c: char| c.is_alphanumeric() || " .,-_+=()[]#%&@!'".contains(c);
    let plain: String = last
        .chars()
        .map(|c| if is_plain(c) { c } else { '_' })
        .collect();
    let words = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = words
        .trim_start_matches(['.', '-', ' '])
        .trim_end_matches(['.', ' ']);
    let (stem, extension) = split(if name.is_empty() { "download" } else { name });
    // A file manager runs a launcher, and shows it under any name that it likes.
    let disarmed = if extension.eq_ignore_ascii_case(".desktop") {
        ".download"
    } else {
        ""
    };
    format!(
        "{}{extension}{disarmed}",
        &stem[..stem.floor_char_boundary(LONGEST)]
    )
}

fn split(name: &str) -> (&str, &str) {
    let dot = name
        .rfind('.')
        .filter(|dot| name.len() - dot <= 16)
        .unwrap_or(name.len());
    name.split_at(name[..dot].strip_suffix(".tar").map_or(dot, str::len))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_made_safe() {
        for (suggested, name) in [
            ("résumé 2.pdf", "résumé 2.pdf"),
            ("../../.bashrc", "bashrc"),
            ("C:\\x\\-rf", "rf"),
            ("photo\u{202e}gnp.sh", "photo_gnp.sh"),
            ("a.pdf                 .sh", "a.pdf .sh"),
            ("$(id)`;\n.txt", "_(id)___.txt"),
            ("..", "download"),
            ("Run.Desktop", "Run.Desktop.download"),
        ] {
            assert_eq!(safe(suggested), name);
        }
        assert_eq!(
            safe(&format!("{}.zip", "本".repeat(200))),
            format!("{}.zip", "本".repeat(66))
        );
    }

    #[test]
    fn a_taken_name_gets_a_number() {
        let is_taken = |path: &Path| path.ends_with("a.tar.gz") || path.ends_with("a (1).tar.gz");
        assert_eq!(
            unused(Path::new("/d"), "a.tar.gz", is_taken),
            Path::new("/d/a (2).tar.gz")
        );
    }
}
