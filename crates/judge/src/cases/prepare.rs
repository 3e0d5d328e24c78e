//! Makes a case file of any length ready for solvers, in one pass: canonical, solved and indexed.

use std::io::{BufWriter, Write};
use std::path::Path;

use dungeon_core::internal::Form;
use dungeon_core::{Dungeon, OutOfMemory, Solver};
use dungeon_engine::{Error as EngineError, Event, Input, Options, map_cases};
use tempfile::NamedTempFile;

use super::Cases;
use super::store::{Bytes, Indexer, Stamp, Store};
use crate::error::Error;

/// Makes the case of a copy from that of the original.
type Edit<'a> = &'a (dyn Fn(&Dungeon) -> Result<Dungeon, OutOfMemory> + Sync);

/// Is told the warnings about a file, and how far it has been read.
type Watcher<'a> = &'a dyn Fn(Event<()>);

/// Where the text that solvers get lies.
enum Text<'a> {
    InPlace(Bytes),
    Copied(Edit<'a>),
}

impl Cases {
    /// Reads the file at `path`, or else standard input. A canonical file is used where it is, and
    /// any other is copied into the folder `scratch`, which also takes the index.
    pub fn prepare(
        path: Option<&Path>,
        options: &Options,
        scratch: &Path,
        watch: Watcher,
    ) -> Result<Self, Error> {
        let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
        let mut pass = Pass { name, options: options.clone(), scratch, watch };
        let cases = match path {
            Some(path) if path.is_file() => pass.in_place_or_copied(path)?,
            Some(path) => pass.read(pass.open(path)?, Text::Copied(&Dungeon::try_clone))?,
            None => pass.read(Input::stdin(), Text::Copied(&Dungeon::try_clone))?,
        };
        if cases.is_empty() {
            return Err(Error::Other(format!("{} has no cases", pass.name)));
        }
        Ok(cases)
    }

    /// Takes over a temporary file in the canonical form.
    pub fn of_own_file(file: NamedTempFile, scratch: &Path) -> Result<Self, Error> {
        let path = file.into_temp_path();
        let pass = Pass::of_own_file(&path, scratch);
        pass.read(pass.open(&path)?, Text::InPlace(Bytes::Temporary(path)))
    }

    /// A copy in the folder `scratch` in which each case is edited, and solved anew.
    pub fn edited(&self, scratch: &Path, edit: Edit) -> Result<Self, Error> {
        let pass = Pass::of_own_file(self.path().unwrap_or(scratch), scratch);
        let input = match self.path() {
            Some(path) => pass.open(path)?,
            None => Input::from_bytes(self.text()?),
        };
        pass.read(input, Text::Copied(edit))
    }
}

/// How one file is read.
struct Pass<'a> {
    name: String,
    options: Options,
    scratch: &'a Path,
    watch: Watcher<'a>,
}

impl<'a> Pass<'a> {
    fn of_own_file(path: &Path, scratch: &'a Path) -> Self {
        let name = path.display().to_string();
        Self { name, options: Options::default(), scratch, watch: &|_| {} }
    }

    fn open(&self, path: &Path) -> Result<Input, Error> {
        Input::open(path).map_err(|error| self.error(EngineError::Read(error)))
    }

    fn error(&self, error: EngineError) -> Error {
        Error::Read(self.name.clone(), error)
    }

    /// Another form nearly always shows in the first case, so little is read twice.
    fn in_place_or_copied(&mut self, path: &Path) -> Result<Cases, Error> {
        let stamp = Stamp::of(path).map_err(|error| self.error(EngineError::Read(error)))?;
        let tolerant = self.options.tuning;
        self.options.tuning.unpacks = false;
        self.options.tuning.form = Form::Canonical { max_side: u64::MAX };
        match self.read(self.open(path)?, Text::InPlace(Bytes::Users(path.into(), stamp))) {
            Err(Error::Read(..)) => {
                self.options.tuning = tolerant;
                self.read(self.open(path)?, Text::Copied(&Dungeon::try_clone))
            }
            result => result,
        }
    }

    fn read(&self, input: Input, text: Text) -> Result<Cases, Error> {
        let (index, index_path) = NamedTempFile::new_in(self.scratch)?.into_parts();
        let mut indexer = Indexer::new(BufWriter::new(index));
        let (text, edit, mut copy) = match text {
            Text::InPlace(text) => (text, None, None),
            Text::Copied(edit) => {
                let (file, path) = NamedTempFile::new_in(self.scratch)?.into_parts();
                (Bytes::Temporary(path), Some(edit), Some(BufWriter::new(file)))
            }
        };
        let solve = |solver: &mut Solver, case: &Dungeon| {
            let edited = edit.map(|edit| edit(case).map(Box::new)).transpose()?;
            let case = edited.as_deref().unwrap_or(case);
            Ok((case.size(), solver.minutes(case)?, edited))
        };
        let read = map_cases(input, &self.options, solve, |event| {
            let Event::Case { value: (size, minutes, edited), .. } = event else {
                (self.watch)(event.map(drop));
                return Ok(());
            };
            edited.zip(copy.as_mut()).map_or(Ok(()), |(case, out)| case.write_to(out))?;
            indexer.push(size, minutes)
        });
        read.map_err(|error| match error {
            EngineError::Sink(error) => error.into(),
            error => self.error(error),
        })?;
        if let Some(mut copy) = copy {
            copy.write_all(Dungeon::END_OF_FILE)?;
            copy.flush()?;
        }
        indexer.records.flush()?;
        Ok(Cases::all_of(Store::on_disk(text, index_path, &indexer)))
    }
}
