//! The app on Linux: egui hosted in GTK, and the few calls to the system. A port to another
//! system provides these same names.

mod accessibility;
mod booth;
mod canvas;
mod children;
mod desktop;
mod host;
mod input;
mod instance;
mod keyboard;
mod main_loop;
mod offscreen;
mod output;
mod page_holder;
mod stdio;
mod system;

pub use booth::{Booth, read_picture};
pub use children::end_storage_processes;
pub use desktop::Appearance;
pub use host::{Host, PageLayout};
pub use instance::Instance;
pub use keyboard::Shortcut;
pub use main_loop::MainLoop;
pub use offscreen::Offscreen;
pub use stdio::Stdio;
pub use system::{create_private_file, create_private_folder, silence_engine, stderr, stop_signal};
