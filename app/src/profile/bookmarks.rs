//! Bookmarks, and the HTML file in which browsers exchange them.

use std::fmt::Write;

use anyhow::{Result, ensure};
use html_escape::{encode_double_quoted_attribute, encode_text};
use html5gum::{Token, Tokenizer};
use url::Url;

use crate::address;

/// Deeper folders are merged into this level.
const DEEPEST: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    pub url: String,
    /// The enclosing folders, outermost first, each ended by a line break.
    pub folder: String,
    pub title: String,
    /// Seconds since the Unix epoch.
    pub added: i64,
}

#[derive(Clone)]
pub struct Import {
    pub bookmarks: Vec<Bookmark>,
    /// Links that are no pages, such as scripts and another browser's saved searches.
    pub skipped: usize,
}

pub fn from_html(html: &str) -> Result<Import> {
    let mut import = Import {
        bookmarks: Vec::new(),
        skipped: 0,
    };
    let (mut folders, mut heading, mut link, mut text) =
        (Vec::<String>::new(), String::new(), None, String::new());
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for Ok(token) in Tokenizer::new(html) {
        match token {
            Token::String(piece) => text += &String::from_utf8_lossy(&piece),
            Token::StartTag(tag) => match &tag.name[..] {
                b"dl" => folders.push(std::mem::take(&mut heading)),
                b"h3" => text.clear(),
                b"a" => {
                    let attribute = |name: &[u8]| {
                        tag.attributes
                            .get(name)
                            .map(|value| String::from_utf8_lossy(value).into_owned())
                    };
                    link = attribute(b"href").map(|href| (href, attribute(b"add_date")));
                    text.clear();
                }
                _ => {}
            },
            Token::EndTag(tag) => match &tag.name[..] {
                b"dl" => drop(folders.pop()),
                b"h3" => heading = words(&text) + "\n",
                b"a" => match link
                    .take()
                    .map(|(href, added)| (Url::parse(&href).ok().filter(address::is_page), added))
                {
                    Some((Some(url), added)) => import.bookmarks.push(Bookmark {
                        url: url.into(),
                        folder: folders[..folders.len().min(DEEPEST)].concat(),
                        title: words(&text),
                        added: added.and_then(|seconds| seconds.parse().ok()).unwrap_or(0),
                    }),
                    Some((None, _)) => import.skipped += 1,
                    None => {}
                },
                _ => {}
            },
            _ => {}
        }
    }
    ensure!(
        import.bookmarks.len() + import.skipped > 0,
        "it has no links. Export bookmarks as HTML from the other browser"
    );
    Ok(import)
}

pub fn to_html(bookmarks: &[Bookmark]) -> String {
    let mut html = String::from(
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n\
         <META HTTP-EQUIV=\"Content-Type\" CONTENT=\"text/html; charset=UTF-8\">\n\
         <TITLE>Bookmarks</TITLE>\n<H1>Bookmarks</H1>\n<DL><p>\n",
    );
    let mut sorted = Vec::from_iter(bookmarks);
    sorted.sort_by_key(|bookmark| &bookmark.folder);
    let mut open = Vec::new();
    for bookmark in sorted {
        let path = Vec::from_iter(bookmark.folder.lines());
        let shared = open.iter().zip(&path).take_while(|(a, b)| a == b).count();
        html += &"</DL><p>\n".repeat(open.len() - shared);
        for name in &path[shared..] {
            let _ = writeln!(html, "<DT><H3>{}</H3>\n<DL><p>", encode_text(name));
        }
        open = path;
        let (url, title) = (
            encode_double_quoted_attribute(&bookmark.url),
            encode_text(&bookmark.title),
        );
        let _ = writeln!(
            html,
            "<DT><A HREF=\"{url}\" ADD_DATE=\"{}\">{title}</A>",
            bookmark.added
        );
    }
    html + &"</DL><p>\n".repeat(open.len() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bookmark(url: &str, folder: &str, title: &str, added: i64) -> Bookmark {
        Bookmark {
            url: url.into(),
            folder: folder.into(),
            title: title.into(),
            added,
        }
    }

    #[test]
    fn another_browsers_file_is_read() {
        let html = "\u{feff}<!DOCTYPE NETSCAPE-Bookmark-file-1>\r\n<H1>Menu</H1>\r\n<DL><p>\r\n\
            <DT><H3 PERSONAL_TOOLBAR_FOLDER=true>Bar &amp; grill</H3>\r\n<dl><p>\r\n\
              <dt><a href='https://a.example/?x=1&amp;y=2' add_date=7 ICON=\"data:,\">A\r\n  one</a>\r\n<DD>A note\r\n\
              <DT><A HREF=\"javascript:alert(1)\">Script</A>\r\n</dl><p>\r\n\
            <DT><A HREF=\"place:sort=8\">Recent</A><DT><A HREF=\"HTTP://B.example\"></A></DL>";
        let import = from_html(html).unwrap();
        let expected = [
            bookmark("https://a.example/?x=1&y=2", "Bar & grill\n", "A one", 7),
            bookmark("http://b.example/", "", "", 0),
        ];
        assert_eq!((import.bookmarks, import.skipped), (expected.into(), 2));
        assert!(from_html("{\"roots\": {}}").is_err());
    }

    #[test]
    fn an_export_reads_back_whole_and_keeps_text_as_text() {
        let bookmarks = [
            bookmark("https://a.example/?q='&amp;", "", "</A><script>本", 1),
            bookmark("https://b.example/", "<One>\n", "B", 2),
            bookmark("https://c.example/", "<One>\nTwo\n", "C", 3),
            bookmark("https://c.example/", "Three\nTwo\n", "C again", 4),
        ]
        .map(|it| Bookmark {
            url: Url::parse(&it.url).unwrap().into(),
            ..it
        });
        let html = to_html(&bookmarks);
        assert!(!html.contains("<script>"));
        assert_eq!(from_html(&html).unwrap().bookmarks, bookmarks);
    }
}
