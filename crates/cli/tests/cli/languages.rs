//! Each language with its real toolchain: a solver of two files, one that does not build, and one
//! that crashes.
#![cfg(unix)]

use crate::builds::{Class, kept};
use crate::common::shell;

/// `broken` has an error on its second line, and `crashing` fails on its second.
fn check(extension: &str, [main, helper]: [&str; 2], broken: &str, crashing: &str) {
    let names = ["all/a b/Sol-1", "all/a b/helper", "all/broken", "crashing"];
    let names = names.map(|name| format!("{name}.{extension}"));
    let texts = [main, helper, broken, crashing];
    let class = Class::new(&names.iter().map(String::as_str).zip(texts).collect::<Vec<_>>());
    let (rows, ran) = class.rows();
    let expected = [format!("a b/Sol-1.{extension} AC"), format!("broken.{extension} CE")];
    assert_eq!(rows, expected, "{ran:?}");
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let errors = report["solvers"][1]["compile_errors"].as_str().unwrap();
    let places = [":2", "(2,", "\", line 2"].map(|line| format!("broken.{extension}{line}"));
    assert!(places.iter().any(|place| errors.contains(place)), "{errors}");

    let line = class.faulty_line(&names[3]);
    let found = (line["file"].as_str(), line["text"].as_str());
    assert_eq!(found, (Some(&*names[3]), crashing.lines().nth(1)), "{line:#}");
}

#[test]
fn rust() {
    check(
        "rs",
        ["mod helper; fn main() { helper::solve() }", "pub fn solve() { println!(\"ANSWER\") }"],
        "fn main() {\ntypo }",
        "fn main() {\nlet _ = &std::env::args().collect::<Vec<_>>()[5]; }",
    );
}

#[test]
#[ignore = "needs a C++ compiler with sanitizers"]
fn cpp() {
    check(
        "cpp",
        [
            "void solve(); int main() { solve(); }",
            "#include <cstdio>\nvoid solve() { puts(\"ANSWER\"); }",
        ],
        "int main() {\ntypo; }",
        "#include <vector>\nint main() { return std::vector<int>().at(5); }",
    );
}

#[test]
#[ignore = "needs a C++ compiler"]
fn old_cpp_is_built_and_new_cpp_shows_only_its_real_error() {
    let class = Class::new(&[]);
    assert_eq!(class.replay(&[&kept("habits/old-includes.cpp")], &[]).status, 0);
    let report = class.replay(&[&kept("habits/cpp20-typo.cpp")], &[]).stdout;
    let errors: Vec<_> = report.lines().filter(|line| line.contains("error:")).collect();
    assert!(matches!(errors[..], [only] if only.contains("cpp20-typo.cpp:10:")), "{report}");
}

#[test]
#[ignore = "needs Go"]
fn go() {
    check(
        "go",
        [
            "package main\nfunc main() { solve() }",
            "package main\nimport \"fmt\"\nfunc solve() { fmt.Println(\"ANSWER\") }",
        ],
        "package main\nfunc main() { typo() }",
        "package main\nfunc main() { var a []int; a[5] = 1 }",
    );
}

#[test]
#[ignore = "needs Swift"]
fn swift() {
    check(
        "swift",
        ["solve()", "func solve() { print(\"ANSWER\") }"],
        "print(1)\ntypo()",
        "let a = CommandLine.arguments\nprint(a[5])",
    );
}

#[test]
#[ignore = "needs Free Pascal"]
fn pascal() {
    check(
        "pas",
        [
            "uses Helper; begin solve end.",
            "unit helper; interface procedure solve;\n\
             implementation procedure solve; begin writeln('ANSWER') end; end.",
        ],
        "begin\ntypo end.",
        "var n: longint; begin n := paramcount;\nwriteln(5 div n) end.",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    check(
        "java",
        [
            "public class Main { public static void main(String[] a) { Search.solve(); } }",
            "public class Search { static void solve() { System.out.println(\"ANSWER\"); } }",
        ],
        "class Main { public static void main(String[] a) {\ntypo(); } }",
        "class Main { public static void main(String[] a) {\nnew java.util.ArrayDeque<>().pop(); } }",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java_starts_the_class_that_a_judge_would() {
    let main = "public static void main(String[] a)";
    let class = Class::new(&[
        ("all/Main.java", &format!("class Main {{ {main} {{ Search.solve(); }} }}")),
        (
            "all/Search.java",
            &format!(
                "class Search {{ {main} {{}} static void solve() {{ System.out.println(\"ANSWER\"); }} }}"
            ),
        ),
    ]);
    assert_eq!(class.rows().0, ["Main.java AC", "Search.java WA"]);
    assert_eq!(class.replay(&[&kept("habits/inherited-main.java")], &[]).status, 0);
}

#[test]
#[ignore = "needs a JDK"]
fn java_finds_its_packages_and_borrows_no_main() {
    let main = "public static void main(String[] a)";
    let print = "System.out.println(\"ANSWER\");";
    let uses = format!("package app; import util.*; class Main {{ {main} {{ Search.f(); }} }}");
    let search = "package util; public class Search { public static void f() { Out.f(); } }";
    let out = format!("package util; class Out {{ static void f() {{ {print} }} }}");
    let (rows, ran) = Class::new(&[
        ("all/Base.java", &format!("public class Base {{ {main} {{ {print} }} }}")),
        ("all/Heir.java", "public class Heir extends Base {}"),
        ("all/ann/src/app/Main.java", &uses),
        ("all/ann/src/util/Out.java", &out),
        ("all/ann/src/util/Search.java", search),
    ])
    .rows();
    assert_eq!(rows, ["Base.java AC", "Heir.java CE", "ann/src/app/Main.java AC"], "{ran:?}");
}

#[test]
#[ignore = "needs a JDK"]
fn java_links_a_class_with_a_main_to_any_class_that_uses_it() {
    let main = "public static void main(String[] a)";
    let print = "static void f() { System.out.println(\"ANSWER\"); }";
    let class = Class::new(&[
        ("Main.java", &format!("class Main {{ {main} {{ Search.f(); }} }}")),
        ("Search.java", "import util.*; class Search { static void f() { Out.f(); } }"),
        (
            "util/Out.java",
            &format!("package util; public class Out {{ {main} {{}} public {print} }}"),
        ),
    ]);
    assert_eq!(class.verdict(&["Main.java"]), "AC");
}

#[test]
#[ignore = "needs a JDK"]
fn java_has_a_heap_that_fits_the_memory_limit() {
    let garbage = "int[][] ring = new int[2000][];
        for (int i = 0; i < 50000; i++) ring[i % 2000] = new int[15000];";
    let thread = "new Thread(() -> kept = new long[2000000000]).start(); if (a != null) return;";
    for (body, verdict) in [
        ("kept = new byte[160 << 20];", "AC"),
        (garbage, "AC"),
        ("kept = new long[2000000000];", "MLE"),
        (thread, "MLE"),
    ] {
        let text = format!(
            "class Main {{ static Object kept; public static void main(String[] a) {{ {body}
             System.out.println(\"ANSWER\"); }} }}"
        );
        let class = Class::new(&[("a.java", &text)]);
        assert_eq!(class.verdict(&["--memory", "256M", "a.java"]), verdict, "{body}");
    }
}

#[test]
#[ignore = "needs Kotlin"]
fn kotlin() {
    check(
        "kt",
        ["fun main() { solve() }", "fun solve() { println(\"ANSWER\") }"],
        "fun main() {\ntypo() }",
        "fun main() {\nprintln(listOf(1, 2)[5]) }",
    );
}

#[test]
#[ignore = "needs .NET or Mono"]
fn c_sharp() {
    check(
        "cs",
        [
            "class P { static void Main() { S.Solve(); } }",
            "class S { public static void Solve() { System.Console.WriteLine(\"ANSWER\"); } }",
        ],
        "class P { static void Main() {\nTypo(); } }",
        "class P { static void Main(string[] a) {\nSystem.Console.WriteLine(a[5]); } }",
    );
}

#[test]
#[ignore = "needs .NET or Mono"]
fn modern_c_sharp_passes_or_is_not_tested() {
    let main = |body| format!("class P {{ static void Main() {{ {body} }} }}");
    let print = "System.Console.WriteLine(\"ANSWER\");";
    for text in [
        format!("using System;\n{print}"),
        format!("namespace N;\n{}", main(print.into())),
        main("Console.WriteLine(\"ANSWER\");".into()),
        main(format!("object o = new(); {print}")),
        main(format!("var n = 1 switch {{ _ => 2 }}; {print}")),
        main(format!("new System.Collections.Generic.PriorityQueue<int, int>(); {print}")),
    ] {
        let ran = Class::new(&[("a.cs", &text)]).replay(&["a.cs"], &[]);
        let names_dotnet = ran.status == 2 && ran.stderr.contains("`dotnet`");
        assert!(ran.status == 0 || names_dotnet, "{text}: {ran:?}");
    }
    let class = Class::new(&[("a.cs", &main(format!("int n = 1 {print}")))]);
    assert_eq!(class.verdict(&["a.cs"]), "CE");
}

#[test]
#[ignore = "needs Python 3"]
fn python() {
    check(
        "py",
        ["from helper import solve\nsolve()", "def solve():\n    print('ANSWER')"],
        "print(1)\nprint(,)",
        "import queue\nqueue.Queue().get_nowait()",
    );
}

#[test]
#[ignore = "needs Python 3"]
fn python_files_are_taken_as_people_save_them() {
    let class = Class::new(&[
        ("all/a.py3", "#!/no/such/python\r\nimport queue\r\nqueue.Queue()\r\nprint('ANSWER')\r\n"),
        ("all/heapq.py", "print('ANSWER')"),
        ("all/queue.py", "#!/usr/bin/env -S python3 -O\nassert False\nprint('ANSWER')"),
    ]);
    class.write("all/z.py", b"# coding: gbk \xc4\xe3!\nprint('Escaped in 3 minute(s).')");
    let (rows, ran) = class.rows();
    assert_eq!(rows, ["a.py3 AC", "heapq.py AC", "queue.py AC", "z.py AC"], "{ran:?}");
}

#[test]
#[ignore = "needs Python 3"]
fn a_python_solver_has_the_files_around_it() {
    let solve = "def solve(): print('ANSWER')";
    let extends_path = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/x')";
    let future = "'Doc.'\nfrom __future__ import division\nimport sys";
    let (rows, ran) = Class::new(&[
        ("all/a/main.py", &format!("{extends_path}\nimport h\nh.solve()")),
        ("all/a/x/h.py", solve),
        ("all/b/h.py", solve),
        ("all/b/main.py", "import importlib\nimportlib.import_module('h').solve()"),
        ("all/c/main.py", &format!("{future}\nprint(open(sys.path[0] + '/w').read())")),
        ("all/c/w", "ANSWER"),
        ("all/d/main.py", "from pkg import h, moves\nh.solve()"),
        ("all/d/pkg/moves.py", "MOVES = []\nfor step in -1, 1: MOVES.append(step)"),
        ("all/d/pkg/h.py", &format!("import sys\nsys.setrecursionlimit(9999)\n{solve}")),
        ("all/d/test_main.py", "import unittest\nunittest.main()"),
        ("all/e/main.py", "import queue\nqueue.solve()"),
        ("all/e/queue.py", solve),
    ])
    .rows();
    assert_eq!(rows, ["a", "b", "c", "d", "e"].map(|it| format!("{it}/main.py AC")), "{ran:?}");
}

#[test]
#[ignore = "needs Python 3"]
fn python_keeps_its_own_queue_beside_tests_but_takes_no_solver_for_it() {
    let class = Class::new(&[
        ("own/main.py", "import queue, search\nqueue.solve()"),
        ("own/queue.py", "def solve(): print('ANSWER')"),
        ("own/search.py", "if __name__ == '__main__': print(0)"),
        ("own/test_main.py", "import unittest\nunittest.main()"),
        ("two/main.py", "import queue\nqueue.Queue()\nprint('ANSWER')"),
        ("two/queue.py", "print(0)"),
    ]);
    assert_eq!(["own/main.py", "two/main.py"].map(|it| class.verdict(&[it])), ["AC", "AC"]);
}

#[test]
#[ignore = "needs Python 3"]
fn an_imported_solver_keeps_its_row_and_no_neighbour_replaces_a_standard_module() {
    let (rows, ran) = Class::new(&[
        ("all/a.py", "import b, heapq, queue\nqueue.Queue(heapq.heapify([]) or 0)"),
        ("all/b.py", "print('ANSWER')"),
        ("all/c.py", "def main(): print('ANSWER')"),
        ("all/heapq.py", "print(,)"),
        ("all/queue.py", "def other(): pass"),
    ])
    .rows();
    assert_eq!(rows, ["a.py AC", "b.py AC", "c.py WA", "heapq.py CE"], "{ran:?}");
    assert!(ran.stdout.contains("no entry point"), "{ran:?}");
}

#[test]
#[ignore = "needs Python 3"]
fn python_of_the_older_kind_passes_or_is_not_tested() {
    for text in [
        "print 'ANSWER'",
        "try: pass\nexcept IOError, e: pass\nprint('ANSWER')",
        "raw_input()\nprint('ANSWER')",
        "#!/usr/bin/env python\nfor i in xrange(1): print('ANSWER')",
    ] {
        let ran = Class::new(&[("a.py", text)]).replay(&["a.py"], &[]);
        let names_it = ran.status == 2 && ran.stderr.contains("Python 2");
        assert!(ran.status == 0 || names_it, "{text}: {ran:?}");
    }
    for (text, verdict) in [
        ("#!/usr/bin/env python3\nprint 'ANSWER'", "CE"),
        ("'''\nprint it\n''' # `a`\nprint(,)", "CE"),
        ("xrange = range\nfor i in xrange(1): print('ANSWER')", "AC"),
    ] {
        assert_eq!(Class::new(&[("a.py", text)]).verdict(&["a.py"]), verdict, "{text}");
    }
}

#[test]
#[ignore = "needs Python 2"]
fn python_2_is_chosen_by_the_first_line() {
    let ran = Class::new(&[]).replay(&[&kept("habits/python2.py")], &[]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
#[ignore = "needs Node.js"]
fn javascript() {
    let deep = "const f = n => n && 1 + f(n - 1); f(100000);";
    check(
        "js",
        [
            "require('./helper').solve()",
            &format!("{deep} exports.solve = () => console.log('ANSWER')"),
        ],
        "f(1)\nf(,)",
        "const a = []\nconsole.log(a[5][0])",
    );
}

#[test]
#[ignore = "needs Node.js, Free Pascal, and file names that are not UTF-8"]
fn no_encoding_parts_a_source_from_its_files() {
    let reads = "console.log(require('fs').readFileSync(__dirname + '/w', 'utf8'))";
    let class = Class::new(&[
        ("all/a/w", "ANSWER"),
        ("all/b/w", "ANSWER"),
        ("all/c/w.inc", "const w = 'ANSWER';"),
        ("prints", "console.log('ANSWER')"),
    ]);
    class.write("all/a/sol.js", format!("\u{feff}{reads}"));
    class.write("all/b/sol.js", [b"// caf\xe9\n", reads.as_bytes()].concat());
    class.write("all/c/sol.pas", b"{ caf\xe9 } {$I w.inc} begin writeln(w) end.");
    assert_eq!(shell(&class.0, r#"mv prints "all/$(printf 'd\351.js')""#).status, 0);
    let (rows, ran) = class.rows();
    assert_eq!((ran.status, rows.len()), (0, 4), "{rows:?}");
}

#[test]
#[ignore = "needs Node.js"]
fn node_has_the_stack_and_the_heap_that_it_really_gets() {
    let class = Class::new(&[
        ("deep.js", "const f = () => 1 + f()\ntry { f() } catch { console.log('ANSWER') }"),
        ("hog.js", "const all = []\nfor (;;) all.push(new Array(1e4).fill(1))"),
    ]);
    let ran = shell(&class.0, "ulimit -s 4096; \"$0\" stress --replay saved --timeout 60s deep.js");
    assert_eq!(ran.status, 0, "{ran:?}");
    assert_eq!(class.verdict(&["--memory", "200M", "hog.js"]), "MLE");
    assert_eq!(class.verdict(&["--", "node", "--max-old-space-size=32", "hog.js"]), "MLE");
}

#[test]
#[ignore = "needs a JDK, Node.js and Python 3"]
fn a_class_as_it_hands_in_its_work() {
    let ran = Class::new(&[]).replay(&[&kept("class")], &[]);
    let count = |verdict| ran.stdout.lines().filter(|line| line.ends_with(verdict)).count();
    assert_eq!((ran.status, count(" AC"), count(" not tested")), (2, 4, 2), "{ran:?}");
}
