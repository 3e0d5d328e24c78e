//! `dungeon stress`, `shrink` and `hunt`, on real child processes.
#![cfg(unix)]

mod hunt;
mod leads;
mod misbehaviour;
mod mistakes;
mod options;
mod reports;
mod shrink;
mod table;

use std::fs;
use std::path::Path;

use crate::common::{PROGRAM, Ran, dungeon_in};
use serde_json::Value;
use tempfile::TempDir;

/// The example `flawed_solver`, which `cargo test` builds beside the program.
pub(crate) fn flawed_solver() -> String {
    let path = Path::new(PROGRAM).with_file_name("examples/flawed_solver");
    assert!(path.exists(), "to run only this test program, first run `cargo build --examples`");
    path.to_str().unwrap().to_owned()
}

/// A folder to work in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Runs `dungeon ARGS -- flawed_solver FLAW`. Both are split at spaces.
    fn run(&self, args: &str, flaw: &str) -> Ran {
        let solver = flawed_solver();
        let args = args.split_whitespace().chain(["--", &solver]).chain(flaw.split_whitespace());
        dungeon_in(&self.0, &args.collect::<Vec<_>>())
    }

    /// The same with `--json`. The exit status must go with the verdict.
    fn report(&self, args: &str, flaw: &str) -> Value {
        let ran = self.run(&format!("{args} --json"), flaw);
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        assert_eq!(report["format_version"], 1);
        assert_eq!(ran.status, i32::from(report["verdict"] != "AC"), "{report:#}");
        report
    }

    /// Runs `dungeon ARGS`, which is split at spaces.
    fn dungeon(&self, args: &str) -> Ran {
        dungeon_in(&self.0, &args.split(' ').collect::<Vec<_>>())
    }

    /// Stress-tests a shell script, in which `$0` is a right solver.
    fn script(&self, args: &str, script: &str) -> Ran {
        let solver = flawed_solver();
        let args = ["stress", "--seed", "1", "--timeout", "20s"]
            .into_iter()
            .chain(args.split_whitespace());
        dungeon_in(&self.0, &args.chain(["--", "sh", "-c", script, &solver]).collect::<Vec<_>>())
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}
