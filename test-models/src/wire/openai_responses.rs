//! OpenAI's Responses API.

use super::*;

pub fn parse(body: &Value) -> (String, Vec<Message>, Vec<Tool>) {
    let (mut system, mut messages) = (text(&body["instructions"]), Vec::new());
    for item in list(&body["input"]) {
        match (item["type"].as_str(), item["role"].as_str()) {
            (Some("function_call"), _) => messages.push(Message::Call {
                id: text(&item["call_id"]),
                tool: text(&item["name"]),
                arguments: arguments(&item["arguments"]),
            }),
            (Some("function_call_output"), _) => messages.push(Message::Result {
                id: text(&item["call_id"]),
                text: text(&item["output"]),
            }),
            (_, Some("user")) => messages.push(Message::User(text(&item["content"]))),
            (_, Some("assistant")) => messages.push(Message::Assistant(text(&item["content"]))),
            (_, Some(_)) => system += &text(&item["content"]),
            (_, None) => {}
        }
    }
    let tools = list(&body["tools"]).map(|it| tool(it, "parameters"));
    (system, messages, tools.collect())
}

pub fn check(request: &Request) -> Checked {
    let body = &request.body;
    // Here strict is the default, and it makes every optional field required.
    let lenient = list(&body["tools"]).all(|tool| tool["strict"] == false);
    require(lenient, "'required' must include every key in properties.")?;
    let mut reasoning = list(&body["input"]).filter(|item| item["type"] == "reasoning");
    let known = body["store"] != false || reasoning.all(|it| it["encrypted_content"].is_string());
    require(
        known,
        "Items are not persisted when `store` is set to false.",
    )?;
    openai_chat::check_tools(&request.tools)
}

pub fn stream(request: &Request, reply: &Reply, serial: usize) -> Stream {
    let response = |name: &str, status: &str, output: &[Value]| {
        let details = (status == "incomplete").then(|| json!({ "reason": "max_output_tokens" }));
        event(json!({ "type": name, "response": {
            "id": format!("resp_{serial}"), "object": "response", "created_at": 0,
            "model": request.body["model"], "status": status, "output": output,
            "incomplete_details": details,
            "usage": {
                "input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS,
                "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            },
        }}))
    };
    let mut output = Vec::new();
    // An item's events. It starts as `item`, grows by `deltas`, and ends with `field` filled in.
    let mut add = |mut item: Value, kind: &str, deltas: Vec<&str>, field: (&str, Value)| {
        let index = output.len();
        let frame = |stage: &str, item: &Value| {
            let name = format!("response.output_item.{stage}");
            event(json!({ "type": name, "output_index": index, "item": item }))
        };
        let mut events = frame("added", &item);
        events.extend(deltas.into_iter().map(|delta| {
            event(json!({
                "type": format!("response.{kind}.delta"), "item_id": item["id"],
                "output_index": index, "content_index": 0, "delta": delta,
            }))
        }));
        item[field.0] = field.1;
        events += &frame("done", &item);
        output.push(item);
        events
    };

    let mut opening = response("response.created", "in_progress", &[]);
    let reasoning = json!({ "type": "reasoning", "id": format!("rs_{serial}"), "summary": [] });
    opening += &add(
        reasoning,
        "",
        vec![],
        ("encrypted_content", json!("sealed")),
    );
    if !reply.text.is_empty() {
        let message = json!({
            "type": "message", "id": format!("msg_{serial}"), "role": "assistant", "content": [],
        });
        let content = json!([{ "type": "output_text", "text": reply.text, "annotations": [] }]);
        let deltas = words(&reply.text).collect();
        opening += &add(message, "output_text", deltas, ("content", content));
    }
    let mut closing = String::new();
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let call = json!({
            "type": "function_call", "id": format!("fc_{serial}_{index}"),
            "call_id": format!("call_{serial}_{index}"), "name": name, "arguments": "",
        });
        let (deltas, whole) = (halves(arguments).into(), ("arguments", json!(arguments)));
        closing += &add(call, "function_call_arguments", deltas, whole);
    }
    let status = if reply.cut_off {
        "incomplete"
    } else {
        "completed"
    };
    closing += &response(&format!("response.{status}"), status, &output);
    (opening, closing)
}
