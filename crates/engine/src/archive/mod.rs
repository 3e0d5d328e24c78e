//! gzip and zstd archives.

mod pack;

pub use pack::Packer;
