//! Puts the gate's question to the client's user, by elicitation.
//!
//! Before revision 2026-07-28 the server sends a request while the call waits. Since then it ends
//! the call with the question, and the client repeats the call with the answer.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use agent::protocol::Card;
use agent::text::{one_line, reveal};
use agent::{DirectCall, Road};
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult, ServerRequest,
};
use rmcp::service::RequestContext;
use tokio::sync::Mutex;
use webmcp::{Outcome, ToolId};

const FIELD: &str = "allow";
/// Past this, the oldest unanswered question is forgotten, and would be asked again.
const MOST_OPEN_QUESTIONS: usize = 64;

#[derive(Default)]
pub struct Consent {
    open: Mutex<VecDeque<Asked>>,
    last_ticket: AtomicU64,
}

/// An answer counts once, and only for the registration and arguments that were shown.
#[derive(PartialEq)]
struct Asked {
    ticket: String,
    tool: ToolId,
    arguments: String,
}

impl Consent {
    /// The call's outcome, or the question that the client must answer before it can run.
    pub async fn call(
        &self,
        road: &Road,
        call: DirectCall,
        request: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Arc<Outcome>, Box<InputRequiredResult>> {
        let tool = call.tool.id;
        let mut unanswered = None;
        let slot = &mut unanswered;
        let ask = |card: Card| async move {
            let elicitation = context.client_capabilities()?.elicitation?;
            if !elicitation.supports_form() {
                return None;
            }
            if context.protocol_version()?.has_initialize() {
                let question = ServerRequest::ElicitRequest(question(&card));
                return match context.peer.send_request(question).await {
                    Ok(ClientResult::ElicitResult(answer)) => Some(allows(answer)),
                    _ => None,
                };
            }
            let answer = self.answer_in(request, tool, &card).await;
            if answer.is_none() {
                *slot = Some(Box::new(self.pose(tool, card).await));
            }
            answer
        };
        let outcome = road.call_asking(call, ask).await;
        unanswered.map_or(Ok(outcome), Err)
    }

    async fn pose(&self, tool: ToolId, card: Card) -> InputRequiredResult {
        let requests = [(FIELD.into(), InputRequest::Elicitation(question(&card)))];
        let ticket = self.last_ticket.fetch_add(1, Ordering::Relaxed).to_string();
        let mut open = self.open.lock().await;
        open.truncate(MOST_OPEN_QUESTIONS - 1);
        open.push_front(Asked {
            ticket: ticket.clone(),
            tool,
            arguments: card.arguments,
        });
        InputRequiredResult::new(Some(requests.into()), Some(ticket))
    }

    async fn answer_in(
        &self,
        request: &CallToolRequestParams,
        tool: ToolId,
        card: &Card,
    ) -> Option<bool> {
        let answer = request.input_responses.as_ref()?.get(FIELD)?;
        let asked = Asked {
            ticket: request.request_state.clone()?,
            tool,
            arguments: card.arguments.clone(),
        };
        let mut open = self.open.lock().await;
        let place = open.iter().position(|it| *it == asked)?;
        open.remove(place);
        Some(serde_json::from_value(answer.clone()).is_ok_and(allows))
    }
}

/// The field starts out false, so a client that accepts forms unseen allows nothing.
fn question(card: &Card) -> ElicitRequest {
    let reasons: Vec<_> = card.reasons.iter().map(ToString::to_string).collect();
    let origin = card.origin.as_ref().map_or("", |origin| origin.as_str());
    let message = format!(
        "Run {} on {origin}? {}\nThe site describes it as: {:?}\nArguments: {}",
        card.tool,
        reasons.join(" "),
        one_line(&card.description, 300),
        reveal(&card.arguments),
    );
    let schema = ElicitationSchema::builder().required_bool_with(FIELD, |field| {
        field.title("Allow this call").with_default(false)
    });
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema: schema.build_unchecked(),
    })
}

fn allows(answer: ElicitResult) -> bool {
    answer.action == ElicitationAction::Accept && answer.content.is_some_and(|it| it[FIELD] == true)
}
