//! Anthropic's Messages API, with thinking that is bound to the tool list.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::*;

pub fn parse(body: &Value) -> (String, Vec<Message>, Vec<Tool>) {
    let mut messages = Vec::new();
    for message in list(&body["messages"]) {
        let said = |text| match message["role"].as_str() {
            Some("user") => Message::User(text),
            _ => Message::Assistant(text),
        };
        messages.extend(message["content"].as_str().map(|it| said(it.into())));
        for block in list(&message["content"]) {
            match block["type"].as_str() {
                Some("text") => messages.push(said(text(&block["text"]))),
                Some("tool_use") => messages.push(Message::Call {
                    id: text(&block["id"]),
                    tool: text(&block["name"]),
                    arguments: block["input"].clone(),
                }),
                Some("tool_result") => messages.push(Message::Result {
                    id: text(&block["tool_use_id"]),
                    text: text(&block["content"]),
                }),
                _ => {}
            }
        }
    }
    let tools = list(&body["tools"]).map(|it| tool(it, "input_schema"));
    (text(&body["system"]), messages, tools.collect())
}

pub fn check(request: &Request) -> Checked {
    let body = &request.body;
    require(body["max_tokens"].is_u64(), "max_tokens: Field required")?;
    for (index, tool) in request.tools.iter().enumerate() {
        let fields = tool.parameters["properties"].as_object().into_iter();
        let valid = is_name(&tool.name, "_-")
            && has_plain_root(&tool.parameters)
            && fields.flatten().all(|(name, _)| is_name(name, "_.-"));
        require(valid, format!("tools.{index}.custom.input_schema: invalid"))?;
    }
    let betas = request.headers.get("anthropic-beta");
    let may_drop = betas.is_some_and(|it| it.contains("thinking-binding-controls"))
        && body["thinking"]["block_binding"]["prefix_mismatch_behavior"] == "drop_block";
    let blocks = list(&body["messages"]).flat_map(|message| list(&message["content"]));
    for block in blocks.filter(|block| block["type"] == "thinking") {
        let signed = text(&block["signature"]);
        let valid = signed == signature(request) || (may_drop && signed.starts_with("bound-"));
        require(valid, "Invalid `signature` in `thinking` block")?;
    }
    Ok(())
}

/// Only models from the fifth generation on bind their thinking to the tools.
fn signature(request: &Request) -> String {
    let model = text(&request.body["model"]);
    if model.split('-').nth(2).and_then(|it| it.parse().ok()) < Some(5) {
        return "unbound".into();
    }
    let mut hasher = DefaultHasher::new();
    format!("{}{:?}", request.system, request.tools).hash(&mut hasher);
    format!("bound-{}", hasher.finish())
}

pub fn stream(request: &Request, reply: &Reply, serial: usize) -> Stream {
    let mut count = 0;
    let mut block = |start: Value, deltas: Vec<Value>| {
        let index = count;
        count += 1;
        let start =
            json!({ "type": "content_block_start", "index": index, "content_block": start });
        let delta =
            |delta| json!({ "type": "content_block_delta", "index": index, "delta": delta });
        let mut events = event(start);
        events.extend(deltas.into_iter().map(delta).map(event));
        events + &event(json!({ "type": "content_block_stop", "index": index }))
    };
    let mut opening = event(json!({ "type": "message_start", "message": {
        "id": format!("msg_{serial}"), "type": "message", "role": "assistant",
        "model": request.body["model"], "content": [],
        "usage": { "input_tokens": INPUT_TOKENS, "output_tokens": 1 },
    }}));
    let thinking = vec![
        json!({ "type": "thinking_delta", "thinking": "Let me see." }),
        json!({ "type": "signature_delta", "signature": signature(request) }),
    ];
    opening += &block(json!({ "type": "thinking", "thinking": "" }), thinking);
    if !reply.text.is_empty() {
        let deltas = words(&reply.text).map(|it| json!({ "type": "text_delta", "text": it }));
        opening += &block(json!({ "type": "text", "text": "" }), deltas.collect());
    }

    let mut closing = String::new();
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let id = format!("toolu_{serial}_{index}");
        let start = json!({ "type": "tool_use", "id": id, "name": name, "input": {} });
        let delta = |half| json!({ "type": "input_json_delta", "partial_json": half });
        closing += &block(start, halves(arguments).map(delta).into());
    }
    let stop = match (reply.cut_off, reply.calls.is_empty()) {
        (true, _) => "max_tokens",
        (false, true) => "end_turn",
        (false, false) => "tool_use",
    };
    closing += &event(json!({
        "type": "message_delta", "delta": { "stop_reason": stop },
        "usage": { "output_tokens": OUTPUT_TOKENS },
    }));
    (opening, closing + &event(json!({ "type": "message_stop" })))
}
