//! Finding solvers in folders, and building them, with the C compiler.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Ran, command, feed, project};

/// The answer to the one case that a [`Class`] replays.
pub(crate) const ANSWER: &str = "Escaped in 3 minute(s).";

pub(crate) const RIGHT: &str =
    "#include <stdio.h>\nint main(void) { puts(\"ANSWER\"); return 0; }\n";

/// A working folder with some solvers, and a saved case.
pub(crate) struct Class(pub(crate) TempDir);

impl Class {
    /// In the files' text, `ANSWER` stands for the right answer.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let class = Self(TempDir::new().unwrap());
        class.write("saved/failure.in", "1 1 4\nS..E\n\n0 0 0\n");
        files.iter().for_each(|(name, text)| class.write(name, text.replace("ANSWER", ANSWER)));
        class
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Replays the case on solvers, with these variables set.
    pub(crate) fn replay(&self, args: &[&str], variables: &[(&str, &str)]) -> Ran {
        let args = [&["stress", "--replay", "saved", "--timeout", "60s"], args].concat();
        feed(command(&args).envs(variables.iter().copied()).current_dir(&self.0), "")
    }

    /// The verdict of one solver on the case.
    pub(crate) fn verdict(&self, args: &[&str]) -> String {
        let ran = self.replay(&[&["--json"], args].concat(), &[]);
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        report["verdict"].as_str().expect(&ran.stderr).into()
    }

    /// Stress-tests a solver that always crashes, and gives the line that the report leads with.
    pub(crate) fn faulty_line(&self, solver: &str) -> Value {
        let args = ["stress", "--json", "--cases", "1", "--timeout", "60s", "--shrink-time", "1s"];
        let ran = feed(command(&args).arg(solver).current_dir(&self.0), "");
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        assert_eq!(report["verdict"], "RTE", "{report:#}");
        report["failure"]["lines"][0].clone()
    }

    /// Each row's solver and verdict for the folder `all`, and the rest of the run.
    pub(crate) fn rows(&self) -> (Vec<String>, Ran) {
        let ran = self.replay(&["--json", "all"], &[]);
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        let row = |row: &Value| {
            let name = row["solver"].as_str().unwrap().trim_start_matches("all/");
            format!("{name} {}", row["verdict"].as_str().unwrap_or("-"))
        };
        (report["solvers"].as_array().unwrap().iter().map(row).collect(), ran)
    }
}

/// The path of a solver that is kept with the tests.
pub(crate) fn kept(name: &str) -> String {
    project("crates/cli/tests/solvers").join(name).to_str().unwrap().into()
}

#[test]
fn a_broken_neighbour_has_its_own_row_and_breaks_nobody() {
    let (rows, ran) = Class::new(&[
        ("all/a.c", RIGHT),
        ("all/b.c", "void solve(void); int main(void) { solve(); return 0; }"),
        ("all/broken.c", "int mian( {"),
        ("all/helper.c", &RIGHT.replace("int main", "int solve")),
    ])
    .rows();
    assert_eq!(rows, ["a.c AC", "b.c AC", "broken.c CE"], "{ran:?}");
}

#[test]
fn an_included_solver_keeps_its_row_and_a_helpers_error_is_its_solvers() {
    let (rows, ran) = Class::new(&[
        ("all/ann/main.c", "#include \"../common/all.c\"\n"),
        ("all/common/all.c", RIGHT),
        ("all/bob/main.c", "int solve(void); int main(void) { return solve(); }"),
        ("all/bob/solve.c", "int solve(void) { return typo; }"),
    ])
    .rows();
    assert_eq!(rows, ["ann/main.c AC", "bob/main.c CE", "common/all.c AC"], "{ran:?}");
    assert!(ran.stdout.contains("all/bob/solve.c:1:"), "{ran:?}");
}

#[test]
fn a_project_that_does_not_build_has_one_row() {
    let files = [("all/a/main.c", "int main( {"), ("all/a/f.c", "int f(void) { return 0; }")];
    assert_eq!(Class::new(&files).rows().0, ["a/main.c CE"]);
}

#[test]
fn the_name_of_one_solver_hides_no_other() {
    let files = [("all/bob.c", &*RIGHT.replace("main", "mian")), ("all/main.c", RIGHT)];
    assert_eq!(Class::new(&files).rows().0, ["bob.c CE", "main.c AC"]);
}

#[test]
fn a_helper_may_declare_main_or_have_one_that_is_switched_off() {
    let solve = RIGHT.replace("int main", "int solve");
    let main = "int solve(void); int main(void) { return solve(); }";
    let self_test = "#ifdef TEST\n#include <assert.h>\nint main(void) { solve(); }\n#endif\n";
    let (rows, ran) = Class::new(&[
        ("all/a/main.c", main),
        ("all/a/solve.c", &format!("{solve}{self_test}")),
        ("all/b/main.c", main),
        ("all/b/solve.c", &format!("int main(void);\n{solve}")),
    ])
    .rows();
    assert_eq!(rows, ["a/main.c AC", "b/main.c AC"], "{ran:?}");
}

#[test]
fn a_helper_has_its_own_headers_in_any_encoding() {
    let class = Class::new(&[
        ("all/a/lib/queue.h", ""),
        ("all/a/lib/solve.c", &format!("#include \"queue.h\"\n{}", RIGHT.replace("main", "solve"))),
    ]);
    let main = "\u{feff}int solve(void); int main(void) { return solve(); }";
    class.write("all/a/main.c", main.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let (rows, ran) = class.rows();
    assert_eq!(rows, ["a/main.c AC"], "{ran:?}");
}

#[test]
fn what_lies_beside_a_document_hides_no_student() {
    let (rows, ran) = Class::new(&[
        ("all/ann/report.txt", ""),
        ("all/ann/solution.docx", ""),
        ("all/bob/a.out", ""),
        ("all/cat/scan.pdf", ""),
        ("all/cat/venv/pyvenv.cfg", ""),
        ("all/dan/pyvenv.cfg", ""),
        ("all/dan/scripts/sol.c", RIGHT),
        ("all/results/a.c/report.txt", ""),
        ("all/results/grades.csv", ""),
        ("all/tests/.DS_Store", ""),
        ("all/tests/1.in", ""),
    ])
    .rows();
    assert_eq!(rows, ["ann -", "bob -", "cat -", "dan/scripts/sol.c AC"], "{ran:?}");
}

#[test]
fn a_main_file_that_is_named_finds_its_helper() {
    let ran = Class::new(&[]).replay(&[&kept("class/two-files/main.c")], &[]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn whoever_cannot_be_run_has_a_row_and_gives_status_2() {
    let (rows, ran) = Class::new(&[
        ("all/a.c", RIGHT),
        ("all/a.c~", ""),
        ("all/b.hs", "main = return ()"),
        ("all/c.py", "#!/usr/bin/env no-such-python\nprint(1)"),
        ("all/d/scan.pdf", ""),
        ("all/e.lua", "#!/bin/sh\necho 'ANSWER'"),
    ])
    .rows();
    assert_eq!((ran.status, rows.join(", ")), (2, "a.c AC, b.hs -, c.py -, d -, e.lua AC".into()));
    for reason in ["its language is none of", "needs `no-such-python`", "holds only scan.pdf"] {
        assert!(ran.stderr.contains(reason), "{reason}: {ran:?}");
    }
}

#[test]
fn a_missing_or_broken_compiler_is_not_the_solvers_fault() {
    let class = Class::new(&[("a.c", RIGHT)]);
    for (variable, reason) in [
        (("CC", "no-such-cc"), "`no-such-cc`, which CC names, was not found"),
        (("PATH", ""), "C needs `cc` or `gcc` or `clang`"),
        (("CFLAGS", "--no-such-flag"), "fails even on an empty program"),
    ] {
        let ran = class.replay(&["a.c"], &[("CC", ""), variable]);
        assert!(ran.status == 2 && ran.stderr.contains(reason), "{ran:?}");
    }
}

#[test]
fn a_standard_that_the_user_chose_is_not_overridden() {
    let class = Class::new(&[("a.c", &format!("{RIGHT}// Not in C89.\n"))]);
    for (flags, status) in [("", 0), ("-ansi", 1), ("--std=c89", 1), ("-std=c89", 1)] {
        assert_eq!(class.replay(&["a.c"], &[("CFLAGS", flags)]).status, status, "{flags}");
    }
}

#[test]
fn a_fallback_is_named() {
    let class = Class::new(&[("old.c", &format!("int restrict = 0;\n{RIGHT}")), ("new.c", RIGHT)]);
    let [old, new] = ["old.c", "new.c"].map(|name| class.replay(&[name], &[]).stdout);
    assert!(old.contains("needs -std=gnu89") && !new.contains("needs"), "{old}{new}");
}

#[test]
fn old_habits_of_c_are_built() {
    let implicit = "main() { for (int i = 0; i < 1; i++) puts(\"ANSWER\"); return 0; }";
    let class = Class::new(&[("implicit.c", implicit)]);
    let ran = class.replay(&[&kept("habits/gets.c"), "implicit.c"], &[]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn a_source_with_its_run_bit_set_is_still_built() {
    let class = Class::new(&[("a.c", RIGHT)]);
    fs::set_permissions(class.0.path().join("a.c"), fs::Permissions::from_mode(0o755)).unwrap();
    let ran = class.replay(&["--reference", "a.c", "a.c"], &[]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn a_solver_works_in_an_empty_folder() {
    let litters =
        RIGHT.replace("puts", "fopen(\"litter\", \"w\"); if (!fopen(\"a.c\", \"r\")) puts");
    let class = Class::new(&[("a.c", &litters)]);
    assert_eq!(class.replay(&["a.c"], &[]).status, 0);
    assert!(!Path::exists(&class.0.path().join("litter")));
}

#[test]
#[ignore = "needs the C compiler's sanitizers"]
fn sanitizers_catch_what_passes_by_luck() {
    let lucky = "#include <stdio.h>\nint g[2][2]; volatile int n = 2;\n\
        int main(void) { g[0][n] = 1; puts(\"ANSWER\"); return 0; }";
    let class = Class::new(&[("lucky.c", lucky), ("right.c", RIGHT)]);
    assert_eq!(class.replay(&["lucky.c"], &[]).status, 0);
    assert_eq!(class.replay(&["--sanitize", "right.c"], &[]).status, 0);
    let ran = class.replay(&["--sanitize", "lucky.c"], &[]);
    assert!(ran.stdout.contains("RTE") && ran.stdout.contains("lucky.c:3"), "{ran:?}");
}

#[test]
fn a_source_with_no_main_borrows_none_and_is_told_so() {
    let (rows, ran) = Class::new(&[
        ("all/ann.c", "int bfs(void) { return 0; } int mian(void) { return bfs(); }"),
        ("all/bfs.c", RIGHT),
        ("all/other.c", "int broken( {"),
    ])
    .rows();
    assert_eq!(rows, ["ann.c CE", "bfs.c AC", "other.c CE"], "{ran:?}");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let errors = report["solvers"][0]["compile_errors"].as_str().unwrap();
    assert!(errors.contains("no entry point") && !errors.contains("other.c"), "{errors}");
}

#[test]
fn only_the_helpers_that_are_needed_are_linked() {
    let (rows, ran) = Class::new(&[
        ("all/a-broken.c", "int solve(void) { return typo; }"),
        ("all/ann/main.c", "int print(void); int main(void) { return print(); }"),
        ("all/b.c", "int solve(void); int main(void) { return solve(); }"),
        ("all/bob/main.c", "int main(void) { return 0; }"),
        ("all/bob/print.c", "int print(void) { return 1; }"),
        ("all/helper.c", "int print(void); int solve(void) { return print(); }"),
        ("all/lib/print.c", &RIGHT.replace("int main", "int print")),
        ("all/unused.c", "int unused(void) { return solve(); }"),
    ])
    .rows();
    let expected = ["a-broken.c CE", "ann/main.c CE", "b.c AC", "bob/main.c WA", "unused.c CE"];
    assert_eq!(rows, expected, "{ran:?}");
    assert!(ran.stdout.contains("built with helper.c, print.c"), "{ran:?}");
}

#[test]
fn the_calls_of_the_compiler_are_linear_in_the_files() {
    const FILES: usize = 12;
    let class = Class::new(&[("cc", "#!/bin/sh\necho \"$@\" >> calls\nexec cc \"$@\"\n")]);
    fs::set_permissions(class.0.path().join("cc"), fs::Permissions::from_mode(0o755)).unwrap();
    for index in 0..FILES {
        class.write(&format!("all/{index}.c"), "int bfs(void); int mian(void) { return bfs(); }");
    }
    assert_eq!(class.replay(&["all"], &[("CC", "./cc")]).status, 1);
    let calls = fs::read_to_string(class.0.path().join("calls")).unwrap();
    assert_eq!(calls.matches(".c ").count(), 2 * FILES, "each, and an empty program: {calls}");
}

#[test]
fn headers_and_helpers_are_found_in_the_usual_layouts() {
    let solve = RIGHT.replace("int main", "int solve");
    let main = |header| format!("#include \"{header}\"\nint main(void) {{ return solve(); }}");
    let class = Class::new(&[
        ("all/a/include/solve.h", "int solve(void);"),
        ("all/a/src/main.c", &main("solve.h")),
        ("all/a/src/solve.c", &solve),
        ("all/b/lib/solve.c", &solve),
        ("all/b/lib/solve.h", "int solve(void);"),
        ("all/b/src/main.c", &main("../lib/solve.h")),
        ("all/c/docs/report.pdf", ""),
        ("all/c/main.c", &main("wide.h")),
        ("all/c/src/solve.c", &solve),
    ]);
    let wide = "\u{feff}int solve(void);".encode_utf16().flat_map(u16::to_le_bytes);
    class.write("all/c/wide.h", wide.collect::<Vec<_>>());
    let (rows, ran) = class.rows();
    assert_eq!(rows, ["a/src/main.c AC", "b/src/main.c AC", "c/main.c AC"], "{ran:?}");
}
