//! A real model in `llama-server`. `./dev test --real-model` provides both.

use std::env;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::support::{SHOP, dead_url, eventually, until, wrybill};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn is_healthy(address: &str) -> bool {
    let mut answer = String::new();
    let asked = TcpStream::connect(address).and_then(|mut stream| {
        stream.write_all(b"GET /health HTTP/1.0\r\n\r\n")?;
        stream.read_to_string(&mut answer)
    });
    asked.is_ok() && answer.contains("200 OK")
}

#[test]
#[ignore = "needs llama-server and a model"]
fn a_prompt_ends_in_a_tool_call_on_the_page() {
    let url: url::Url = dead_url().parse().unwrap();
    let _server = Server(
        Command::new(env::var("WRYBILL_LLAMA_SERVER").unwrap())
            .args([
                "-m",
                &env::var("WRYBILL_TEST_MODEL").unwrap(),
                "--jinja",
                "-c",
                "4096",
                "--temp",
                "0",
                "-n",
                "60",
            ])
            .args([
                "--host",
                "127.0.0.1",
                "--port",
                &url.port().unwrap().to_string(),
            ])
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    until("the model has loaded", || is_healthy(url.authority()));

    let base = format!("{url}v1");
    let browser = wrybill(&[
        "ask",
        SHOP,
        "Find me a red hat",
        "--model=openai:tiny",
        "--base-url",
        &base,
    ])
    .start();
    // So small a model repeats itself until the step limit. A second call shows that the server
    // accepted the first one's result.
    let log = eventually("two calls have ended", || {
        std::fs::read_to_string(browser.home().join("stderr"))
            .ok()
            .filter(|log| log.matches('\n').count() >= 2)
    });
    println!("{log}");
    for call in log.lines().take(2) {
        assert!(
            call.starts_with("search_products {")
                && call.contains("hat")
                && call.ends_with(": completed")
        );
    }
}
