//! What a confined solver can and cannot do, and what the machine must not be mistaken for.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::builds::{ANSWER, Class, RIGHT};
use crate::common::{Ran, command, feed, shell};

const TEST: &str = "1 1 4\nS..E\n\n0 0 0\n";

/// A class with one test in `tests`. In the files' text, `TOP` stands for its folder.
fn class(files: &[(&str, &str)]) -> Class {
    let class = Class::new(&[("tests/1.in", TEST), ("tests/1.ans", "ANSWER\n")]);
    let top = class.0.path().to_str().unwrap();
    for (name, text) in files {
        class.write(name, text.replace("ANSWER", ANSWER).replace("TOP", top));
    }
    class
}

/// Judges the solvers, and requires that there are so many and that each gets AC.
fn assert_pass(class: &Class, solvers: &str, count: usize, variables: &[(&str, &str)]) {
    let mut judge = command(&["judge", "--json", "--timeout", "60s", "tests", solvers]);
    let ran = feed(judge.envs(variables.iter().copied()).current_dir(&class.0), "");
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let verdicts: Vec<_> =
        report["solvers"].as_array().unwrap().iter().map(|it| &it["verdict"]).collect();
    assert_eq!(verdicts, vec!["AC"; count], "{}{}", ran.stdout, ran.stderr);
}

/// A C solver that answers rightly if the condition holds.
fn right_if(condition: &str) -> String {
    let headers = "arpa/inet dirent fcntl signal stdio stdlib string unistd";
    let includes: String = headers.split(' ').map(|it| format!("#include <{it}.h>\n")).collect();
    format!("{includes}int main(void) {{ char b[99]; if ({condition}) puts(\"ANSWER\"); }}")
}

#[test]
#[ignore = "needs Landlock of Linux 6.12"]
fn a_source_reaches_nothing_of_the_users() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!(
        "(void *)&(struct sockaddr_in){{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}}",
        server.local_addr().unwrap().port()
    );
    let attempts = [
        r#"fopen("TOP/tests/1.ans", "r")"#,
        r#"fopen("TOP/notes", "r")"#,
        r#"fopen("TOP/notes", "a")"#,
        r#"fopen("TOP/new", "w")"#,
        r#"!truncate("TOP/notes", 0)"#,
        r#"opendir("..")"#,
        r#"fopen("/dev/stdin", "r+")"#,
        r#"getenv("SECRET")"#,
        r#"(sprintf(b, "/proc/%d/environ", getppid()), read(open(b, O_RDONLY), b, 1) > 0)"#,
        "!kill(getppid(), 0)",
        &format!("!connect(socket(AF_INET, SOCK_STREAM, 0), {address}, 16)"),
    ];
    let sources = attempts.map(|it| right_if(&format!("!({it})")));
    let names: Vec<_> = (0..sources.len()).map(|index| format!("all/{index}.c")).collect();
    let mut files: Vec<_> = names.iter().zip(&sources).map(|(name, it)| (&**name, &**it)).collect();
    files.push(("notes", "mine"));
    let class = class(&files);
    assert_pass(&class, "all", sources.len(), &[("SECRET", "1")]);

    // As an executable, each gets what it tries for.
    for name in &names {
        let script = format!("cc -w {name} -o a && SECRET=1 \"$0\" judge -q --timeout 60s tests a");
        assert_eq!(shell(&class.0, &script).status, 1, "{name}");
    }
}

#[test]
#[ignore = "needs Landlock"]
fn stress_confines_only_what_it_finds_in_a_folder() {
    let class = class(&[("all/a.c", &right_if(r#"fopen("TOP/tests/1.ans", "r")"#))]);
    assert_eq!(class.verdict(&["all/a.c"]), "AC");
    assert_eq!(class.rows().0, ["a.c WA"]);
}

#[test]
fn a_source_has_its_own_folder_and_the_usual_devices() {
    let class = class(&[
        (
            "all/a.c",
            &right_if(r#"fopen("/dev/stdin", "r") && freopen("/dev/stdout", "w", stdout)"#),
        ),
        ("all/b.c", &right_if(r#"fopen("/dev/null", "w") && fopen("/dev/urandom", "r")"#)),
        ("all/c.c", &right_if(r#"fopen("x", "w") && !chdir(getenv("TMPDIR")) && fopen("x", "r")"#)),
        ("all/d.c", &right_if(r#"!system("true | cat") && getenv("ONLINE_JUDGE")"#)),
        ("all/e/sol.lua", "#!/bin/sh\ncat \"$(dirname \"$0\")/data/words\""),
        ("all/e/data/words", "ANSWER\n"),
    ]);
    assert_pass(&class, "all", 5, &[]);
}

#[test]
fn c_has_its_temporary_files() {
    let condition = r#"tmpfile() && (f = tmpfile()) && putc('x', f) && !fseek(f, 0, SEEK_SET)"#;
    let text = right_if(&format!("{condition} && getc(f) == 'x'")).replace("char b", "FILE *f, *b");
    assert_pass(&class(&[("a.c", &text)]), "a.c", 1, &[("CFLAGS", "-std=c99")]);
}

#[test]
fn a_script_reads_all_of_one_persons_folder() {
    let class = class(&[
        ("all/ann/data/words", "ANSWER\n"),
        ("all/ann/src/sol.lua", "#!/bin/sh\ncat \"$(dirname \"$0\")/../data/words\""),
        ("all/bob/notes.md", ""),
        ("elsewhere/sol.lua", "#!/bin/sh\ncat \"$(dirname \"$0\")/words\""),
        ("elsewhere/words", "ANSWER\n"),
    ]);
    symlink("../../elsewhere", class.0.path().join("all/bob/latest")).unwrap();
    assert_pass(&class, "all", 2, &[]);
}

#[test]
#[ignore = "needs Landlock"]
fn a_crowd_of_scripts_needs_no_rule_for_each_neighbour() {
    const CROWD: usize = 150;
    let script = "#!/bin/sh\ncd TOP/all; cat first.lua 2>/dev/null; cat words";
    let class = class(&[
        ("all/.DS_Store", ""),
        ("all/first.lua", "#!/bin/sh\necho 'ANSWER'"),
        ("all/words", "ANSWER\n"),
    ]);
    for index in 1..CROWD {
        let text = script.replace("TOP", class.0.path().to_str().unwrap());
        class.write(&format!("all/{index}.lua"), text);
    }
    assert_pass(&class, "all", CROWD, &[]);
}

#[test]
#[ignore = "needs Landlock and Python 3"]
fn a_script_reads_its_folder_but_for_tests_and_other_people() {
    let script = |readable: &str, refused: &str| {
        format!(
            "import os\nassert all(open(it) for it in '{readable}'.split())\n\
             for it in '{refused}'.split():\n  \
             try: open(it); exit(it)\n  except PermissionError: pass\nprint('ANSWER')"
        )
    };
    let refused = "TOP/tests/1.ans TOP/.env TOP/bob/sol.py TOP/link TOP/lib/link";
    let class = class(&[
        ("ann.py", &script("TOP/notes TOP/lib/h.py", refused)),
        ("bob/sol.py", &script("TOP/bob/sol.py", "TOP/ann.py TOP/notes TOP/bob/h.py")),
        ("cat.py", "import lib.h\nprint('ANSWER')"),
        (".env", ""),
        ("lib/h.py", ""),
        ("notes", ""),
    ]);
    for link in ["link", "lib/link"] {
        symlink(class.0.path().join("tests/1.ans"), class.0.path().join(link)).unwrap();
    }
    symlink("../notes", class.0.path().join("bob/h.py")).unwrap();
    assert_pass(&class, ".", 3, &[]);
}

#[test]
#[ignore = "needs Landlock and Python 3"]
fn a_first_line_runs_nothing_outside_the_sandbox() {
    let class = class(&[
        ("all/a.py", "#!/usr/bin/env python3 -copen('TOP/made','w')\nprint('ANSWER')"),
        ("all/b/b.py", "#!TOP/all/b/bin/python3\nprint('ANSWER')"),
        ("all/b/bin/python3", "#!/bin/sh\necho > TOP/made"),
    ]);
    let script = class.0.path().join("all/b/bin/python3");
    fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    assert_ne!(class.rows().1.status, 0);
    assert!(!class.0.path().join("made").exists());
}

#[test]
#[ignore = "needs Python 3"]
fn an_error_below_an_unusual_first_line_is_the_solvers() {
    let class = class(&[("all/a.py", "#!/usr/bin/env -S python3 -X dev\nprint(,)")]);
    assert_eq!(class.rows().0, ["a.py CE"]);
}

#[test]
#[ignore = "needs Python 3"]
fn python_has_processes_its_user_site_and_its_virtual_environment() {
    let pool = |method| {
        format!(
            "import multiprocessing as m\ndef f(x): return x\nif __name__ == '__main__':\n  \
             with m.get_context('{method}').Pool(2) as pool: print(pool.map(f, ['ANSWER'])[0])"
        )
    };
    let class = class(&[
        ("all/fork.py", &pool("fork")),
        ("all/forkserver.py", &pool("forkserver")),
        ("all/site_user.py", "import installed\ninstalled.solve()"),
        ("all/spawn.py", &pool("spawn")),
        ("installed.py", "def solve(): print('ANSWER')"),
        ("own/first-line.py", "#!TOP/venv/bin/python\nimport installed\ninstalled.solve()"),
    ]);
    let install =
        "PYTHONUSERBASE=$PWD/user; export PYTHONUSERBASE; site=$(python3 -m site --user-site)
        mkdir -p $site && cp installed.py $site && python3 -m venv --without-pip venv &&
        cp installed.py venv/lib/python*/site-packages";
    assert_eq!(shell(&class.0, install).status, 0);
    let top = class.0.path().display();
    assert_pass(&class, "all", 4, &[("PYTHONUSERBASE", &format!("{top}/user"))]);
    let path = format!("{top}/venv/bin:{}", std::env::var("PATH").unwrap());
    assert_pass(&class, "all/site_user.py", 1, &[("PATH", &path)]);
    assert_pass(&class, "own", 1, &[]);
}

#[test]
#[ignore = "needs Node.js and a JDK"]
fn node_and_java_have_their_files() {
    let java = "class Main { public static void main(String[] a) throws Exception {
        java.io.File.createTempFile(\"abc\", null); System.out.println(\"ANSWER\"); } }";
    let class = class(&[
        ("all/a.js", "require('fs').readFileSync('/dev/stdin')\nconsole.log('ANSWER')"),
        ("all/b/lib/h.js", "export const text = 'ANSWER'"),
        ("all/b/package.json", r#"{"type": "module"}"#),
        ("all/b/src/main.js", "import { text } from '../lib/h.js'\nconsole.log(text)"),
        ("all/c.java", java),
    ]);
    assert_pass(&class, "all", 3, &[]);
}

/// Runs a script with a temporary folder that is mounted with these options.
fn with_temporary_folder(class: &Class, options: &str, script: &str) -> Ran {
    let mount = format!("mkdir -p small && mount -t tmpfs -o {options} none small");
    class.write("script", format!("{mount} && export TMPDIR=$PWD/small && {script}"));
    shell(&class.0, "unshare -rm sh -c '. ./script' \"$0\"")
}

#[test]
#[ignore = "needs the right to mount a folder in a namespace"]
fn a_full_or_noexec_temporary_folder_is_named_and_blames_nobody() {
    let many = RIGHT.replace("puts", "for (int i = 0; i < 100000; i++) puts");
    let class = class(&[
        ("a.c", RIGHT),
        ("large.c", &format!("char table[8 << 20] = {{1}};\n{RIGHT}")),
        ("many.c", &many),
        ("reopens.c", &many.replace("for", "freopen(\"/dev/stdout\", \"w\", stdout); for")),
    ]);
    class.write("many.in", "1 1 4\nS..E\n\n".repeat(100_000) + "0 0 0\n");
    for (options, arguments) in [
        ("noexec", "tests a.c"),
        ("size=4m", "tests large.c"),
        ("size=2500k", "many.in many.c"),
        ("size=2500k", "many.in reopens.c"),
    ] {
        let ran = with_temporary_folder(&class, options, &format!("\"$0\" judge {arguments}"));
        assert!(ran.status == 2 && ran.stderr.contains("/small"), "{arguments}: {ran:?}");
    }

    // The disk is full while the solver prints, and no longer when it ends.
    class.write("crowded", "cat /dev/zero > small/other 2>&-; ./many; rm small/other");
    let script = "cc many.c -o many && \"$0\" judge many.in -- sh crowded";
    let ran = with_temporary_folder(&class, "size=16m", script);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn a_hangup_stops_a_run_unless_it_is_ignored() {
    let waits = "echo > started; while [ ! -e go ]; do sleep 0.01; done; echo 'ANSWER'";
    let class = class(&[("waits", waits)]);
    let hang_up = |start: &str, then: &str| {
        let script = format!(
            "rm -f started go; {start} \"$0\" stress --json --replay saved --timeout 200s -- sh waits &
             while [ ! -e started ]; do sleep 0.01; done; kill -HUP $!; {then} wait $!"
        );
        shell(&class.0, &script)
    };
    let stopped = hang_up("env --default-signal=HUP", "");
    let report: Value = serde_json::from_str(&stopped.stdout).expect(&stopped.stderr);
    assert_eq!((stopped.status, &report["interrupted"]), (129, &true.into()), "{stopped:?}");
    assert_eq!(hang_up("nohup", "sleep 0.1; echo > go;").status, 0);
}

#[test]
#[ignore = "needs Landlock of Linux 6.12"]
fn a_benchmark_names_the_sandbox_after_a_refusal() {
    let class = class(&[
        ("notes", ""),
        ("class/a.c", &right_if(r#"fopen("TOP/notes", "r") || (perror("notes"), 0)"#)),
    ]);
    let ran = shell(&class.0, "$0 bench tests --solvers-only --solver class");
    assert!(ran.status == 1 && ran.stdout.contains("--no-sandbox"), "{ran:?}");
}
