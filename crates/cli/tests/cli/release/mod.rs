//! What the releases promised: their library items, and the files that they wrote. Those are in
//! `tests/release`, in a folder for each release, and are never made again.

mod first;
mod library;
mod second;
mod stored;
mod third;
