//! A package's own output validator, which is called as Kattis's format prescribes:
//!
//! ```text
//! validator INPUT ANSWER FEEDBACK_DIR/ [FLAG...] < OUTPUT
//! ```
//!
//! It is someone else's code. So each call gets a new folder with copies of the input and the
//! answers, and a confined validator may write there and nowhere else.

use std::{env, fs};

use dungeon_run::{BuiltSolver, Ending, Limits, Program};

use crate::cases::{Bytes, Cases};
use crate::error::Error;
use crate::executor::{Conditions, Executed, Job};

/// A program that says whether an output is right.
#[derive(Clone)]
pub struct Validator {
    /// Its build, which keeps the files of `program` from being deleted.
    pub built: BuiltSolver,
    /// What runs it.
    pub program: Program,
    /// They follow its three paths.
    pub flags: Vec<String>,
    /// What one call may use.
    pub limits: Limits,
}

impl Validator {
    /// Whether it accepts `output` as the answers to `cases`. Its status 42 means yes, and 43 no.
    /// Any other ending is an error, and no verdict.
    pub(crate) fn accepts(
        &self,
        cases: &Cases,
        output: &Bytes,
        execute: impl FnOnce(Job) -> Result<Executed, Error>,
    ) -> Result<bool, Error> {
        let stdin = output.path();
        let folder = tempfile::tempdir_in(stdin.and_then(|it| it.parent()).expect("it is a file"))?;
        let paths = ["test.in", "test.ans", "feedback/"].map(|name| folder.path().join(name));
        let [input, answer, feedback] = &paths;
        cases.write_to(&mut fs::File::create(input)?)?;
        fs::write(answer, cases.answer_text()?)?;
        fs::create_dir(feedback)?;

        // It may call `dungeon check`, whatever we are called and wherever we are installed.
        let ourselves = env::current_exe()?;
        #[cfg(unix)]
        std::os::unix::fs::symlink(&ourselves, folder.path().join("dungeon"))?;
        let path = [folder.path().into(), env::var_os("PATH").unwrap_or_default()];
        let path = path.join(if cfg!(unix) { ":" } else { ";" }.as_ref());
        let program = self.program.clone().args(&paths).args(&self.flags).env("PATH", path);
        let program = &program.allowing(&ourselves).in_folder(folder.path().into());

        let (limits, conditions) = (self.limits, Conditions::default());
        let run = execute(Job { program, cases, stdin, limits, conditions })?.execution;
        if let Ending::Exited(status @ (42 | 43)) = run.ending {
            return Ok(status == 42);
        }
        let mut problem = format!("this output validator {}", run.describe_ending());
        let stderr = String::from_utf8_lossy(&run.stderr);
        problem.extend(stderr.trim().lines().next_back().map(|line| format!(": {line}")));
        Err(Error::File(self.built.path.display().to_string(), problem))
    }
}
