//! WebMCP as plain data and logic. This crate knows no browser engine, toolkit or model.
//!
//! A [`Page`] holds one tab's frame tree, tools and calls, and makes every decision about them.

mod form_facts;
mod id;
pub mod limits;
mod origin;
mod outcome;
mod page;
mod policy;
pub mod protocol;
mod registry;
mod sources;
mod summary;
mod timeline;
mod tool;
mod tree;

pub use form_facts::{FieldFacts, FormFacts};
pub use id::{CallId, DocumentId, TabId, ToolId};
pub use origin::{BUILT_IN_SCHEME, Origin};
pub use outcome::{Outcome, Status};
pub use page::{Effect, Page, PageCall};
pub use policy::{Allowlist, Headers};
pub use summary::{Blocked, FrameSummary, NoChoice, PageSummary};
pub use timeline::{Change, ToolEvent};
pub use tool::{Annotations, Definition, Provenance, Tool, ToolKind};
