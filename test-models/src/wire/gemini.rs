//! Gemini's native protocol, with signed function calls.

use super::*;

const SIGNATURE: &str = "c2lnbmVk";
/// What Google documents for calls that another model made.
const FOREIGN: &str = "skip_thought_signature_validator";

pub fn parse(body: &Value) -> (String, Vec<Message>, Vec<Tool>) {
    let mut messages = Vec::new();
    for content in list(&body["contents"]) {
        for part in list(&content["parts"]) {
            if let Some(call) = part.get("functionCall") {
                messages.push(Message::Call {
                    id: text(&call["name"]),
                    tool: text(&call["name"]),
                    arguments: call["args"].clone(),
                });
            } else if let Some(result) = part.get("functionResponse") {
                let fields = result["response"].as_object().into_iter().flatten();
                messages.push(Message::Result {
                    id: text(&result["name"]),
                    text: fields.map(|(_, value)| text(value)).collect(),
                });
            } else if content["role"] == "user" {
                messages.push(Message::User(text(&part["text"])));
            } else if part["thought"] != true {
                messages.push(Message::Assistant(text(&part["text"])));
            }
        }
    }
    let declarations = list(&body["tools"]).flat_map(|it| list(&it["functionDeclarations"]));
    let tools = declarations.map(|it| tool(it, "parametersJsonSchema"));
    (
        text(&body["systemInstruction"]["parts"]),
        messages,
        tools.collect(),
    )
}

pub fn check(request: &Request) -> Checked {
    require(
        request.tools.len() <= 512,
        "At most 512 function declarations can be specified.",
    )?;
    let narrow = list(&request.body["tools"][0]["functionDeclarations"])
        .any(|declaration| !declaration["parameters"].is_null());
    require(!narrow, "Unknown name at 'parameters': Cannot find field.")?;
    for (index, Tool { name, .. }) in request.tools.iter().enumerate() {
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let message = format!("tools[0].function_declarations[{index}].name: invalid");
        require(starts_well && is_name(name, "_.:-"), message)?;
    }
    let mut calls = 0;
    for content in list(&request.body["contents"]) {
        let having = |key| list(&content["parts"]).filter(move |part| part.get(key).is_some());
        let paired = having("functionResponse").count() == calls;
        require(
            paired,
            "The number of function response parts must equal that of call parts.",
        )?;
        let signature = having("functionCall")
            .next()
            .map(|it| &it["thoughtSignature"]);
        let signed = signature.is_none_or(|it| it == SIGNATURE || it == FOREIGN);
        require(signed, "Function call is missing a thought_signature.")?;
        calls = having("functionCall").count();
    }
    Ok(())
}

pub fn stream(reply: &Reply) -> Stream {
    let chunk = |parts: Vec<Value>, finish: Option<&str>| {
        let mut candidate = json!({ "content": { "role": "model", "parts": parts }, "index": 0 });
        if let Some(finish) = finish {
            candidate["finishReason"] = finish.into();
        }
        event(json!({ "candidates": [candidate], "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        }}))
    };
    let opening = words(&reply.text).map(|word| chunk(vec![json!({ "text": word })], None));
    let call = |(name, input): &(String, String)| {
        let args = arguments(&json!(input));
        json!({ "functionCall": { "name": name, "args": args } })
    };
    let mut calls: Vec<_> = reply.calls.iter().map(call).collect();
    // Of parallel calls, only the first is signed.
    if let Some(first) = calls.first_mut() {
        first["thoughtSignature"] = SIGNATURE.into();
    }
    let finish = if reply.cut_off { "MAX_TOKENS" } else { "STOP" };
    (opening.collect(), chunk(calls, Some(finish)))
}
