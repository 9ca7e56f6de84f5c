//! OpenAI's Chat Completions, as llama.cpp, LM Studio and OpenRouter also speak it.

use super::*;

pub fn parse(body: &Value) -> (String, Vec<Message>, Vec<Tool>) {
    let (mut system, mut messages) = (String::new(), Vec::new());
    for message in list(&body["messages"]) {
        let content = text(&message["content"]);
        match message["role"].as_str() {
            Some("system" | "developer") => system += &content,
            Some("user") => messages.push(Message::User(content)),
            Some("tool") => messages.push(Message::Result {
                id: text(&message["tool_call_id"]),
                text: content,
            }),
            _ if content.is_empty() && message["tool_calls"].is_array() => {}
            _ => messages.push(Message::Assistant(content)),
        }
        messages.extend(list(&message["tool_calls"]).map(|call| Message::Call {
            id: text(&call["id"]),
            tool: text(&call["function"]["name"]),
            arguments: arguments(&call["function"]["arguments"]),
        }));
    }
    let tools = list(&body["tools"]).map(|it| tool(&it["function"], "parameters"));
    (system, messages, tools.collect())
}

pub fn check(request: &Request) -> Checked {
    check_tools(&request.tools)?;
    for message in &request.messages {
        if let Message::Call { arguments, .. } = message {
            require(
                arguments.is_object(),
                "Failed to parse tool call arguments as JSON",
            )?;
        }
    }
    for schema in request
        .tools
        .iter()
        .flat_map(|it| subschemas(&it.parameters))
    {
        let pattern = schema["pattern"].as_str();
        let anchored = pattern.is_none_or(|it| it.starts_with('^') && it.ends_with('$'));
        require(anchored, "Pattern must start with '^' and end with '$'")?;
        require(
            schema["maxLength"].as_u64() < Some(2000),
            "Failed to parse grammar",
        )?;
    }
    Ok(())
}

pub fn check_tools(tools: &[Tool]) -> Checked {
    require(tools.len() <= 128, "Invalid 'tools': array too long.")?;
    for tool in tools {
        let (name, root) = (&tool.name, &tool.parameters);
        require(is_name(name, "_-"), format!("Invalid name {name:?}"))?;
        let is_complete = |it: &&Value| it["type"] != "array" || it["items"].is_object();
        let valid = has_plain_root(root)
            && root["properties"].is_object()
            && subschemas(root).iter().all(is_complete);
        require(valid, format!("Invalid schema for function '{name}'"))?;
    }
    Ok(())
}

pub fn stream(reply: &Reply, serial: usize) -> Stream {
    let chunk = |choices: Value, usage: Value| {
        event(json!({
            "id": format!("chatcmpl-{serial}"), "object": "chat.completion.chunk",
            "created": 0, "model": "scripted", "choices": choices, "usage": usage,
        }))
    };
    let delta = |delta: Value, finish: Option<&str>| {
        let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish });
        chunk(json!([choice]), Value::Null)
    };
    let mut opening = delta(json!({ "role": "assistant", "content": null }), None);
    opening.extend(words(&reply.text).map(|word| delta(json!({ "content": word }), None)));

    let mut closing = String::new();
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let start = json!({
            "index": index, "id": format!("call_{serial}_{index}"), "type": "function",
            "function": { "name": name, "arguments": "" },
        });
        let pieces =
            halves(arguments).map(|it| json!({"index": index, "function": {"arguments": it}}));
        let calls = std::iter::once(start).chain(pieces);
        closing.extend(calls.map(|call| delta(json!({ "tool_calls": [call] }), None)));
    }
    let finish = match (reply.cut_off, reply.calls.is_empty()) {
        (true, _) => "length",
        (false, true) => "stop",
        (false, false) => "tool_calls",
    };
    closing += &delta(json!({}), Some(finish));
    let usage = json!({
        "prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    });
    closing += &chunk(json!([]), usage);
    (opening, closing + "data: [DONE]\n\n")
}
