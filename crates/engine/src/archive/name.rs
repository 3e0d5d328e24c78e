//! What the name of a file promises of its contents.

use std::io;
use std::path::Path;

/// The extensions of the archives that we cannot write.
const OTHERS: [&str; 21] = [
    "7z", "br", "bz", "bz2", "bzip2", "cab", "lz", "lz4", "lzma", "lzo", "rar", "sz", "tar", "tbz",
    "tbz2", "tgz", "txz", "tzst", "xz", "z", "zip",
];

/// A kind of archive that we read and write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Archive {
    /// RFC 1952.
    Gzip,
    /// RFC 8878, with a seek table.
    Zstd,
}

impl Archive {
    /// The extensions of each kind.
    pub const EXTENSIONS: [(&str, Self); 4] =
        [("gz", Self::Gzip), ("gzip", Self::Gzip), ("zst", Self::Zstd), ("zstd", Self::Zstd)];

    /// The kind that the extension names, in either case. It is an error if that is another kind.
    pub fn named_by(path: &Path) -> io::Result<Option<Self>> {
        let extension =
            |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let outer = extension(path);
        let archive = Self::EXTENSIONS.iter().find(|it| it.0 == outer).map(|it| it.1);
        let contents = if archive.is_some() { extension(&path.with_extension("")) } else { outer };
        if OTHERS.contains(&&*contents) {
            let message = format!("a .{contents} archive cannot be made; use .gz or .zst");
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        }
        Ok(archive)
    }
}
