//! The sidebar, driven as a user would drive it.

mod arguments;
mod chat;
mod confirm;
mod fixtures;
mod lint;
mod raster;
mod rig;
mod settings;
mod snapshots;
mod timeline;
mod tools;
