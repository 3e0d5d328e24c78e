//! The places that an output can write to, and the compression on the way there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use flate2::write::GzEncoder;

pub(super) enum Target {
    Stdout(io::Stdout),
    /// A device or a named pipe, which cannot be replaced.
    Direct(File),
    Replace(AtomicWriteFile),
}

impl Target {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Replacing the file behind a descriptor would undo the shell's redirection.
        let text = path.to_string_lossy();
        if ["/dev/std", "/dev/fd/", "/proc/self/fd/"].iter().any(|start| text.starts_with(start)) {
            return File::options().append(true).open(path).map(Self::Direct);
        }
        if text.ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => {
                File::options().write(true).open(path).map(Self::Direct)
            }
            // A symbolic link stays, and what it points to is replaced.
            Ok(_) => AtomicWriteFile::open(fs::canonicalize(path)?).map(Self::Replace),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) => match fs::read_link(path) {
                Ok(link) => Self::open(&path.with_file_name(link)),
                Err(_) => AtomicWriteFile::open(path).map(Self::Replace),
            },
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Direct(file) => file,
            Self::Replace(file) => file,
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

pub(super) enum Encoder {
    Plain(Target),
    Gzip(GzEncoder<Target>),
    Zstd(zstd::Encoder<'static, Target>),
}

impl Encoder {
    pub(super) fn for_path(path: &Path, target: Target) -> io::Result<Self> {
        Ok(match path.extension().and_then(|extension| extension.to_str()) {
            Some("gz") => Self::Gzip(GzEncoder::new(target, flate2::Compression::new(2))),
            Some("zst") => {
                let mut encoder = zstd::Encoder::new(target, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
            _ => Self::Plain(target),
        })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(target) => target,
            Self::Gzip(encoder) => encoder,
            Self::Zstd(encoder) => encoder,
        }
    }

    pub(super) fn finish(self) -> io::Result<()> {
        let target = match self {
            Self::Plain(target) => target,
            Self::Gzip(encoder) => encoder.finish()?,
            Self::Zstd(encoder) => encoder.finish()?,
        };
        match target {
            Target::Replace(file) => file.commit(),
            mut stream => stream.flush(),
        }
    }
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
