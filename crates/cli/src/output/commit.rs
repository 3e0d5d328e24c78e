//! Putting complete files in their places: all of them, or none.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use atomic_write_file::AtomicWriteFile;
use dungeon_run::Interrupts;

use super::error::name_error;

/// A writer holds its folders for a few renames. Whatever holds one for this long is not a writer.
const PATIENCE: Duration = Duration::from_secs(30);

/// What becomes of the files that are already where a group is to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Replace,
    /// Nothing is written, and the error passes [`super::is_occupied`].
    Refuse,
    /// They stay, with the first number that is free for all: `a.in` becomes `a-1.in`.
    Renumber,
}

/// A complete file that is not yet in its place.
pub(super) struct Pending {
    pub(super) file: AtomicWriteFile,
    pub(super) path: PathBuf,
    /// Its name in messages.
    pub(super) name: String,
}

/// From here on Ctrl-C waits for the end of the command, so this should be its last long step.
pub(super) fn commit(files: Vec<Pending>, existing: Existing) -> io::Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    // One rename needs neither a lock nor a way back.
    let is_one_step = files.len() == 1 && existing == Existing::Replace;
    let _locks = if is_one_step { Vec::new() } else { lock_folders(&files)? };
    Interrupts::catch()?;

    let spares = if is_one_step { Vec::new() } else { spare_names(&files, existing) };
    let mut changes = Changes::default();
    for (Pending { path, name, .. }, spare) in files.iter().zip(spares) {
        changes.keep_old(path, spare, existing).map_err(|error| name_error(name, error))?;
    }
    for Pending { file, path, name } in files {
        file.commit().map_err(|error| name_error(&name, error))?;
        changes.written.push(path);
    }
    changes.written.clear();
    if existing == Existing::Renumber {
        changes.spares.clear();
    }
    Ok(())
}

/// What has been done so far. Dropping it puts the old files back, and removes their spare names.
#[derive(Default)]
struct Changes {
    /// The spare name of each old file.
    spares: BTreeMap<PathBuf, PathBuf>,
    written: Vec<PathBuf>,
}

impl Changes {
    /// Gives an old file a second name. It keeps its own until the new file takes that.
    fn keep_old(&mut self, path: &Path, spare: PathBuf, existing: Existing) -> io::Result<()> {
        match existing {
            _ if is_free(path) => return Ok(()),
            Existing::Refuse => {
                return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it exists"));
            }
            // Not every file system has links.
            _ => fs::hard_link(path, &spare).or_else(|_| fs::copy(path, &spare).map(drop))?,
        }
        self.spares.insert(path.into(), spare);
        Ok(())
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        for path in &self.written {
            let _ = match self.spares.remove(path) {
                Some(spare) => fs::rename(spare, path),
                None => fs::remove_file(path),
            };
        }
        for spare in self.spares.values() {
            let _ = fs::remove_file(spare);
        }
    }
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// A further name for each file, with the first number that is free for all. Those that will be
/// deleted are hidden, so that no other output wants them meanwhile.
fn spare_names(files: &[Pending], existing: Existing) -> Vec<PathBuf> {
    let prefix = if existing == Existing::Renumber { "" } else { "." };
    let names = |number| files.iter().map(move |file| numbered(prefix, &file.path, number));
    let free = (1..u64::MAX).find(|&number| names(number).all(|name| is_free(&name)));
    names(free.expect("some number is free")).collect()
}

fn numbered(prefix: &str, path: &Path, number: u64) -> PathBuf {
    let mut name = OsString::from(prefix);
    name.push(path.file_stem().unwrap_or_default());
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Waits for other writers. The folders are taken in order, so that no two wait for each other.
fn lock_folders(files: &[Pending]) -> io::Result<Vec<File>> {
    let locks: Vec<_> = if cfg!(windows) {
        // A folder cannot be locked there, so one file stands for all.
        let path = std::env::temp_dir().join("dungeon-outputs.lock");
        File::options().create(true).write(true).truncate(false).open(path).into_iter().collect()
    } else {
        let folders: BTreeSet<_> = files.iter().filter_map(|file| file.path.parent()).collect();
        folders.into_iter().flat_map(File::open).collect()
    };
    let deadline = Instant::now() + PATIENCE;
    for lock in &locks {
        // A file system that has no locks is written without one.
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            if Instant::now() > deadline {
                let error = io::Error::other("another program has locked its folder");
                return Err(name_error(&files[0].name, error));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }
    Ok(locks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_that_fails_halfway_is_undone() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
        fs::write(&first, "old").unwrap();
        let files = [&first, &second].map(|path| Pending {
            file: AtomicWriteFile::open(path).unwrap(),
            path: path.clone(),
            name: String::new(),
        });
        fs::create_dir(&second).unwrap();
        assert!(commit(files.into(), Existing::Replace).is_err());
        assert_eq!(fs::read_to_string(first).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
