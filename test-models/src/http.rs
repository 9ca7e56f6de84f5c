//! Just enough HTTP: one request for each connection, and a body that ends when it closes.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::Value;

pub struct Incoming {
    /// With its query.
    pub path: String,
    /// By lowercase name.
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub length: usize,
}

pub fn read(stream: &TcpStream) -> io::Result<Incoming> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines();
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let path = first.split(' ').nth(1).ok_or(io::ErrorKind::InvalidData)?;
    let mut headers = HashMap::new();
    for line in lines {
        let line = line?;
        let Some((name, value)) = line.split_once(':') else {
            break;
        };
        headers.insert(name.to_lowercase(), value.trim().to_owned());
    }
    let length = headers.get("content-length").and_then(|it| it.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok(Incoming {
        path: path.into(),
        headers,
        length: body.len(),
        body: serde_json::from_slice(&body).unwrap_or_default(),
    })
}

pub fn write_head(mut stream: &TcpStream, status: u16, headers: &[(&str, &str)]) -> io::Result<()> {
    let mut head = format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n");
    for (name, value) in headers {
        head += &format!("{name}: {value}\r\n");
    }
    stream.write_all((head + "\r\n").as_bytes())
}

pub fn write_json(mut stream: &TcpStream, status: u16, body: &Value) -> io::Result<()> {
    write_head(stream, status, &[("content-type", "application/json")])?;
    stream.write_all(body.to_string().as_bytes())
}
