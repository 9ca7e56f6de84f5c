//! WebMCP as plain data and logic. This crate knows no browser engine, toolkit or model.

mod id;
mod origin;
mod outcome;
mod summary;
mod tool;

pub use id::{CallId, DocumentId, TabId, ToolId};
pub use origin::{BUILT_IN_SCHEME, Origin};
pub use outcome::{Outcome, Status};
pub use summary::{Blocked, FrameSummary, PageSummary};
pub use tool::{Annotations, Definition, Tool, ToolKind};
