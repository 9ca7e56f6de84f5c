//! The server: routes, keys and the record of what it was sent.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::http::{self, Incoming};
use crate::{Hold, Reply, Request, Wire};

#[derive(Clone)]
pub struct Settings {
    /// The key that every request must carry.
    pub key: Option<String>,
    /// Longer requests are refused, in each provider's words. Ollama reports a quarter of it as
    /// the model's context in tokens.
    pub context_bytes: usize,
    /// What the server lists.
    pub models: Vec<String>,
    /// Whether Ollama says that its models can call tools.
    pub has_tools: bool,
    /// Holds an Ollama download halfway.
    pub pull_hold: Option<Hold>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            key: None,
            context_bytes: 4 << 20,
            models: vec!["scripted".into()],
            has_tools: true,
            pull_hold: None,
        }
    }
}

/// Stops listening when dropped.
pub struct ModelServer {
    address: SocketAddr,
    shared: Arc<Shared>,
}

type Responder = Box<dyn FnMut(&Request) -> Reply + Send>;

struct Shared {
    settings: Mutex<Settings>,
    respond: Mutex<Responder>,
    record: Mutex<Record>,
    closed: AtomicBool,
}

#[derive(Default)]
struct Record {
    paths: Vec<String>,
    requests: Vec<Request>,
    refusals: Vec<String>,
}

impl ModelServer {
    /// Gives these replies in order, and an error after the last.
    pub fn script(replies: impl IntoIterator<Item = Reply>) -> Self {
        let mut replies = Vec::from_iter(replies).into_iter();
        Self::start(move |_| {
            let ended = || Reply::error(400, "The script has ended.");
            replies.next().unwrap_or_else(ended)
        })
    }

    /// `respond` sees only the requests that the provider would accept.
    pub fn start(respond: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            shared: Arc::new(Shared {
                settings: Mutex::default(),
                respond: Mutex::new(Box::new(respond)),
                record: Mutex::default(),
                closed: AtomicBool::new(false),
            }),
        };
        let shared = server.shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if shared.closed.load(Ordering::SeqCst) {
                    return;
                }
                let shared = shared.clone();
                // A client may hang up at any time, so the result is of no interest.
                thread::spawn(move || shared.serve(&stream));
            }
        });
        server
    }

    pub fn with(self, settings: Settings) -> Self {
        *self.shared.settings.lock().unwrap() = settings;
        self
    }

    /// The base URL for `openai:`.
    pub fn base_url(&self) -> String {
        format!("{}/v1", self.origin())
    }

    /// The base URL for `anthropic:`, `gemini:` and `ollama:`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Environment variables that point every provider, and the search for local servers, at this
    /// server, and keep the browser away from the system keyring.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        vec![
            ("OPENAI_BASE_URL", self.base_url()),
            ("ANTHROPIC_BASE_URL", self.origin()),
            ("GOOGLE_GEMINI_BASE_URL", self.origin()),
            ("OLLAMA_HOST", self.origin()),
            ("WRYBILL_LOCAL_SERVERS", self.base_url()),
            ("WRYBILL_KEYRING", "off".into()),
        ]
    }

    /// The requests for a reply that were accepted.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.record.lock().unwrap().requests.clone()
    }

    /// Why each of the others was refused.
    pub fn refusals(&self) -> Vec<String> {
        self.shared.record.lock().unwrap().refusals.clone()
    }

    /// The path of every request of any kind.
    pub fn paths(&self) -> Vec<String> {
        self.shared.record.lock().unwrap().paths.clone()
    }
}

impl Drop for ModelServer {
    fn drop(&mut self) {
        self.shared.closed.store(true, Ordering::SeqCst);
        // Wakes the thread that accepts connections.
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let incoming = http::read(stream)?;
        let settings = self.settings.lock().unwrap().clone();
        self.record
            .lock()
            .unwrap()
            .paths
            .push(incoming.path.clone());
        let key = key_in(&incoming);
        if settings.key.is_some() && key != settings.key {
            let message = format!("Incorrect API key provided: {}", key.unwrap_or_default());
            return http::write_json(stream, 401, &Wire::OpenAiChat.error(401, &message));
        }
        let route = incoming.path.split('?').next().unwrap_or_default();
        if let Some(wire) = Wire::at(route) {
            return self.reply(stream, wire, incoming, &settings);
        }
        let list =
            |entry: fn(&String) -> Value| Value::from_iter(settings.models.iter().map(entry));
        let body = match route {
            "/v1/models" => json!({
                "data": list(|name| json!({ "id": name, "display_name": name })),
                "has_more": false,
            }),
            "/v1beta/models" => {
                json!({ "models": list(|name| json!({ "name": format!("models/{name}") })) })
            }
            "/api/tags" => json!({ "models": list(|name| json!({ "name": name, "model": name })) }),
            "/api/show" => json!({
                "capabilities": [if settings.has_tools { "tools" } else { "completion" }],
                "model_info": { "scripted.context_length": settings.context_bytes / 4 },
            }),
            "/api/pull" => return self.pull(stream, &incoming.body["model"], &settings),
            _ => return http::write_json(stream, 404, &json!({ "error": "not found" })),
        };
        http::write_json(stream, 200, &body)
    }

    fn reply(
        &self,
        mut stream: &TcpStream,
        wire: Wire,
        incoming: Incoming,
        settings: &Settings,
    ) -> io::Result<()> {
        let too_long = incoming.length > settings.context_bytes;
        let request = wire.parse(incoming);
        let refusal = wire.check(&request).err();
        if let Some(refusal) = refusal.or_else(|| too_long.then(|| wire.too_long().into())) {
            let body = wire.error(400, &refusal);
            self.record.lock().unwrap().refusals.push(refusal);
            return http::write_json(stream, 400, &body);
        }
        let serial = {
            let mut record = self.record.lock().unwrap();
            record.requests.push(request.clone());
            record.requests.len()
        };
        let reply = (self.respond.lock().unwrap())(&request);
        let mut headers: Vec<_> = reply.headers.iter().map(|(k, v)| (&**k, &**v)).collect();
        if let Some((status, message)) = &reply.error {
            headers.push(("content-type", "application/json"));
            http::write_head(stream, *status, &headers)?;
            return write!(stream, "{}", wire.error(*status, message));
        }
        headers.push(("content-type", wire.content_type()));
        http::write_head(stream, 200, &headers)?;
        let (opening, closing) = wire.stream(&request, &reply, serial);
        let whole = [&*opening, &closing].concat().into_bytes();
        let sent = &whole[..reply.break_at.unwrap_or(usize::MAX).min(whole.len())];
        let (before_hold, after_hold) = sent.split_at(opening.len().min(sent.len()));
        stream.write_all(before_hold)?;
        reply.hold.iter().for_each(Hold::pause);
        stream.write_all(after_hold)
    }

    /// Every model can be downloaded, except one named `missing`.
    fn pull(&self, mut stream: &TcpStream, model: &Value, settings: &Settings) -> io::Result<()> {
        http::write_head(stream, 200, &[("content-type", "application/x-ndjson")])?;
        writeln!(stream, "{}", json!({ "status": "pulling manifest" }))?;
        let Some(model) = model.as_str().filter(|model| *model != "missing") else {
            let error = json!({ "error": "pull model manifest: file does not exist" });
            return writeln!(stream, "{error}");
        };
        let progress = |done| json!({ "status": "pulling layer", "total": 100, "completed": done });
        writeln!(stream, "{}", progress(50))?;
        settings.pull_hold.iter().for_each(Hold::pause);
        writeln!(stream, "{}", progress(100))?;
        self.settings.lock().unwrap().models.push(model.into());
        writeln!(stream, "{}", json!({ "status": "success" }))
    }
}

fn key_in(incoming: &Incoming) -> Option<String> {
    let header = |name| incoming.headers.get(name).map(String::as_str);
    let mut query = incoming.path.split(['?', '&']);
    let key = header("authorization").and_then(|it| it.strip_prefix("Bearer "));
    key.or(header("x-api-key"))
        .or(header("x-goog-api-key"))
        .or_else(|| query.find_map(|pair| pair.strip_prefix("key=")))
        .map(Into::into)
}
