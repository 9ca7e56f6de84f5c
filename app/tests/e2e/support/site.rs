//! A loopback site. Its pages have `report(value)`, which the test receives, and
//! `tool(name, execute, members)`.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;
use tiny_http::{Header, Response, Server};

use super::PATIENCE;

const PRELUDE: &str = r#"<!doctype html><meta charset=utf-8><script>
const report = (value) => fetch("/report", { method: "POST", body: JSON.stringify(value), keepalive: true });
const tool = (name, execute, members) =>
  document.modelContext.registerTool({ name, description: "A tool", execute, ...members });
</script><body>"#;

#[derive(Clone)]
pub struct Page {
    status: u16,
    authorization: Option<String>,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

impl Page {
    pub fn html(body: &str) -> Self {
        Self::raw("text/html", format!("{PRELUDE}{body}"))
    }

    pub fn raw(media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            authorization: None,
            headers: Vec::new(),
            body: body.into(),
        }
        .header("Content-Type", media_type)
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Asks for a login unless the request has this `Authorization` header.
    pub fn behind_login(self, header: &str) -> Self {
        Self {
            authorization: Some(header.into()),
            ..self
        }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }
}

pub struct Site {
    server: Arc<Server>,
    pages: Arc<Mutex<HashMap<String, Page>>>,
    requests: Arc<Mutex<Vec<String>>>,
    reports: Receiver<Value>,
}

impl Site {
    /// A site with this at `/`.
    pub fn new(body: &str) -> Self {
        let (sender, reports) = mpsc::channel();
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let site = Self {
            server,
            pages: Arc::default(),
            requests: Arc::default(),
            reports,
        };
        site.serve("/", Page::html(body));
        let (server, pages, requests) = (
            site.server.clone(),
            site.pages.clone(),
            site.requests.clone(),
        );
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let path = request.url().split('?').next().unwrap().to_owned();
                let page = if path == "/report" {
                    let _ = sender
                        .send(serde_json::from_reader(request.as_reader()).unwrap_or(Value::Null));
                    Page::raw("text/plain", "").header("Access-Control-Allow-Origin", "*")
                } else {
                    requests.lock().unwrap().push(format!(
                        "{} {}",
                        request.method(),
                        request.url()
                    ));
                    pages
                        .lock()
                        .unwrap()
                        .get(&path)
                        .cloned()
                        .unwrap_or(Page::html("Not found").status(404))
                };
                let given = |wanted: &String| {
                    request
                        .headers()
                        .iter()
                        .any(|header| header.value == **wanted)
                };
                let page = match page.authorization.as_ref().is_none_or(given) {
                    true => page,
                    false => Page::html("<title>Refused</title>")
                        .status(401)
                        .header("WWW-Authenticate", "Basic realm=\"Staff\""),
                };
                let mut response = Response::from_data(page.body).with_status_code(page.status);
                for (name, value) in page.headers {
                    response.add_header(Header::from_bytes(name, value).unwrap());
                }
                let _ = request.respond(response);
            }
        });
        site
    }

    /// Adds or replaces a page, and gives its URL.
    pub fn serve(&self, path: &str, page: Page) -> String {
        self.pages.lock().unwrap().insert(path.into(), page);
        self.origin() + path
    }

    /// Adds a page at `/TITLE`, and gives its URL.
    pub fn titled(&self, title: &str, body: &str) -> String {
        self.serve(
            &format!("/{title}"),
            Page::html(&format!("<title>{title}</title>{body}")),
        )
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn url(&self) -> String {
        self.origin() + "/"
    }

    /// Waits for a page's next report.
    #[track_caller]
    pub fn report(&self) -> Value {
        self.reports
            .recv_timeout(PATIENCE)
            .expect("a report from the page")
    }

    pub fn report_if_any(&self) -> Option<Value> {
        self.reports.try_recv().ok()
    }

    /// As `GET /path?query`, without the reports.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
