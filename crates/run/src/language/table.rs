//! The row of each language. A row gives what differs from the one that it ends with.

use super::{Language, OtherVersion, Placement, Toolchain};

pub(crate) const LANGUAGES: [&Language; 11] =
    [&C, &CPP, &RUST, &GO, &SWIFT, &PASCAL, &JAVA, &KOTLIN, &C_SHARP, &PYTHON, &JAVASCRIPT];

const USUAL: Toolchain = Toolchain {
    compilers: "",
    variables: None,
    is_interpreter: false,
    files: &[],
    compile: "",
    works_in_build_folder: false,
    attempts: "",
    other_version: None,
    has_sanitizers: false,
    run: "{executable}",
    looks_up: &[],
    environment: &[],
    backtrace: None,
};

const fn newer(needs: &'static str, in_errors: &'static str) -> Option<OtherVersion> {
    Some(OtherVersion { needs, in_errors, in_code: None, toolchain: None })
}

const C: Language = Language {
    name: "C",
    extensions: "c",
    comment: r"//.*|/\*(?s:.*?)(?:\*/|\z)",
    literal: r#""(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\(?s:.))*'"#,
    // Not one that is switched off, as a helper's own test is, nor a method or a declaration.
    entry_point: concat!(
        r"(?<not>#\s*if(?:def|\s+defined|\s+0)(?:[^#]|#\s*include)*|::main\b|\bmain\s*\([^()]*\)\s*;)",
        r"|\bmain\s*\(",
    ),
    is_entry_point_plain: false,
    import: Some(r#"(?m)^[ \t]*#[ \t]*include[ \t]*"(?<path>[^"\n]+)""#),
    // In the words of GNU's linker, LLVM's and Apple's.
    missing_name: Some(r#"undefined (?:reference to .|symbol: )([^('\n]+)|"_?([^("]+).*", refer"#),
    placement: Placement::InPlace,
    toolchains: &[Toolchain {
        compilers: "cc gcc clang",
        variables: Some(("CC", "CFLAGS")),
        files: &[("tmpfile.c", include_str!("tmpfile.c"))],
        compile: "{compiler} -O2 -DONLINE_JUDGE -iquote{folder} -iquote{folder}/include \
            -iquote{folder}/../include -x{language} {sources} {tmpfile} -xnone -o {executable} \
            {flags} {system} -lm",
        // C99 is the last to declare `gets`. Since GCC 14 and clang 16, old habits are errors.
        attempts: "-std=gnu17, -std=gnu2x, -std=gnu99, -std=gnu89, -std=gnu99 -fpermissive, \
            -std=gnu99 -Wno-implicit -Wno-int-conversion",
        has_sanitizers: true,
        ..USUAL
    }],
    empty_program: "int main(void) { return 0; }\n",
    is_innermost_last: false,
    // On macOS a frame has only the name of its file.
    frame: concat!(
        r"(?m)(?:^ *#\d+ 0x[0-9a-f]+ in .*? |^)(?<file>(?:/|[A-Za-z]:[/\\]).*?|[^\s/:]+)",
        r":(?<line>\d+)(?::(?<column>\d+))?(?:: runtime error|\r?$)",
    ),
    cause: r"(?:: runtime error|ERROR: \w+Sanitizer): (.*)",
};

const CPP: Language = Language {
    name: "C++",
    extensions: "cpp cc cxx c++ C",
    toolchains: &[Toolchain {
        compilers: "c++ g++ clang++",
        variables: Some(("CXX", "CXXFLAGS")),
        attempts: "-std=gnu++17, -std=gnu++2b, -std=gnu++11, -std=gnu++98, \
            -std=gnu++17 {headers}, -std=gnu++11 {headers}, -std=gnu++98 {headers}",
        other_version: newer("a newer C++ compiler", r"fatal error: '?(?:format|print)[':]"),
        ..C.toolchains[0]
    }],
    empty_program: "int main() {}\n",
    ..C
};

/// The headers of old libraries included these, so solutions did without.
pub(crate) const OLD_HEADERS: &str = "-include stdio.h -include stdlib.h -include string.h \
    -include limits.h -include stdint.h -include algorithm -include limits";

const RUST: Language = Language {
    name: "Rust",
    extensions: "rs",
    entry_point: r"\bfn\s+main\b",
    import: Some(r"\bmod\s+(?<names>\w+)\s*;"),
    missing_name: None,
    placement: Placement::InPlaceIfUtf8,
    toolchains: &[Toolchain {
        compilers: "rustc",
        compile: "{compiler} -O -Cdebuginfo=1 --cfg=ONLINE_JUDGE --crate-name=solver \
            --crate-type=bin --cap-lints=allow {flags} -o {executable} {main}",
        attempts: "--edition=2021, --edition=2024, --edition=2015",
        environment: &[("RUST_BACKTRACE", "0")],
        backtrace: Some(("RUST_BACKTRACE", "1")),
        ..USUAL
    }],
    empty_program: "fn main() {}\n",
    frame: r"(?m)(?:panicked|^ +) at (?<file>.+?):(?<line>\d+):\d+",
    cause: r"panicked at .*\n(.*)",
    ..C
};

/// Go grows its stacks by itself, up to 1 GB.
const GO: Language = Language {
    name: "Go",
    extensions: "go",
    comment: JAVASCRIPT.comment,
    entry_point: r"\bfunc\s+main\s*\(",
    missing_name: Some(r"(?:undefined:|has no field or method) (\w+)"),
    // Go reads meaning into names such as `a_test.go`, and into a `go.mod` nearby.
    placement: Placement::CopiedAs("main.go"),
    toolchains: &[Toolchain {
        compilers: "go",
        compile: "{compiler} build -buildmode=exe -tags=ONLINE_JUDGE {flags} \
            -o {executable} {sources}",
        works_in_build_folder: true,
        other_version: newer(
            "a newer Go",
            r"undefined: (?:min|max|clear)\b|package (?:slices|maps|cmp) is not|over .*int\b",
        ),
        ..USUAL
    }],
    empty_program: "package main\nfunc main() {}\n",
    frame: r"(?m)^\t(?<file>.+\.go):(?<line>\d+)",
    cause: r"(?m)^(?:panic: (?:runtime error: )?|fatal error: )(.*)",
    ..JAVA
};

const SWIFT: Language = Language {
    name: "Swift",
    extensions: "swift",
    comment: JAVA.comment,
    entry_point: r"(?m)@main\b|^(?:(?:while|for|repeat|if|guard|do)\b|[\w.]+\()",
    import: None,
    missing_name: Some(r"(?:cannot find(?: type)?|has no member) '(\w+)'"),
    // Of several files, only this one may have statements outside a function.
    placement: Placement::CopiedAs("main.swift"),
    toolchains: &[Toolchain {
        compilers: "swiftc",
        compile: "{compiler} -O -g -DONLINE_JUDGE -module-name Solver {flags} \
            -o {executable} {sources}",
        attempts: ", -parse-as-library",
        environment: &[("SWIFT_BACKTRACE", "enable=no")],
        backtrace: Some(("SWIFT_BACKTRACE", "enable=yes,interactive=no,color=no")),
        ..USUAL
    }],
    empty_program: "",
    frame: r"(?m)^\d+ .*? at (?<file>.+?\.swift):(?<line>\d+)",
    // The first of these says the most, so it takes the rest of the text with it.
    cause: r"(?:runtime failure|Fatal error|Program crashed): (.*?)(?: at 0x.*| \*+)?\n(?s:.*)",
    ..C
};

const PASCAL: Language = Language {
    name: "Pascal",
    extensions: "pas pp dpr lpr",
    comment: r"//.*|\{[^}]*\}?|\(\*(?s:.*?)(?:\*\)|\z)",
    literal: r"'.*?'",
    entry_point: r"(?i)\A\s*(?:program|uses|label|const|type|var|procedure|function|begin)\b",
    import: Some(r"(?i)\buses\s(?<names>[^;]+);"),
    missing_name: None,
    toolchains: &[Toolchain {
        compilers: "fpc",
        compile: "{compiler} -O2 -gl -l- -v0 -dONLINE_JUDGE {flags} \
            -Fi{folder} -FU{build} -o{executable} {main}",
        attempts: ", -Mobjfpc, -Mdelphi",
        ..USUAL
    }],
    empty_program: "begin end.\n",
    frame: r"(?m)line (?<line>\d+) of (?<file>.+?)\r?$",
    cause: r"(?m)^(Runtime error \d+|E\w+: .*)",
    ..C
};

/// The JVM fills its first heap before it collects garbage, so that must be well in the limit. An
/// array must fit in the old generation, which usually gets only two thirds of the heap. The JVM
/// takes no notice of `TMPDIR`.
macro_rules! java {
    ($start:literal) => {
        concat!(
            "java -Xss{stack}k -Xms{first_heap}m -Xmx{heap}m -XX:NewRatio=7 -XX:+UseSerialGC ",
            "-XX:-UsePerfData -Djava.io.tmpdir=. -DONLINE_JUDGE=true ",
            $start
        )
    };
}

const JAVA: Language = Language {
    name: "Java",
    extensions: "java",
    comment: r#"//.*|/\*(?s:.*?)(?:\*/|\z)|"""(?s:.*?)(?:"""|\z)"#,
    entry_point: r"\bvoid\s+main\s*\(",
    is_entry_point_plain: true,
    import: None,
    missing_name: Some(r"symbol: +\w+ (\w+)|package ([\w.]+) does not exist"),
    placement: Placement::CopiedAsClasses,
    toolchains: &[Toolchain {
        compilers: "javac",
        compile: "{compiler} -encoding UTF-8 -nowarn {flags} -cp {build} -d {build} {sources}",
        other_version: newer("a newer JDK", r"a preview feature|record expected\s+void main"),
        run: java!("-Djava.class.path={build} {class}"),
        ..USUAL
    }],
    empty_program: "class Main { public static void main(String[] args) {} }\n",
    // A frame of the library has its module and a slash in front.
    frame: r"(?m)^\tat [^/(\n]+\((?<file>[^:\n]+):(?<line>\d+)\)",
    cause: r#"(?m)^(?:Exception in thread ".*?"|Caused by:) (?:[a-z]\w*\.)*(.*)"#,
    ..C
};

const KOTLIN: Language = Language {
    name: "Kotlin",
    extensions: "kt",
    entry_point: r"\bfun\s+main\s*\(",
    missing_name: Some(r"(?i)unresolved reference:? '?(\w+)"),
    placement: Placement::Copied,
    toolchains: &[Toolchain {
        compilers: "kotlinc",
        compile: "{compiler} -nowarn -include-runtime {flags} -d {build}/solver.jar {sources}",
        other_version: newer(
            "a newer Kotlin",
            r"reference: (?:readln\w*|ArrayDeque|sumOf|code|m(?:in|ax)OrNull)\b",
        ),
        run: java!("-jar {build}/solver.jar"),
        ..USUAL
    }],
    empty_program: "fun main() {}\n",
    ..JAVA
};

/// With no source of packages, a build never waits for the network.
const NUGET_CONFIG: &str =
    "<configuration><packageSources><clear/></packageSources></configuration>\n";

/// Mono's compiler stopped at C# 7, and cannot tell newer code from a mistake.
const NEWER_C_SHARP: OtherVersion = OtherVersion {
    needs: "the .NET SDK's `dotnet`, as `mcs` knows only C# 7",
    // A type or a member that its library lacks, or that an implicit `using` would bring.
    in_errors: concat!(
        r"error CS(?:0117|0234|0246|1061|1501|1503|1644|8\d\d\d)|Internal compiler error",
        r"|name `(?:Console|Math|Array|Enumerable|Environment|Convert|File|String\w*|U?Int\d+)'",
    ),
    // Statements outside a class, and later syntax.
    in_code: Some(concat!(
        r"\A(?:\s*using [\w .=]+;)*\s*(?:(?:var|int|string|global)\b|[^{;]*[=(])",
        r"|namespace [\w.]+;|\bnew\s*\(|\bswitch\s*\{|\brecord\s+\w|\binit;|\?\?=|\[\^|\.\.",
        r"|\bis\s+(?:not\b|[{\[<>(])|\s(?:or|and)\s|\busing\s+\w+\s+\w+\s*=",
        r"|\bstring(?:\[\])?\?|[\w)\]]!\s*[.;,)\[]|[=(,]\s*\[",
    )),
    toolchain: None,
};

const C_SHARP: Language = Language {
    name: "C#",
    extensions: "cs",
    entry_point: r"(?m)\bstatic\b[\w\s<>]*\bMain\s*\(|^(?:while|for|foreach|var|Console)\b",
    is_entry_point_plain: false,
    missing_name: Some(r"(?:name|definition for) [`'](\w+)"),
    placement: Placement::Copied,
    toolchains: &[
        Toolchain {
            compilers: "dotnet",
            files: &[
                ("solver.csproj", include_str!("solver.csproj")),
                ("nuget.config", NUGET_CONFIG),
            ],
            compile: "{compiler} build --nologo --configuration=Release --verbosity=quiet \
                -clp:ErrorsOnly;NoSummary;ShowProjectFile=false -p:UseSharedCompilation=false \
                -nodeReuse:false --output=bin {flags}",
            works_in_build_folder: true,
            run: "{compiler} {build}/bin/solver.dll",
            environment: &[("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_EnableDiagnostics", "0")],
            ..USUAL
        },
        Toolchain {
            compilers: "mcs",
            compile: "{compiler} -optimize+ -debug -unsafe -warn:0 -codepage:utf8 \
                -define:ONLINE_JUDGE -r:System.Numerics {flags} -out:{build}/solver.exe {sources}",
            other_version: Some(NEWER_C_SHARP),
            run: "mono --debug {build}/solver.exe",
            ..USUAL
        },
    ],
    empty_program: "class Program { static void Main() {} }\n",
    frame: r"(?m)^ +at .*? in (?<file>.+?\.cs):(?:line )?(?<line>\d+)",
    cause: r"(?m)^Unhandled [Ee]xception[.:]\s+(?:\w+\.)*(.*)",
    ..JAVA
};

const PYTHON_2: Toolchain = Toolchain {
    compilers: "python2.7 python2",
    is_interpreter: true,
    files: &[("compile.py", include_str!("compile.py"))],
    compile: "{compiler} -B {build}/compile.py {build}/main.pyc {names}",
    run: "{printed} -B {build}/main.pyc",
    ..USUAL
};

const PYTHON: Language = Language {
    name: "Python",
    extensions: "py py3",
    comment: r##"#.*|'''(?s:.*?)(?:'''|\z)|"""(?s:.*?)(?:"""|\z)"##,
    // A script does more than define things, and prepare for that.
    entry_point: concat!(
        r"(?m)^(?:\w[^\n:]*; *)?(?:(?<not>sys\.(?:setrec|path)|threading\.stack|if TYPE_",
        r"|try:\s+(?:from|import) )|(?:if|for|while|try|with|print|raise|assert)\b|[\w.]+\()",
    ),
    import: Some(concat!(
        r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(?<from>[\w.]+)[ \t]+)?",
        r"import[ \t]+(?<names>\([^)]*\)|(?:\\\r?\n|[^;\n])+)",
    )),
    missing_name: None,
    placement: Placement::InPlaceIfUtf8,
    toolchains: &[Toolchain {
        // On Windows, `python3` is often only a link to the Microsoft Store.
        compilers: if cfg!(windows) { "py python python3" } else { "python3" },
        other_version: Some(OtherVersion {
            needs: "Python 2",
            in_errors: "(?m)^It is written in Python 2",
            in_code: None,
            toolchain: Some(&PYTHON_2),
        }),
        ..PYTHON_2
    }],
    empty_program: "",
    frame: r#"(?m)^  File "(?<file>.+)", line (?<line>\d+)"#,
    is_innermost_last: true,
    cause: r"(?m)^([A-Za-z_][\w.]*(?:: .*)?)\r?$",
    ..C
};

const JAVASCRIPT: Language = Language {
    name: "JavaScript",
    extensions: "js mjs cjs",
    comment: r"//.*|/\*(?s:.*?)(?:\*/|\z)|`[^`]*`?",
    entry_point: concat!(
        r"(?m)^;?(?:(?:if|for|while|try|throw|await|new)\b|[\w.]*(?:\s+\.\w+)?\()",
        r"|^\w[^\n{]*; *console\.",
    ),
    import: Some(r#"\b(?:require|import|from)[\s(]*["'](?<path>\.[^"'\n]*)["']"#),
    missing_name: None,
    toolchains: &[Toolchain {
        compilers: "node",
        is_interpreter: true,
        // A version manager's launcher would need its own files, and slow down every run.
        files: &[("locate.cjs", "console.log(process.execPath)")],
        compile: "{compiler} --require {build}/locate.cjs --check {main}",
        run: "{printed} --stack-size={granted_stack} --max-old-space-size={heap} {main}",
        looks_up: &["package.json", "node_modules"],
        ..USUAL
    }],
    empty_program: "",
    frame: r"(?m)^    at (?:.*? \()?(?:file://)?(?<file>.+?):(?<line>\d+):\d+\)?\r?$",
    cause: r"(?m)^(\w*Error\b.*)",
    ..C
};
