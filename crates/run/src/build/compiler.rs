//! Finds the compiler for a source, runs it, and reads what it says.

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use super::BuildFailure;
use crate::files::{name_of, shebang};
use crate::language::{Language, OLD_HEADERS, Toolchain};
use crate::process::{Ending, Execution, Limits, Program, RunError, Runner, Stdin};
use crate::source::{SourceFile, regex};

/// A source can keep a compiler busy for ever, as with `#include "/dev/zero"`.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: Some(4 << 30),
    output: 16 << 20,
    stack: None,
    expected_output: 0,
    counts_cpu_alone: false,
};

/// What a compiler made of a source, or its errors. The outer error is no fault of the source's.
pub(super) type Outcome<T> = Result<Result<T, CompileErrors>, BuildFailure>;

/// How much of the messages is kept.
const LINES: usize = 20;
const LINE_CHARACTERS: usize = 300;

#[derive(Clone, Debug)]
pub(super) struct Compiler {
    pub(super) toolchain: &'static Toolchain,
    pub(super) file: PathBuf,
    /// What its variable or a `#!` line puts after it.
    pub(super) arguments: Vec<String>,
    /// Those from a variable such as `CFLAGS`, and then those that were named with the source.
    pub(super) flags: Vec<String>,
    /// Whether a `#!` line asks for more than an interpreter in `PATH`. It could be any command,
    /// so a confined solver is confined in its build too.
    pub(super) is_untrusted: bool,
}

impl Compiler {
    /// The error says what is missing.
    pub(super) fn find(source: &SourceFile, user_flags: &[String]) -> Result<Self, String> {
        let Language { name, toolchains, .. } = source.language;
        let usual = &toolchains[0];
        let mut flags = usual.variables.map_or(Ok(vec![]), |(_, variable)| words_of(variable))?;
        flags.extend_from_slice(user_flags);
        let chosen = match (usual.variables, shebang(&source.path)) {
            (Some((variable, _)), _) => Self::from_variable(usual, variable)?,
            (_, Some(line)) if usual.is_interpreter => Self::from_shebang(usual, line)?,
            _ => None,
        };
        let installed = || toolchains.iter().find_map(|it| Self::installed(it).ok());
        let Some(compiler) = chosen.or_else(installed) else {
            let missing: Vec<_> =
                toolchains.iter().flat_map(|it| it.compilers.split(' ')).collect();
            return Err(format!("{name} needs `{}`, which is not in PATH", missing.join("` or `")));
        };
        Ok(Self { flags, ..compiler })
    }

    /// The toolchain's usual compiler.
    pub(super) fn installed(toolchain: &'static Toolchain) -> Result<Self, String> {
        let file = toolchain.compilers.split(' ').find_map(locate);
        let file = file.ok_or_else(|| format!("`{}` is not in PATH", usual_name(toolchain)))?;
        Ok(Self::new(toolchain, file, &[]))
    }

    fn new(toolchain: &'static Toolchain, file: PathBuf, arguments: &[String]) -> Self {
        Self { toolchain, file, arguments: arguments.into(), flags: vec![], is_untrusted: false }
    }

    fn from_variable(
        toolchain: &'static Toolchain,
        variable: &str,
    ) -> Result<Option<Self>, String> {
        // A path with spaces is often set without quotes.
        if let Some(file) = env::var_os(variable).and_then(locate) {
            return Ok(Some(Self::new(toolchain, file, &[])));
        }
        let [name, arguments @ ..] = &words_of(variable)?[..] else { return Ok(None) };
        let file =
            locate(name).ok_or(format!("`{name}`, which {variable} names, was not found"))?;
        Ok(Some(Self::new(toolchain, file, arguments)))
    }

    fn from_shebang(
        toolchain: &'static Toolchain,
        line: Vec<String>,
    ) -> Result<Option<Self>, String> {
        let (name, usual) = (name_of(line[0].as_ref()), usual_name(toolchain));
        // `python` and `python3.9` are content with `python3`, but `python2` and `pypy3` are not.
        let is_usual = usual.starts_with(&name) || name.starts_with(usual);
        let file = match interpreter(&line[0]) {
            Ok(file) if !(cfg!(windows) && is_usual) => file,
            Err(missing) if !is_usual => return Err(missing),
            _ if let Ok(installed) = Self::installed(toolchain) => installed.file,
            _ => return Ok(None),
        };
        let name = name_of(&file);
        let plain = regex(r"\A(?:python|pypy|node)[\d.]*(?: -[BEIOSsu]+)*\z");
        let is_plain = plain.is_match(format!("{name} {}", line[1..].join(" ")).trim_end());
        let is_in_path = which::which_all(name).is_ok_and(|mut all| all.any(|it| it == file));
        let is_untrusted = !is_plain || !is_in_path;
        Ok(Some(Self { is_untrusted, ..Self::new(toolchain, file, &line[1..]) }))
    }

    /// The sets of flags to try. A standard that the user chose is the only one.
    pub(super) fn attempts(&self) -> Vec<Vec<&'static str>> {
        let is_standard = |flag: &str| {
            let name = flag.trim_start_matches('-').split('=').next();
            flag.starts_with('-') && matches!(name, Some("std" | "ansi" | "edition"))
        };
        let has_standard = self.flags.iter().chain(&self.arguments).any(|flag| is_standard(flag));
        let mut attempts = Vec::new();
        for attempt in self.toolchain.attempts.split(',') {
            let words = attempt.split_whitespace().filter(|it| !(has_standard && is_standard(it)));
            let filled = words.map(|word| if word == "{headers}" { OLD_HEADERS } else { word });
            let flags: Vec<_> = filled.flat_map(str::split_whitespace).collect();
            if !attempts.contains(&flags) {
                attempts.push(flags);
            }
        }
        attempts
    }

    /// A program of the same toolchain. An older `java` from elsewhere could not load the classes.
    pub(super) fn sibling(&self, name: &str) -> Result<PathBuf, String> {
        let found = locate(self.file.with_file_name(name)).or_else(|| locate(name));
        found.ok_or_else(|| format!("`{name}` is not in PATH"))
    }
}

fn usual_name(toolchain: &Toolchain) -> &'static str {
    toolchain.compilers.rsplit(' ').next().unwrap_or_default()
}

/// The program that a `#!` line names. Its path may be that of another machine.
pub(super) fn interpreter(named: &str) -> Result<PathBuf, String> {
    let name = name_of(named.as_ref());
    let found = locate(named).or_else(|| locate(&name));
    found.ok_or_else(|| format!("its `#!` line needs `{name}`, which is not in PATH"))
}

/// The absolute path of a program, since solvers and some compilers work in other folders.
pub(super) fn locate(name: impl AsRef<std::ffi::OsStr>) -> Option<PathBuf> {
    path::absolute(which::which(name).ok()?).ok()
}

fn words_of(variable: &str) -> Result<Vec<String>, String> {
    let value = env::var_os(variable).unwrap_or_default();
    let words = value.to_str().and_then(Program::split);
    words.ok_or_else(|| format!("{variable} has an unclosed quote, or is not UTF-8"))
}

/// Runs a compiler on `files`, in the build folder `folder`. It gives what the compiler printed, or
/// its errors. It fails if the compiler did so for a reason that lies outside the source.
pub(super) fn run(
    call: Program,
    files: &[(&SourceFile, &Path)],
    folder: &Path,
    runner: &mut Runner,
) -> Outcome<String> {
    // A compiler that is killed must leave no files behind, and we read its errors in English.
    let call = call.env("TMPDIR", folder).env("TMP", folder).env("LANGUAGE", "C");
    let (stdin, stdout) = (folder.join("stdin"), folder.join("stdout"));
    fs::write(&stdin, "")?;
    let run = runner.run(&call, Stdin::File(&stdin), &stdout, &LIMITS)?;
    let printed = String::from_utf8_lossy(&fs::read(stdout)?).into_owned();
    if run.ending == Ending::Exited(0) {
        return Ok(Ok(printed));
    }

    let errors = CompileErrors::new(&run, printed, files, folder);
    // The compiler has deleted its files by now, so the disk may not look full.
    if errors.contain("(?i:no space left on device|quota exceeded)|Disk full|space on the disk") {
        return Err(RunError::temporary_folder("it is full").into());
    }
    match run.ending {
        Ending::Signalled(_) => {
            Err(BuildFailure::Error(format!("the compiler {}", run.describe_ending())))
        }
        // These are a script's statuses for a command that it cannot find or run.
        Ending::Exited(126 | 127) => Err(BuildFailure::Error(errors.excerpt())),
        _ => Ok(Err(errors)),
    }
}

/// What a compiler said of a source that it refused.
#[derive(Debug)]
pub(super) struct CompileErrors {
    /// All the messages.
    lines: Vec<String>,
    /// Those that state an error.
    errors: Vec<String>,
    /// If the compiler was stopped at a limit, other flags are not worth trying.
    pub(super) is_over_a_limit: bool,
}

impl CompileErrors {
    /// The messages get the user's names for the files.
    fn new(
        run: &Execution,
        printed: String,
        files: &[(&SourceFile, &Path)],
        folder: &Path,
    ) -> Self {
        // What an interpreter prints there is for us.
        let is_interpreter = files.iter().any(|(source, _)| source.language.is_interpreted());
        let mut messages = if is_interpreter { String::new() } else { printed };
        messages += &String::from_utf8_lossy(&run.stderr);
        for &(source, file) in files {
            let name = source.path.to_string_lossy();
            for path in [file, &source.absolute] {
                messages = messages.replace(&*path.to_string_lossy(), &name);
            }
            // A compiler that works in the build folder names its files from there.
            if let Ok(relative) = file.strip_prefix(folder) {
                let line_start = format!("\n{}:", relative.display());
                messages = messages.replace(&line_start, &format!("\n{name}:"));
            }
        }
        let mut lines: Vec<_> = messages.trim().lines().map(String::from).collect();
        let error = regex(r"(?i)\b(?:error(?:\[\w+\]| CS\d+)?|fatal):|undefined reference");
        let errors = lines.iter().filter(|line| error.is_match(line)).cloned().collect();
        let is_over_a_limit = run.status().is_none();
        if is_over_a_limit || lines.is_empty() {
            lines.truncate(LINES - 1);
            lines.push(format!("the compiler {}", run.describe_ending()));
        }
        Self { lines, errors, is_over_a_limit }
    }

    pub(super) fn contain(&self, pattern: &str) -> bool {
        regex(pattern).is_match(&self.lines.join("\n"))
    }

    /// Go's errors do not say that they are any.
    fn stated(&self) -> impl Iterator<Item = &String> {
        let lines = if self.errors.is_empty() { &self.lines } else { &self.errors };
        lines.iter().filter(|line| !line.starts_with('#'))
    }

    pub(super) fn first(&self) -> String {
        self.stated().next().map_or(String::new(), |line| clip(line))
    }

    /// Whether an error is in this file.
    pub(super) fn blames(&self, path: &Path) -> bool {
        let name = path.to_string_lossy();
        let is_in_file = |line: &String| line.trim_start_matches("  File \"").starts_with(&*name);
        self.stated().any(is_in_file)
    }

    /// The names that the compiler or the linker could not find.
    pub(super) fn missing_names(&self, language: &Language) -> Vec<String> {
        let Some(pattern) = language.missing_name.map(regex) else { return Vec::new() };
        let found = self.lines.iter().filter_map(|line| pattern.captures(line));
        found.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str().into())).collect()
    }

    /// Whether their standard suits the source better than that of `other`: a wrong standard adds
    /// false errors to the real ones. But an old one may also give up early, on a false one.
    pub(super) fn fit_better_than(&self, other: &Self, is_newest_standard: bool) -> bool {
        (1..other.errors.len()).contains(&self.errors.len())
            && (is_newest_standard || self.errors.iter().all(|line| other.errors.contains(line)))
    }

    /// The first of the messages.
    pub(super) fn excerpt(&self) -> String {
        // Warnings come before the first error, and must not crowd it out.
        let has_warnings = self.lines.iter().any(|line| line.contains("warning:"));
        let first = self.lines.iter().position(|line| self.errors.first() == Some(line));
        let kept = self.lines.iter().skip(first.filter(|_| has_warnings).unwrap_or(0)).take(LINES);
        kept.map(|line| clip(line)).collect::<Vec<_>>().join("\n")
    }
}

fn clip(line: &str) -> String {
    line.chars().take(LINE_CHARACTERS).collect()
}
