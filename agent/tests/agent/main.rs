//! The whole agent, between a fake browser and scripted model servers.

mod browsing;
mod chat;
mod direct;
mod grants;
mod injection;
mod providers;
mod rules;
mod saved;
mod setup;
mod showing;
mod support;
