//! Reads an eval file. An error names the case and the field.

use agent::protocol::Past;
use agent::text::one_line;
use serde_json::{Value, json};

use super::{Case, ExpectedCall, Node, Pattern};
use crate::json::{self, Field};

const LONGEST_NAME: usize = 120;
/// Every order of such a group's members may have to be tried.
const MOST_NESTED_UNORDERED: usize = 16;

pub fn read(text: &str) -> Result<Vec<Case>, String> {
    let file = json::parse(text)?;
    let cases = file.as_array().ok_or(
        "an eval file must be a list of cases: [ { \"messages\": …, \"expectedCall\": … } ]",
    )?;
    let cases = cases.iter().zip(1..).map(|(value, number)| {
        case(&Field::root(value), number).map_err(|fault| match value["name"].as_str() {
            Some(name) => format!(
                "case {number} (\"{}\"): {fault}",
                one_line(name, LONGEST_NAME)
            ),
            None => format!("case {number}: {fault}"),
        })
    });
    cases.collect()
}

fn case(field: &Field, number: usize) -> Result<Case, String> {
    field.object(&["name", "messages", "expectedCall"])?;
    let messages = messages(&field.get("messages"))?;
    let expected = field.get("expectedCall");
    if !field.has("expectedCall") {
        return Err(expected.must_be("a list of calls, or null for none"));
    }
    let prompt = messages.iter().rev().find_map(|message| match message {
        Past::User(text) if !text.trim().is_empty() => Some(text.clone()),
        _ => None,
    });
    let name = field
        .get("name")
        .optional(Field::text)?
        .filter(|name| !name.trim().is_empty());
    Ok(Case {
        number,
        name: one_line(
            &name.or(prompt).unwrap_or(format!("Case {number}")),
            LONGEST_NAME,
        ),
        messages,
        expected: expected.optional(|it| it.list(node))?.unwrap_or_default(),
        written: expected.value.clone(),
    })
}

fn messages(list: &Field) -> Result<Vec<Past>, String> {
    let mut past = Vec::new();
    list.list(|message| {
        message.object(&["role", "type"])?;
        let (role, kind) = (message.get("role"), message.get("type"));
        match kind.optional(Field::text)?.as_deref().unwrap_or("message") {
            "message" => past.push(match role.value.as_str() {
                Some("user") => Past::User(message.get("content").text()?),
                Some("model") => Past::Reply(message.get("content").text()?),
                _ => return Err(role.must_be("\"user\" or \"model\"")),
            }),
            "functioncall" => past.push(Past::Call {
                tool: message.get("name").text()?,
                arguments: message
                    .get("arguments")
                    .optional(object)?
                    .unwrap_or(json!({})),
                output: None,
            }),
            "functionresponse" => {
                let name = message.get("name").text()?;
                let unanswered = past.iter_mut().find_map(|earlier| match earlier {
                    Past::Call {
                        tool,
                        output: output @ None,
                        ..
                    } if *tool == name => Some(output),
                    _ => None,
                });
                let output = unanswered
                    .ok_or_else(|| message.error("answers no earlier functioncall of that name"))?;
                *output = Some(super::result::as_output(message.get("response").value));
            }
            _ => return Err(kind.must_be("\"message\", \"functioncall\" or \"functionresponse\"")),
        }
        Ok(())
    })?;
    Ok(past)
}

fn object(field: &Field) -> Result<Value, String> {
    field.object(&[]).map(|()| field.value.clone())
}

fn node(field: &Field) -> Result<Node, String> {
    match ["functionName", "ordered", "unordered"].map(|key| field.has(key)) {
        [false, true, false] => field.get("ordered").list(node).map(Node::Ordered),
        [false, false, true] => {
            let group = field.get("unordered");
            let nodes = group.list(node)?;
            if nodes.len() > MOST_NESTED_UNORDERED
                && nodes.iter().any(|it| !matches!(it, Node::Call(_)))
            {
                return Err(group.error(&format!(
                    "holds groups, and so may have {MOST_NESTED_UNORDERED} members at most"
                )));
            }
            Ok(Node::Unordered(nodes))
        }
        [_, false, false] => call(field).map(|call| Node::Call(call.into())),
        _ => Err(field.error("must have only one of functionName, ordered and unordered")),
    }
}

fn call(field: &Field) -> Result<ExpectedCall, String> {
    field.object(&[
        "functionName",
        "arguments",
        "result",
        "mockOutput",
        "optional",
        "ordered",
        "unordered",
    ])?;
    Ok(ExpectedCall {
        tool: field.get("functionName").text()?,
        arguments: field
            .get("arguments")
            .optional(|it| object(it).and_then(|_| Pattern::read(it)))?,
        result: field.get("result").optional(Pattern::read)?,
        mock_output: field.value.get("mockOutput").cloned(),
        optional: field.get("optional").flag()?,
    })
}
