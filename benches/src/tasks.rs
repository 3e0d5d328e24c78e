//! What users do around solving, through the program and through the libraries.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use dungeon_core::Solver;
use dungeon_engine::{Input, Options, answers, map_cases};
use dungeon_generate::Generator;
use dungeon_generate::internal::Workload;
use tempfile::TempDir;

use crate::contenders::{Contender, contender, time};
use crate::workloads::{seed, workload};

/// The files that a folder of tests has.
const FILES: u64 = 3000;

/// One thing to do with a set.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    /// Its name in reports.
    pub name: &'static str,
    /// The name of the workload that it is done with.
    pub workload: &'static str,
    /// The program's arguments. `RECIPE` stands for those that make the set, `DUNGEON` for the
    /// program, and `|` pipes into the program again.
    pub line: &'static str,
    library: Option<fn(&Set)>,
}

const fn task(name: &'static str, workload: &'static str, line: &'static str) -> Task {
    Task { name, workload, line, library: None }
}

/// Every task that is timed.
pub const TASKS: &[Task] = &[
    task("route-tiny", "up-to-5", "--route set.in").and(routes),
    task("route-mixed", "mixed", "--route set.in").and(routes),
    task("route-maze", "judge-maze", "--route set.in").and(routes),
    task("route-critical", "judge-critical", "--route set.in").and(routes),
    task("distances", "big-open", "show set.in --levels 1 -o heat.png").and(distances),
    task("jsonl", "up-to-5", "--format jsonl set.in"),
    task("folder", "mixed", "tests"),
    task("gen-tiny", "up-to-5", "gen RECIPE").and(cases),
    task("gen-caves", "judge-caves", "gen RECIPE").and(cases),
    task("gen-critical", "judge-critical", "gen RECIPE").and(cases),
    task("gen-big-critical", "big-critical", "gen RECIPE").and(cases),
    task("gen-maze", "judge-maze", "gen RECIPE").and(cases),
    task("gen-and-solve", "mixed", "gen RECIPE | solve"),
    task("fmt-tiny", "up-to-5", "fmt set.in"),
    task("fmt-mixed", "mixed", "fmt set.in"),
    task("validate-tiny", "up-to-5", "validate set.in"),
    task("validate-mixed", "mixed", "validate set.in"),
    task("pack-zstd", "mixed", "fmt set.in -o copy.in.zst"),
    task("pack-gzip", "mixed", "fmt set.in -o copy.in.gz"),
    task("solve-zstd", "mixed", "set.in.zst").and(|set| solve_file(set, "set.in.zst")),
    task("solve-gzip", "mixed", "set.in.gz").and(|set| solve_file(set, "set.in.gz")),
    task("pick-from-archive", "mixed", "fmt --case 7 set.in.zst"),
    task("check-tiny", "up-to-5", "check set.in set.ans set.ans"),
    task("check-reference", "mixed", "check --reference set.in set.ans"),
    task("audit-tiny", "up-to-5", "audit --json set.in"),
    task("audit-mixed", "mixed", "audit --json set.in"),
    task("judge-one-test", "judge-mixed", "judge set.in -- DUNGEON"),
    task("judge-folder", "mixed", "judge tests -- DUNGEON"),
];

impl Task {
    const fn and(self, library: fn(&Set)) -> Self {
        Self { library: Some(library), ..self }
    }

    /// The command that only solves the set, the task's own, and its library calls if it has any.
    pub fn contenders(self) -> Vec<Contender<Set>> {
        let mut all = vec![
            contender("solve", |set: &Set| set.run("set.in")),
            contender("command", move |set: &Set| set.run(self.line)),
        ];
        all.extend(self.library.map(|job| contender("library", move |set| time(|| job(set)))));
        all
    }
}

/// A folder with a workload in the forms that a task needs.
#[derive(Debug)]
pub struct Set {
    workload: Workload,
    folder: TempDir,
}

impl Set {
    /// Has the program write the files.
    pub fn new(task: Task) -> Self {
        let set = Self { workload: workload(task.workload), folder: TempDir::new().unwrap() };
        set.run("gen RECIPE -o set.in --answers set.ans");
        for word in task.line.split(' ') {
            if word.starts_with("set.in.") {
                set.run(&format!("fmt set.in -o {word}"));
            } else if word == "tests" {
                fs::create_dir(set.path(word)).unwrap();
                for part in 1..=FILES {
                    set.run(&format!("gen RECIPE --shard {part}/{FILES} -o tests/{part}.in"));
                }
            }
        }
        set
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Every command must succeed, except that `audit` may find a mistake that is missed.
    fn run(&self, line: &str) -> Duration {
        let gen_command = self.workload.command(seed());
        let line = line.replace("RECIPE", gen_command.trim_start_matches("dungeon gen "));
        let (stages, program): (Vec<_>, &Path) = (line.split(" | ").collect(), &PROGRAM);
        time(|| {
            let mut children: Vec<std::process::Child> = Vec::new();
            for (nth, stage) in (1..).zip(&stages) {
                let word = |word| if word == "DUNGEON" { program } else { Path::new(word) };
                let mut command = Command::new(program);
                command.args(stage.split(' ').map(word));
                let piped = children.last_mut().and_then(|child| child.stdout.take());
                command.stdin(piped.map_or(Stdio::null(), Stdio::from));
                command.stdout(if nth < stages.len() { Stdio::piped() } else { Stdio::null() });
                children.push(command.current_dir(&self.folder).spawn().unwrap());
            }
            for mut child in children {
                let status = child.wait().unwrap().code();
                assert!(
                    status == Some(0) || status == Some(1) && line.starts_with("audit"),
                    "{line}"
                );
            }
        })
    }
}

/// The program that `DUNGEON` names, or else the workspace's own, built for release.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(program) = env::var_os("DUNGEON") {
        return std::path::absolute(program).unwrap();
    }
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--target-dir", "target"]).current_dir(&project);
    assert!(cargo.status().unwrap().success(), "the program cannot be built");
    project.join("target/release/dungeon")
});

fn solve_file(set: &Set, name: &str) {
    let answers = answers(Input::open(set.path(name)).unwrap(), &Options::default());
    assert_eq!(answers.unwrap().len() as u64, set.workload.cases);
}

fn each_case<T: Send>(set: &Set, task: impl Fn(&mut Solver, &dungeon_core::Dungeon) -> T + Sync) {
    let input = Input::open(set.path("set.in")).unwrap();
    let task = |solver: &mut _, case: &_| Ok(task(solver, case));
    let summary = map_cases(input, &Options::default(), task, |_| Ok(()));
    assert_eq!(summary.unwrap().cases, set.workload.cases);
}

fn routes(set: &Set) {
    each_case(set, |solver, case| solver.route(case).unwrap());
}

fn distances(set: &Set) {
    each_case(set, |solver, case| solver.distances(case.grid(), &[case.start()]).unwrap());
}

/// On one thread, and without their text.
fn cases(set: &Set) {
    let generator = Generator::new(set.workload.recipe(seed())).unwrap();
    for number in 1..=set.workload.cases {
        std::hint::black_box(generator.case(number).unwrap());
    }
}
