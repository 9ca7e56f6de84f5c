//! Splits a tool's result into the parts that are shown differently.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

/// SVG is left out: it is a document, which can name other resources.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    /// An object or an array.
    Json(Value),
    /// The bytes are untrusted, and need not be what `mime` says.
    Image {
        mime: &'static str,
        bytes: Vec<u8>,
    },
}

/// Understands MCP's `{content: […]}` and `data:` URLs, also inside JSON, where `"[image]"` takes
/// their place. It parses and decodes, so keep the answer between frames.
pub fn split(output: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    match serde_json::from_str(output) {
        Ok(Value::Object(mut result)) if is_mcp_content(result.get("content")) => {
            if let Some(Value::Array(blocks)) = result.shift_remove("content") {
                blocks.into_iter().for_each(|it| push_block(it, &mut parts));
            }
            result.retain(|key, value| key != "isError" || *value != false);
            if !result.is_empty() {
                push_value(result.into(), &mut parts);
            }
        }
        Ok(value @ (Value::Object(_) | Value::Array(_))) => push_block(value, &mut parts),
        Ok(Value::String(text)) => push_text(text, &mut parts),
        _ => push_text(output.into(), &mut parts),
    }
    parts
}

fn is_mcp_content(content: Option<&Value>) -> bool {
    let blocks = content.and_then(Value::as_array);
    blocks.is_some_and(|it| !it.is_empty() && it.iter().all(|block| block["type"].is_string()))
}

fn push_block(block: Value, parts: &mut Vec<Part>) {
    let field = |name: &str| block.get(name).and_then(Value::as_str);
    if let (Some("text"), Some(text)) = (field("type"), field("text"))
        && block.as_object().is_some_and(|fields| fields.len() == 2)
    {
        match serde_json::from_str(text) {
            Ok(value @ (Value::Object(_) | Value::Array(_))) => push_value(value, parts),
            _ => push_text(text.into(), parts),
        }
    } else if let (Some("image"), Some(mime), Some(data)) =
        (field("type"), field("mimeType"), field("data"))
        && let Some(image) = image(mime, data)
    {
        parts.push(image);
    } else {
        push_value(block, parts);
    }
}

fn push_text(text: String, parts: &mut Vec<Part>) {
    parts.push(data_url(&text).unwrap_or(Part::Text(text)));
}

fn push_value(mut value: Value, parts: &mut Vec<Part>) {
    let mut images = Vec::new();
    take_images(&mut value, &mut images);
    parts.push(Part::Json(value));
    parts.append(&mut images);
}

fn take_images(value: &mut Value, images: &mut Vec<Part>) {
    match value {
        Value::String(text) => {
            if let Some(image) = data_url(text) {
                images.push(image);
                *text = "[image]".into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| take_images(it, images)),
        Value::Object(fields) => fields.values_mut().for_each(|it| take_images(it, images)),
        _ => {}
    }
}

fn data_url(text: &str) -> Option<Part> {
    let (mime, data) = text.trim().strip_prefix("data:")?.split_once(";base64,")?;
    image(mime, data)
}

fn image(mime: &str, data: &str) -> Option<Part> {
    Some(Part::Image {
        mime: IMAGE_TYPES.into_iter().find(|known| *known == mime)?,
        bytes: BASE64_STANDARD.decode(data).ok()?,
    })
}
