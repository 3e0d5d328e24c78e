//! What release 0.1.0 promised: its library items, and the files that it wrote.

#[path = "../common/mod.rs"]
mod common;
mod library;
mod stored;
