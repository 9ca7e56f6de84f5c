//! Turns what a person typed into a URL.

use std::path::Path;

use url::{Host, Url};
use webmcp::{BUILT_IN_SCHEME, Origin};

/// `engine` is a choice of the search engine setting.
pub fn search(text: &str, engine: &str) -> Url {
    let page = match engine {
        "Brave" => "https://search.brave.com/search",
        "Ecosia" => "https://www.ecosia.org/search",
        "Bing" => "https://www.bing.com/search",
        "Google" => "https://www.google.com/search",
        _ => "https://duckduckgo.com/",
    };
    Url::parse_with_params(page, [("q", text.trim())]).expect("a valid URL")
}

/// Whether a tab can show it.
pub fn is_page(url: &Url) -> bool {
    matches!(
        url.scheme(),
        "http" | "https" | "file" | "about" | "data" | BUILT_IN_SCHEME
    )
}

/// For the command line, where the name of an existing file is that file.
pub fn from_argument(text: &str) -> Result<Url, String> {
    let file = Path::new(text)
        .canonicalize()
        .ok()
        .filter(|path| path.is_file());
    let url = file
        .and_then(|path| Url::from_file_path(path).ok())
        .or_else(|| parse(text));
    url.ok_or_else(|| "this is neither a web address nor a file".into())
}

/// `None` for what is better searched for.
pub fn parse(text: &str) -> Option<Url> {
    let text = text.trim();
    if text.starts_with('/') {
        return Url::from_file_path(text).ok();
    }
    Url::parse(text)
        .ok()
        .filter(is_page)
        .or_else(|| without_scheme(text))
}

fn without_scheme(text: &str) -> Option<Url> {
    let authority = text.split(['/', '?', '#']).next()?;
    if text.contains(char::is_whitespace)
        || authority.contains('@')
        || text[authority.len()..].starts_with("//")
    {
        return None;
    }
    let plain = Url::parse(&format!("http://{text}")).ok()?;
    // Machines nearby seldom have a certificate.
    let nearby = match plain.host()? {
        // The URL parser would read `3.14` as an address.
        Host::Ipv4(address) => authority
            .starts_with(&address.to_string())
            .then_some(true)?,
        Host::Ipv6(_) => true,
        Host::Domain(_) if Origin::of(&plain)?.is_loopback() => true,
        Host::Domain(name) if name.trim_matches('.').contains('.') => {
            plain.port().is_none() && authority.ends_with(":80")
        }
        Host::Domain(_) => plain.port().map(|_| true)?,
    };
    if nearby {
        Some(plain)
    } else {
        Url::parse(&format!("https://{text}")).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_get_a_scheme() {
        for (typed, url) in [
            (" example.com ", "https://example.com/"),
            ("Example.com:8443/a?b=c", "https://example.com:8443/a?b=c"),
            ("HTTP://example.com", "http://example.com/"),
            ("localhost", "http://localhost/"),
            ("app.localhost:3000/x", "http://app.localhost:3000/x"),
            ("127.0.0.1:8080", "http://127.0.0.1:8080/"),
            ("[::1]:8080", "http://[::1]:8080/"),
            ("printer:631", "http://printer:631/"),
            ("/srv/a b.html", "file:///srv/a%20b.html"),
            ("wrybill://shop/", "wrybill://shop/"),
        ] {
            assert_eq!(parse(typed).unwrap().as_str(), url);
        }
    }

    #[test]
    fn everything_else_is_a_search() {
        for typed in [
            "hats",
            "red hat.com",
            "3.14",
            "a@example.com",
            "javascript:alert(1)",
            "a&b=#c",
            "ftp://example.com",
        ] {
            assert_eq!(parse(typed), None);
            let url = search(typed, "Brave");
            assert!(
                url.as_str().starts_with("https://search.brave.com/"),
                "{typed} gave {url}"
            );
            assert_eq!(url.query_pairs().next().unwrap().1, typed);
        }
    }
}
