//! What passes between the agent and whoever shows it: commands in, events out. Plain data.

mod card;
mod setup;
mod thread;

use std::sync::Arc;

use webmcp::{CallId, TabId, Tool};

pub use card::{Card, Choice, Reason};
pub use setup::{Availability, Pull, RECOMMENDED_MODEL, Secret, SetupCommand, SetupEvent, Source};
pub use thread::{CallRecord, CallState, Caller, Entry, Notice, Past, TurnEnd, Usage};

use crate::model::ModelChoice;
use crate::store::{ChatId, ChatSummary, Grant};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Starts a turn in `tab`, the tab on show, which the user thereby brings into the chat.
    /// While a turn runs, the message waits for it to end.
    Send {
        text: String,
        tab: TabId,
    },
    /// Like `Send`, for the first turn of a chat whose beginning is given.
    Replay {
        past: Vec<Past>,
        tab: TabId,
    },
    /// Ends the turn, cancels its call and drops the messages that wait.
    Stop,
    /// Retry and Continue: asks the model to go on from where the chat stands. No call is repeated.
    Resume,
    NewChat,
    /// Answers the card of this call. A choice that the card does not offer denies.
    Answer {
        call: CallId,
        choice: Choice,
    },
    /// Runs a tool by hand, with no model. `input` is JSON text.
    RunTool {
        tool: Arc<Tool>,
        input: String,
    },
    /// `RunTool` for a tester who means to break the tool's schema. The rest of the gate applies.
    RunToolAnyway {
        tool: Arc<Tool>,
        input: String,
    },
    /// Cancels a call that was run by hand.
    CancelCall(CallId),
    ListChats,
    OpenChat(ChatId),
    DeleteChat(ChatId),
    ListGrants,
    RevokeGrant(Grant),
    Setup(SetupCommand),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The model in use: sent at the start, and whenever it changes.
    Model(Option<ModelChoice>),
    /// Replaces the thread with a saved chat's, or with an empty one.
    ChatOpened {
        id: ChatId,
        thread: Vec<Entry>,
        usage: Usage,
    },
    /// The tab that the chat works in.
    ChatTab(TabId),
    /// The messages that wait for the turn to end.
    Queued(Vec<String>),
    /// Every `Send` and `Resume` that starts gets one `TurnStarted` and one `TurnEnded`.
    TurnStarted,
    UserMessage(String),
    /// The next piece of the model's reply.
    ReplyText(String),
    Notice(Notice),
    /// The chat's token use so far.
    Usage(Usage),
    TurnEnded(TurnEnd),
    /// A call for the log. The model's calls also join the thread. The app applies this event
    /// and the next to its view for a page's own `executeTool` calls.
    CallStarted(CallRecord),
    CallChanged {
        call: CallId,
        state: CallState,
    },
    CardOpened(Card),
    CardClosed(CallId),
    /// The saved chats, newest first.
    Chats(Vec<ChatSummary>),
    Grants(Vec<Grant>),
    /// The profile could not be read or written.
    StoreFailed(String),
    Setup(SetupEvent),
}
