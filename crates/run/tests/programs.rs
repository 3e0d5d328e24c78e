//! Real programs, found, built and run through the crate's own interface.

use std::process::ExitCode;

fn main() -> ExitCode {
    if let Some(status) = dungeon_run::supervise_if_asked() {
        return status;
    }
    let tests = std::cfg_select! {
        unix => { unix::tests() }
        _ => { Vec::new() }
    };
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), tests).exit_code()
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    use dungeon_run::*;
    use libtest_mimic::Trial;
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    use tempfile::TempDir;

    pub(super) fn tests() -> Vec<Trial> {
        macro_rules! trials {
            ($is_ignored:expr => $($test:ident,)*) => {
                [$((stringify!($test), $test as fn()),)*].map(|(name, test)| {
                    let run = move || {
                        test();
                        Ok(())
                    };
                    Trial::test(name, run).with_ignored_flag($is_ignored)
                })
            };
        }
        let everywhere = trials![false =>
            everything_in_a_named_folder_is_accounted_for,
            tests_in_the_folder_of_the_solvers_hide_none_of_them,
            each_entry_of_a_package_is_one_program,
            flags_go_after_ours_and_only_to_a_compiler,
            a_pipe_gives_all_of_a_file_and_waits_for_no_reader,
            an_input_that_has_gone_is_named,
        ];
        let on_linux = trials![!cfg!(target_os = "linux") =>
            a_pipe_gives_short_reads_even_to_a_late_reader,
            threads_do_not_erase_time,
        ];
        let confined = trials![!can_confine() =>
            a_confined_program_reopens_its_streams,
            a_refused_access_is_noticed,
        ];
        everywhere.into_iter().chain(on_linux).chain(confined).collect()
    }

    const LIMITS: Limits = Limits {
        time: Duration::from_secs(60),
        memory: None,
        output: 1 << 30,
        stack: None,
        expected_output: 0,
        counts_cpu_alone: false,
    };

    /// A C program with this `main`.
    fn c(body: &str) -> String {
        let includes = "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n";
        format!("{includes}int main(int argc, char **argv) {{ {body} return 0; }}\n")
    }

    /// A folder of these files. Those that begin with `#!` can be run.
    fn folder(files: &[(&str, &str)]) -> TempDir {
        let top = TempDir::new().unwrap();
        for (name, text) in files {
            let path = top.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        }
        top
    }

    fn build(builder: Builder, name: &str, text: &str) -> BuiltSolver {
        let top = folder(&[(name, text)]);
        builder.build(&[top.path().join(name)], &|_, _| {}).unwrap().solvers.remove(0)
    }

    fn confined() -> Builder {
        Builder { confine: Confine::Every, ..Builder::default() }
    }

    /// Runs a program on this text, and gives what it printed too.
    fn run(program: &Program, input: &str, is_piped: bool, limits: &Limits) -> (Execution, String) {
        let mut runner = Runner::new().unwrap();
        let [stdin, stdout] = ["in", "out"].map(|name| runner.scratch().join(name));
        fs::write(&stdin, input).unwrap();
        let how = if is_piped { Stdin::Pipe(&stdin) } else { Stdin::File(&stdin) };
        let run = runner.run(program, how, &stdout, limits).unwrap();
        assert_eq!(fs::read_to_string(stdin).unwrap(), input);
        (run, fs::read_to_string(stdout).unwrap())
    }

    fn printed(solver: &BuiltSolver) -> String {
        run(solver.program.as_ref().unwrap(), "", false, &LIMITS).1
    }

    /// What must become of an entry of a named folder.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    enum Fate {
        Program,
        NoProgram,
        NotJudged,
    }

    /// The files of one entry, in which `@` stands for its name.
    type Entry = (Fate, &'static [(&'static str, &'static str)]);

    fn everything_in_a_named_folder_is_accounted_for() {
        const MAIN: &str = "int main(void) { return 0; }";
        const SCRIPT: &str = "#!/bin/sh\necho";
        const ENTRIES: &[Entry] = &[
            (Fate::Program, &[("@.c", MAIN)]),
            (Fate::Program, &[("@.lua", SCRIPT)]),
            (Fate::Program, &[("@/a/b/sol.lua", SCRIPT)]),
            (Fate::Program, &[("@/sol.lua", SCRIPT), ("@/report.txt", ""), ("@/docs/a.pdf", "")]),
            (Fate::Program, &[("@/sol.lua", SCRIPT), ("@/1.ans", ""), ("@/CACHEDIR.TAG", "")]),
            (Fate::Program, &[("@/sol.lua", SCRIPT), ("@/pyvenv.cfg", ""), ("@/lib/x.rb", "")]),
            (Fate::NoProgram, &[("@.c", "int mian(void) { return 0; }")]),
            (Fate::NoProgram, &[("@.c (1)", MAIN)]),
            (Fate::NoProgram, &[("@.cpp.txt", MAIN)]),
            (Fate::NoProgram, &[("@.py.docx", "")]),
            (Fate::NoProgram, &[("@.txt", MAIN)]),
            (Fate::NoProgram, &[("@", "import sys\nprint(1)")]),
            (Fate::NoProgram, &[("@.hs", "")]),
            (Fate::NoProgram, &[("@.tar.gz", "")]),
            (Fate::NoProgram, &[("@/sol.zip", ""), ("@/report.txt", "")]),
            (Fate::NoProgram, &[("@/sol.txt", MAIN), ("@/1.ans", "")]),
            (Fate::NotJudged, &[("@.md", MAIN)]),
            (Fate::NotJudged, &[("@.txt", "Each main() must read to the end.")]),
            (Fate::NotJudged, &[("@.c~", MAIN)]),
            (Fate::NotJudged, &[("@.in.gz", "")]),
            (Fate::NotJudged, &[("@/1.in", ""), ("@/1.out", "")]),
            (Fate::NotJudged, &[("@/w/tiny.in", "")]),
            (Fate::NotJudged, &[("@/a.c/report.txt", MAIN), ("@/a.c/failure.err", MAIN)]),
            (Fate::NotJudged, &[("@/pyvenv.cfg", ""), ("@/bin/activate.lua", SCRIPT)]),
            (Fate::NotJudged, &[("@/CACHEDIR.TAG", ""), ("@/debug/x.c", MAIN)]),
        ];
        // No name may hide a submission. `node_modules` hides only the folders in it.
        const NAMES: &str = "ann obj bin build test main stress-failures bench-failures src lib \
            __pycache__ target run test_x data out";

        for seed in 0..40 {
            let mut random = SplitMix64::seed_from_u64(seed);
            let mut expected = Vec::new();
            let mut files = Vec::new();
            for name in NAMES.split(' ') {
                let draw = random.next_u64() as usize;
                let Some((fate, entry)) = ENTRIES.get(draw % (2 * ENTRIES.len())) else { continue };
                files.extend(entry.iter().map(|(path, text)| (path.replace('@', name), *text)));
                let first = entry[0].0.replace('@', name);
                expected.push((first.split('/').next().unwrap().to_owned(), *fate));
            }
            let top = folder(&files.iter().map(|(path, it)| (&**path, *it)).collect::<Vec<_>>());
            let builder = Builder { jobs: 2, ..Builder::default() };
            let built = builder.build(&[top.path().into()], &|_, _| {}).unwrap();

            let entry = |path: &Path| {
                let first = path.strip_prefix(&top).unwrap().iter().next()?;
                Some(first.to_str().unwrap().to_owned())
            };
            let mut found = Vec::new();
            for solver in &built.solvers {
                let fate = if solver.program.is_ok() { Fate::Program } else { Fate::NoProgram };
                found.extend(entry(&solver.path).map(|name| (name, fate)));
            }
            found.extend(built.not_judged.iter().map(|it| (entry(it).unwrap(), Fate::NotJudged)));
            found.sort_by(|one, other| one.0.cmp(&other.0));
            expected.sort_by(|one, other| one.0.cmp(&other.0));
            assert_eq!(found, expected, "seed {seed}");
        }
    }

    fn tests_in_the_folder_of_the_solvers_hide_none_of_them() {
        let reads = "#!/bin/sh\ncd \"$(dirname \"$0\")\"; cat words 1.ans results/a.lua";
        let files = [("1.ans", "A"), ("a.lua", reads), ("results/a.lua", "R"), ("words", "W")];
        let top = folder(&files);
        let hidden = vec![top.path().into(), top.path().join("results")];
        let built =
            Builder { hidden, ..confined() }.build(&[top.path().into()], &|_, _| {}).unwrap();
        assert_eq!(built.not_judged, ["1.ans", "results", "words"].map(|it| top.path().join(it)));
        let outputs: Vec<_> = built.solvers.iter().map(printed).collect();
        assert_eq!(outputs, [if can_confine() { "W" } else { "WAR" }]);
    }

    fn each_entry_of_a_package_is_one_program() {
        let (uses, helper) = (c("int f(void); putchar(f());"), "int f(void) { return 'f'; }");
        let top = folder(&[
            ("alone.c", &uses),
            ("f.c", helper),
            ("called-main/a.c", &c("putchar('a');")),
            ("called-main/main.c", &c("putchar('m');")),
            ("helped/a.c", helper),
            ("helped/gen.lua", "#!/bin/sh\necho lua"),
            ("helped/z.c", &uses),
            ("builds/build", "#!/bin/sh\ncc x.c -o run"),
            ("builds/x.c", &c("printf(\"%s\", argv[1]);")),
            ("runs/run", "#!/bin/sh\ncat \"$(dirname \"$0\")/words\""),
            ("runs/words", "w"),
            ("fails/build", "#!/bin/sh\necho wrong; exit 1"),
            ("lacks-tool/build", "#!/bin/sh\nno-such-compiler"),
            ("lacks-run/build", "#!/bin/sh"),
            ("empty/notes.md", ""),
        ]);
        let names = "alone.c called-main helped builds runs fails lacks-tool lacks-run empty";
        let paths: Vec<PathBuf> = names.split(' ').map(|name| top.path().join(name)).collect();
        let solvers = confined().build_each(&paths, &|_, _| {}).unwrap().solvers;
        assert!(solvers.iter().map(|it| &it.path).eq(&paths));
        let outcome = |solver: &BuiltSolver| match &solver.program {
            Ok(program) => run(&program.clone().args(["b"]), "", false, &LIMITS).1,
            Err(BuildFailure::Source(_)) => "CE".into(),
            Err(BuildFailure::Error(_)) => "-".into(),
        };
        assert_eq!(
            solvers.iter().map(outcome).collect::<Vec<_>>().join(" "),
            "CE m f b w CE - - -"
        );
        assert!(!top.path().join("builds/run").exists());
    }

    fn flags_go_after_ours_and_only_to_a_compiler() {
        let with = |flags: &str| Builder {
            flags: flags.split(' ').map(String::from).collect(),
            ..Builder::default()
        };
        let text = c("\n#ifndef __OPTIMIZE__\nprintf(\"%d %ld\", N, __STDC_VERSION__);\n#endif\n");
        assert_eq!(printed(&build(with("-O0 -DN=7 -std=c99"), "a.c", &text)), "7 199901");
        let rust = "fn main() { let async = cfg!(debug_assertions); print!(\"{}\", async) }";
        assert_eq!(printed(&build(with("-Copt-level=0 --edition 2015"), "a.rs", rust)), "true");
        for (name, text) in [("a.c", &*text), ("a.py", "print(1)"), ("a.lua", "#!/bin/sh")] {
            let failure = build(with("--no-such-flag"), name, text).program.unwrap_err();
            assert!(matches!(failure, BuildFailure::Error(_)), "{name}: {failure}");
        }
    }

    fn a_pipe_gives_all_of_a_file_and_waits_for_no_reader() {
        let input: String = (0..200_000).map(|number| format!("{number}\n")).collect();
        assert!(run(&Program::new(["cat"]), &input, true, &LIMITS).1 == input);
        for line in ["true", "head -c 20000", "exec <&-; sleep 0.05"] {
            assert_eq!(run(&Program::shell(line), &input, true, &LIMITS).0.status(), Some(0));
        }
        let brief = Limits { time: Duration::from_millis(50), ..LIMITS };
        let (sleeps, _) = run(&Program::new(["sleep", "100"]), &input, true, &brief);
        assert_eq!(sleeps.ending, Ending::Stalled);
    }

    fn a_pipe_gives_short_reads_even_to_a_late_reader() {
        let text =
            c("char b[99]; usleep(50000); for (int n; (n = read(0, b, 99));) printf(\"%d \", n);");
        let solver = build(Builder::default(), "a.c", &text);
        let counts = |is_piped| {
            run(solver.program.as_ref().unwrap(), "1 1 2\nSE\n0 0 0\n", is_piped, &LIMITS).1
        };
        assert_eq!([counts(false), counts(true)], ["15 ", "3 1 7 4 "]);
    }

    fn an_input_that_has_gone_is_named() {
        let mut runner = Runner::new().unwrap();
        let [gone, stdout] = ["gone.in", "out"].map(|name| runner.scratch().join(name));
        for stdin in [Stdin::File(&gone), Stdin::Pipe(&gone)] {
            let error = runner.run(&Program::new(["cat"]), stdin, &stdout, &LIMITS).unwrap_err();
            assert!(matches!(&error, RunError::Input { path, .. } if *path == gone), "{error}");
        }
    }

    fn threads_do_not_erase_time() {
        let cores = std::thread::available_parallelism().unwrap().get() as u32;
        let burn = "#include <pthread.h>\n#include <time.h>\npthread_barrier_t all;\n\
            void *burn(void *it) { pthread_barrier_wait(&all); while (clock() < CORES * 400000) {} return it; }\n";
        let start = "pthread_t t; pthread_barrier_init(&all, 0, 16 * CORES);
            for (int i = 0; i < 16 * CORES; i++) pthread_create(&t, 0, burn, 0); pthread_join(t, 0);";
        let text = (burn.to_owned() + &c(start)).replace("CORES", &cores.to_string());
        let solver = build(Builder::default(), "a.c", &text);
        let program = solver.program.as_ref().unwrap();
        let (whole, _) = run(program, "", false, &LIMITS);
        assert!(whole.time_used() >= Duration::from_millis(390), "{whole:?}");
        let (cut, _) =
            run(program, "", false, &Limits { time: Duration::from_millis(200), ..LIMITS });
        assert_eq!(cut.ending, Ending::TimedOut);
        let (by_cpu, _) = run(program, "", false, &Limits { counts_cpu_alone: true, ..LIMITS });
        assert_eq!(by_cpu.time_used(), by_cpu.cpu);
    }

    fn a_confined_program_reopens_its_streams() {
        let text = c(r#"FILE *in = fopen("/dev/stdin", "r"), *out = fopen("/dev/stdout", "w");
            for (int c; (c = getc(in)) != EOF;) putc(c, out);
            if ((in = fopen("/dev/stdin", "a"))) putc('!', in);"#);
        let solver = build(confined(), "a.c", &text);
        let program = solver.program.as_ref().unwrap();
        assert!(program.is_confined());
        for is_piped in [false, true] {
            let (run, printed) = run(program, "the test", is_piped, &LIMITS);
            assert_eq!((&*printed, run.was_refused_access), ("the test", false));
        }
    }

    fn a_refused_access_is_noticed() {
        let top = folder(&[("notes", "")]);
        let text = c(r#"if (!fopen(argv[1], "r")) perror(argv[1]);"#);
        for (builder, is_refused) in [(confined(), true), (Builder::default(), false)] {
            let solver = build(builder, "a.c", &text);
            let program = solver.program.clone().unwrap().args([top.path().join("notes")]);
            let (run, _) = run(&program, "", false, &LIMITS);
            assert_eq!((run.status(), run.was_refused_access), (Some(0), is_refused));
        }
    }
}
