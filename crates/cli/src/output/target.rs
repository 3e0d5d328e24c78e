//! The places that an output can write to.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use atomic_write_file::AtomicWriteFile;
use dungeon_judge::wording::escape;

use super::progress::without_bars;

pub(super) enum Target {
    Stdout,
    /// Standard output, where it may share the screen with a progress bar.
    Terminal,
    /// A device or a named pipe, which cannot be replaced.
    Direct(File),
    /// A temporary file, and the full path of the one that it will replace.
    Replace {
        file: AtomicWriteFile,
        path: PathBuf,
    },
}

impl Target {
    pub(super) fn stdout() -> Self {
        if io::stdout().is_terminal() { Self::Terminal } else { Self::Stdout }
    }

    pub(super) fn open(path: &Path) -> io::Result<Self> {
        if means_stdout(path) {
            return Ok(Self::stdout());
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut options = File::options();
        if is_windows_device(path) {
            return options.write(true).open(path).map(Self::Direct);
        }
        let path = final_path(path)?;
        // Replacing the file behind a descriptor would undo the shell's redirection.
        if is_descriptor(&path) {
            return options.append(true).open(path).map(Self::Direct);
        }
        // Opening the old file meets every refusal that the shell's `>` would meet.
        let old = path.exists().then(|| options.write(true).open(&path)).transpose()?;
        match old {
            Some(old) if !path.is_file() => Ok(Self::Direct(old)),
            old => {
                let file = AtomicWriteFile::open(&path)?;
                old.map_or(Ok(()), |old| protect_alike(&old, &file))?;
                Ok(Self::Replace { file, path })
            }
        }
    }

    /// Does all that can fail for want of room.
    pub(super) fn complete(&mut self) -> io::Result<()> {
        match self {
            Self::Replace { file, .. } => file.sync_all(),
            _ => self.flush(),
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Terminal => without_bars(|| write_escaped(io::stdout(), bytes)),
            Self::Direct(file) if file.is_terminal() => write_escaped(file, bytes),
            Self::Direct(file) => file.write(bytes),
            Self::Replace { file, .. } => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout | Self::Terminal => io::stdout().flush(),
            Self::Direct(_) | Self::Replace { .. } => Ok(()),
        }
    }
}

/// Data such as CSV holds users' text as it is, and a terminal would obey its control characters.
fn write_escaped(mut terminal: impl Write, bytes: &[u8]) -> io::Result<usize> {
    let mut shown = String::new();
    for piece in String::from_utf8_lossy(bytes).split_inclusive(['\n', '\t']) {
        let text = piece.trim_end_matches(['\n', '\t']);
        shown.extend([&escape(text), &piece[text.len()..]]);
    }
    terminal.write_all(shown.as_bytes()).map(|()| bytes.len())
}

/// Whether it is `NUL`, `CON` or the like. They have no metadata, and their full path is `\\.\NUL`.
fn is_windows_device(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| match path.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    })
}

/// Whether it is `-`, `/dev/stdout` or a link to that.
pub(crate) fn means_stdout(path: &Path) -> bool {
    path == "-" || final_path(path).is_ok_and(|path| is_descriptor(&path) && path.ends_with("1"))
}

/// Whether this full path is that of one of our descriptors.
fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize("/dev/fd").is_ok_and(|folder| path.parent() == Some(&folder))
}

/// The full path of the file to write, which need not exist. A symbolic link stays, and what it
/// points to is written. Links are followed one by one, since a descriptor is a link too.
fn final_path(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (folder, name) =
            path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        path = fs::canonicalize(folder)?.join(name);
        match fs::read_link(&path) {
            Ok(link) if !is_descriptor(&path) => path = path.with_file_name(link),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Gives a new file the group and the ACL of the old one. It has the mode already, and the owner if
/// we may set that.
#[cfg_attr(not(unix), expect(unused_variables))]
fn protect_alike(old: &File, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let (group, mode) = old.metadata().map(|it| (it.gid(), it.mode()))?;
        let group_matters = (mode >> 3) & 7 != mode & 7;
        if new.metadata()?.gid() != group
            && fchown(new, None, Some(group)).is_err()
            && group_matters
        {
            return Err(io::Error::other(
                "a new file could not have its group, of which you are no member",
            ));
        }
    }
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
        const ACL: &str = "system.posix_acl_access";
        let mut acl = vec![0; 1 << 16];
        match fgetxattr(old, ACL, &mut acl[..]) {
            Ok(length) => fsetxattr(new, ACL, &acl[..length], XattrFlags::empty())?,
            // The new file may have inherited one from its folder.
            Err(_) => _ = fremovexattr(new, ACL),
        }
    }
    Ok(())
}
