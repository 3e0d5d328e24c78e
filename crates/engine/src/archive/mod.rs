//! gzip and zstd archives, packed and unpacked on every core.

mod pack;
mod seekable;

pub use pack::Packer;
pub(crate) use seekable::SeekableArchive;
