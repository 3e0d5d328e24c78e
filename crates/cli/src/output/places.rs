//! Opening a command's outputs so that none replaces or garbles another, or an input.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use dungeon_engine::internal::{Archive, Packer};
use dungeon_judge::internal::is_case_file;
use dungeon_run::{Builder, Interrupts};
use same_file::Handle;

use super::arguments::other_mention;
use super::commit::Existing;
use super::target::Target;
use super::writer::{Encoder, Output, STDOUT};

/// The outputs of one command. Finish them together, with [`Output::finish_all`].
///
/// None may replace a source file, or a file that the command line names for another purpose.
pub(crate) struct Outputs<'a> {
    inputs: Vec<&'a Path>,
    threads: usize,
    /// The place and the name of each output so far.
    taken: Vec<(Place, String)>,
}

/// What makes two outputs the same.
enum Place {
    /// A file that will be replaced, and need not exist yet.
    Named(PathBuf),
    /// A file or a pipe that is written as it is.
    Open(Handle),
    /// Standard output where it is a device. Any number of outputs may name that device itself.
    Stdout,
}

impl<'a> Outputs<'a> {
    /// `inputs` need hold only what the command line does not spell out: `-` for standard input, and the
    /// files in a folder. Archives are packed by this many threads, where 0 means one for each core.
    pub(crate) fn new(inputs: &'a [impl AsRef<Path>], threads: usize) -> Self {
        Self { inputs: inputs.iter().map(AsRef::as_ref).collect(), threads, taken: Vec::new() }
    }

    /// For a command that reads no file.
    pub(crate) fn without_inputs(threads: usize) -> Self {
        Self { inputs: Vec::new(), threads, taken: Vec::new() }
    }

    /// Counts standard output among the outputs, for a command that prints a report.
    pub(crate) fn reserve_stdout(&mut self) -> anyhow::Result<()> {
        let place = Handle::stdout().ok().and_then(Place::unless_device);
        self.reserve(place.unwrap_or(Place::Stdout), STDOUT)
    }

    /// Like [`Outputs::create_for_cases`], but it never replaces a case file. In `-o *.in` the
    /// first test would be taken for the output.
    pub(crate) fn create(&mut self, path: Option<&Path>) -> anyhow::Result<Output> {
        let output = self.create_for_cases(path)?;
        if let Some(path) = path.filter(|path| is_case_file(path) && path.is_file()) {
            bail!("refusing to overwrite {}, which is a case file", path.display());
        }
        Ok(output)
    }

    /// The file at `path`, compressed if it ends in `.gz` or `.zst`. No path, or `-`, means
    /// standard output.
    pub(crate) fn create_for_cases(&mut self, path: Option<&Path>) -> anyhow::Result<Output> {
        self.create_as(path.unwrap_or(Path::new("-")), Existing::Replace)
    }

    fn create_as(&mut self, path: &Path, existing: Existing) -> anyhow::Result<Output> {
        let name = if path == "-" { STDOUT.into() } else { path.display().to_string() };
        let cannot_write = || format!("cannot write to {name}");
        let archive = Archive::named_by(path).with_context(cannot_write)?;
        let target = Target::open(path).with_context(cannot_write)?;
        match &target {
            Target::Stdout | Target::Terminal => self.reserve_stdout()?,
            Target::Replace { path, .. } => self.reserve(Place::Named(path.clone()), &name)?,
            Target::Direct(file) => {
                let handle = Handle::from_file(file.try_clone().with_context(cannot_write)?);
                if let Some(place) = handle.ok().and_then(Place::unless_device) {
                    self.reserve(place, &name)?;
                }
            }
        }
        if let Target::Replace { path: full, .. } = &target
            && existing == Existing::Replace
            && full.exists()
        {
            if let Some(argument) = other_mention(path) {
                bail!("refusing to overwrite {name}, which is also named by '{argument}'");
            }
            let is_source = Builder::is_source(path) || Builder::is_source(full);
            ensure!(!is_source, "refusing to overwrite {name}, which is a source file");
        }
        let encoder = match archive {
            Some(archive) => Encoder::Archive(Packer::new(archive, target, self.threads)),
            None => Encoder::Plain(target),
        };
        Ok(Output::new(encoder, name))
    }

    fn reserve(&mut self, place: Place, name: &str) -> anyhow::Result<()> {
        let mut inputs = self.inputs.iter().filter_map(|&path| match path == "-" {
            true => Handle::stdin().ok().filter(|stdin| is_regular(stdin.as_file())),
            false => regular_file(path),
        });
        let is_input = place.with_handle(|handle| inputs.any(|input| input == *handle));
        ensure!(!is_input, "refusing to overwrite {name}, which is also an input");
        for (other, other_name) in &self.taken {
            ensure!(
                !other.is_same(&place),
                "two outputs cannot share a file: {other_name} and {name}"
            );
        }
        self.taken.push((place, name.into()));
        Ok(())
    }
}

/// Writes all the files or none, and makes their folders. Ctrl-C waits for the end of the command.
pub(crate) fn save(
    files: &[(PathBuf, impl AsRef<[u8]>)],
    existing: Existing,
) -> anyhow::Result<()> {
    Interrupts::catch()?;
    let folders = || files.iter().filter_map(|(path, _)| path.parent());
    let mut new: Vec<_> = folders().flat_map(Path::ancestors).filter(|it| !it.exists()).collect();
    let write = || {
        for folder in folders() {
            let cannot_create = || format!("cannot create {}", folder.display());
            fs::create_dir_all(folder).with_context(cannot_create)?;
        }
        let mut outputs = Outputs::without_inputs(1);
        let mut written = Vec::new();
        for (path, bytes) in files {
            let output = written.push_mut(outputs.create_as(path, existing)?);
            output.write_all(bytes.as_ref())?;
        }
        Ok(Output::finish_as(written, existing)?)
    };
    write().inspect_err(|_| {
        new.sort();
        for folder in new.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    })
}

impl Place {
    fn unless_device(handle: Handle) -> Option<Self> {
        (is_regular(handle.as_file()) || is_pipe(handle.as_file())).then_some(Self::Open(handle))
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stdout, Self::Stdout) => true,
            (Self::Named(one), Self::Named(other)) => {
                // The usual file systems there ignore case.
                let folds_case = cfg!(any(windows, target_os = "macos"));
                one == other || folds_case && one.as_os_str().eq_ignore_ascii_case(other)
            }
            _ => self.with_handle(|one| other.with_handle(|other| one == other)),
        }
    }

    /// Whether it exists and passes the test. Windows may not replace a file that is kept open.
    fn with_handle(&self, test: impl FnOnce(&Handle) -> bool) -> bool {
        match self {
            Self::Named(path) => regular_file(path).is_some_and(|handle| test(&handle)),
            Self::Open(handle) => test(handle),
            Self::Stdout => false,
        }
    }
}

/// Opening a named pipe would wait for its writer, so only a file is opened.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn is_pipe(file: &File) -> bool {
    #[cfg(unix)]
    return file
        .metadata()
        .is_ok_and(|it| std::os::unix::fs::FileTypeExt::is_fifo(&it.file_type()));
    #[cfg(not(unix))]
    false
}
