//! Ollama's native chat. Its requests have the shape of Chat Completions.

use super::*;

const DROPPED: [&str; 7] = [
    "minimum",
    "maximum",
    "maxLength",
    "pattern",
    "format",
    "const",
    "oneOf",
];

pub fn check(request: &Request) -> Checked {
    let context = request.body["options"]["num_ctx"].as_u64();
    let context = context.ok_or("Without num_ctx, a long prompt would be cut.")?;
    let tokens = request.body.to_string().len() as u64 / 4;
    require(tokens <= context, "The prompt would be cut at num_ctx.")?;
    for schema in request
        .tools
        .iter()
        .flat_map(|it| subschemas(&it.parameters))
    {
        for keyword in DROPPED {
            require(
                schema.get(keyword).is_none(),
                format!("{keyword} would be dropped."),
            )?;
        }
    }
    Ok(())
}

pub fn stream(reply: &Reply) -> Stream {
    let record = |mut message: Value| {
        message["role"] = "assistant".into();
        json!({ "model": "scripted", "message": message, "done": false })
    };
    let line = |record: Value| format!("{record}\n");
    let opening = words(&reply.text).map(|word| line(record(json!({ "content": word }))));
    let calls = reply.calls.iter().map(|(name, input)| {
        let function = json!({ "name": name, "arguments": arguments(&json!(input)) });
        line(record(
            json!({ "content": "", "tool_calls": [{ "function": function }] }),
        ))
    });
    let mut last = record(json!({ "content": "" }));
    last["done"] = true.into();
    last["done_reason"] = if reply.cut_off { "length" } else { "stop" }.into();
    last["prompt_eval_count"] = INPUT_TOKENS.into();
    last["eval_count"] = OUTPUT_TOKENS.into();
    (opening.collect(), calls.chain([line(last)]).collect())
}
