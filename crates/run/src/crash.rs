//! From the report of a crash to the line of the user's source where it happened.

use std::path::{Path, PathBuf};

use regex_lite::Captures;

use crate::files::absolute;
use crate::source::{SourceFile, regex};

/// The user's innermost line in a crash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrashSite {
    /// As the user named it.
    pub file: PathBuf,
    /// From 1.
    pub line: usize,
    /// That line without its indentation. Like `cause`, it may be long and hold any character.
    pub text: String,
    /// What went wrong, as in "index 30 is past the end of `g`", or else in the runtime's words.
    pub cause: String,
}

/// `files` are the solver's sources, the main one first, each with the file that was compiled.
pub(crate) fn locate(stderr: &str, files: &[(&SourceFile, &Path)]) -> Option<CrashSite> {
    let language = files.first()?.0.language;
    let number = |frame: &Captures, name| frame.name(name)?.as_str().parse::<usize>().ok();
    let pattern = regex(language.frame);
    let mut own_frames = pattern.captures_iter(stderr).filter_map(|frame| {
        let source = own_source(Path::new(&frame["file"]), files)?;
        let line = number(&frame, "line")?;
        let text = source.text.lines().nth(line.checked_sub(1)?)?;
        Some((frame.get(0)?.start(), source, line, text, number(&frame, "column")))
    });
    let (at, source, line, text, column) =
        if language.is_innermost_last { own_frames.last() } else { own_frames.next() }?;

    // The cause stands at the inner end of its frames.
    let pattern = regex(language.cause);
    let line_end = at + stderr[at..].find('\n').unwrap_or(stderr.len() - at);
    let causes =
        pattern.captures_iter(stderr).filter_map(|it| Some((it.get(0)?.start(), it.get(1)?)));
    let (before, after): (Vec<_>, Vec<_>) = causes.partition(|(start, _)| *start < line_end);
    let before = before.last().filter(|_| !language.is_innermost_last);
    let (start, cause) = before.or(after.first())?;
    let cause = cause.as_str().trim();
    let cause = if language.toolchains[0].has_sanitizers {
        // The column is that of the fault only in the report's own first line.
        let column = column.filter(|_| *start >= at);
        explain_sanitizer(cause, stderr, text, column)
    } else {
        cause.into()
    };
    Some(CrashSite { file: source.path.clone(), line, text: text.trim().into(), cause })
}

/// A frame has an absolute path, or else only the end of one. Where it has only a name, as on
/// macOS, the words before its last cannot be told from those of the function.
fn own_source<'a>(named: &Path, files: &[(&'a SourceFile, &Path)]) -> Option<&'a SourceFile> {
    let named = if named.is_absolute() { absolute(named) } else { named.into() };
    let last_word = format!(" {}", named.display());
    let is_it = |(source, file): &&(&SourceFile, &Path)| {
        file.ends_with(&named)
            || source.absolute == named
            || file.to_string_lossy().ends_with(&last_word)
    };
    files.iter().find(is_it).map(|(source, _)| *source)
}

/// A pattern for a sanitizer's report, and its sentence. The first that fits is taken. `$array` is the
/// variable that the report or the line names.
const SENTENCES: [(&str, &str); 20] = [
    // An `int` or a `long` of the bytes 0xFE or 0xAA, with which GCC and clang fill new variables.
    (
        r"\Aindex (?:-168430\d\d|-14316557\d\d|-723401728380766\d\d|-61489146912365172\d\d) ",
        "an index of $array comes from a variable that was never set",
    ),
    (r"\Aindex (-\d+) out of bounds", "index $1 is before the start of $array"),
    (r"\Aindex (\d+) out of bounds", "index $1 is past the end of $array"),
    (r"\A(?:\w+ (?:of|to|within)|reference binding to) null pointer", "a null pointer is used"),
    (r"\A\w+ \w+ address \w+ with insufficient space", "an access is outside $array"),
    (r"\Asigned integer overflow: (.*) cannot be represented in type '(.*?)'", "$1 overflows `$2`"),
    (r"\Aexecution reached the end of a value-returning", "the function ends without a `return`"),
    (
        r"\Aload of value \d+, which is not a valid value for type '_?[bB]ool'",
        "a `bool` that was never set is read",
    ),
    (r"\Astack-overflow", "the calls nest too deeply"),
    (
        r"\A(?:ABRT|ILL)(?s:.*)[Aa]ssertion '?!(?:this->)?empty\(\)",
        "an element is taken from an empty container",
    ),
    (
        r"\A(?:ABRT|ILL)(?s:.*)[Aa]ssertion '?_\w+ <=? (?:this->)?size\(\)",
        "an index is past the end of a container",
    ),
    (r"\AABRT(?s:.*)Assertion [`'](.*)' failed", "the assertion `$1` fails"),
    (r"\AABRT(?s:.*)instance of '(.*)'\s+what\(\): +(.*)", "`$1` is thrown and not caught: $2"),
    (r"\AABRT(?s:.*)instance of '(.*)'", "`$1` is thrown and not caught"),
    (r"\AABRT", "the program aborts"),
    (r"\A(?:\w+-)+(?:over|under)flow(?s:.*?)\nREAD of", "a read goes outside $array"),
    (r"\A(?:\w+-)+(?:over|under)flow(?s:.*?)\nWRITE of", "a write goes outside $array"),
    (
        r"\Aheap-use-after-free",
        "memory is used after it was freed, or after its container moved it",
    ),
    (r"\Astack-use-after", "a local variable is used after its end"),
    (r"\A(?:SEGV|BUS)", "an access is far outside any array, or through a bad pointer"),
];

/// `headline` is what follows the sanitizer's name, and `line` is the user's line.
fn explain_sanitizer(headline: &str, stderr: &str, line: &str, column: Option<usize>) -> String {
    let report = format!("{headline}\n{stderr}");
    let name = column.and_then(|column| indexed_at(line, column)).or_else(|| variable(stderr));
    let array = name.map_or("an array".into(), |name| format!("`{name}`"));
    let sentence = SENTENCES.iter().find_map(|(pattern, sentence)| {
        let mut filled = String::new();
        let sentence = sentence.replace("$array", &array.replace('$', "$$"));
        regex(pattern).captures(&report)?.expand(&sentence, &mut filled);
        Some(filled)
    });
    let without_addresses =
        || regex(r" on (?:unknown )?(?:address )?0x.*").replace(headline, "").into();
    sentence.unwrap_or_else(without_addresses)
}

/// The variable that a faulty access lies just outside of. The address sanitizer lists several,
/// and the one that it points at may be the neighbour.
fn variable(stderr: &str) -> Option<&str> {
    /// Further off, the access may have jumped from another variable.
    const NEAR: u64 = 8;
    let number = |found: &Captures, group: usize| found[group].parse::<u64>().ok();
    let global = regex(r"located (\d+) bytes [a-z ]+ global variable '(\w+)'");
    let globals = global.captures_iter(stderr).filter_map(|it| Some((number(&it, 1)?, it.get(2)?)));

    let offset = regex(r"at offset (\d+) in frame").captures(stderr).and_then(|it| number(&it, 1));
    let local = regex(r"\[(\d+), (\d+)\) '(\w+)'");
    let locals = local.captures_iter(stderr).filter_map(|it| {
        let distance = offset?.abs_diff(number(&it, 1)?).min(offset?.abs_diff(number(&it, 2)?));
        Some((distance, it.get(3)?))
    });
    let (distance, name) = globals.chain(locals).min_by_key(|(distance, _)| *distance)?;
    (distance <= NEAR).then_some(name.as_str())
}

/// The array that is indexed at a column. GCC points at the last bracket, and clang at the start.
fn indexed_at(line: &str, column: usize) -> Option<&str> {
    let (before, after) = line.split_at_checked(column.checked_sub(1)?)?;
    if !after.starts_with(']') {
        return Some(regex(r"\A((?:\w|\.|->)+)\s*\[").captures(after)?.get(1)?.as_str());
    }
    let mut depth = 1;
    let name_end = before.trim_end_matches(|character| {
        let is_inside = depth > 0 || character == ']' || character == ' ';
        depth += i32::from(character == ']') - i32::from(character == '[');
        is_inside
    });
    Some(regex(r"\w(?:\w|\.|->)*\z").find(name_end)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line and the cause of a crash of one source, whose path stands for `FILE` in `stderr`.
    fn site(name: &str, text: &str, stderr: &str) -> Option<(usize, String)> {
        let source = SourceFile::of_text(name, text);
        let stderr = stderr.replace("FILE", &source.absolute.to_string_lossy());
        locate(&stderr, &[(&source, &source.absolute)]).map(|site| (site.line, site.cause))
    }

    #[test]
    fn a_sanitizers_report_becomes_a_sentence_on_the_users_line() {
        let text = "int main() {\n  return 1 + s.g[1][d[0] + n] + h[2];\n}";
        let index = "runtime error: index 30 out of bounds for type 'int [30]'";
        let frames = "    #0 0x7f in __interceptor_memset ../../src/common.inc:799\n    \
            #1 0x55 in std::vector<int, A>::operator[](unsigned long) /usr/include/vector.h:1\n    \
            #2 0x55 in main FILE:2\n    #3 0x55 in start FILE:1\n";
        let address = "==1==ERROR: AddressSanitizer:";
        for (stderr, cause) in [
            (format!("FILE:2:29: {index}\n"), "index 30 is past the end of `s.g`"),
            (format!("FILE:2:14: {index}\n"), "index 30 is past the end of `s.g`"),
            (
                format!("/usr/include/a.h:2:14: {index}\n{frames}"),
                "index 30 is past the end of an array",
            ),
            (
                format!(
                    "{address} stack-buffer-overflow on address 0x1\nWRITE of size 30\n{frames}  \
                     located in stack of thread T0 at offset 64 in frame\n  [48, 64) 'h' (line 7)\n  \
                     [80, 104) 'w' (line 7) <== Memory access at offset 64 partially underflows\n"
                ),
                "a write goes outside `h`",
            ),
            (
                format!(
                    "a.h:1: Assertion '__n < this->size()' failed.\n{address} ABRT on 0x1\n{frames}"
                ),
                "an index is past the end of a container",
            ),
            (format!("{address} FPE on unknown address 0x1 (pc 0x2)\n{frames}"), "FPE"),
        ] {
            assert_eq!(site("a.cpp", text, &stderr), Some((2, cause.into())), "{stderr}");
        }
    }

    #[test]
    fn a_frame_may_have_only_the_name_of_its_file() {
        for name in ["a.cpp", "my first.cpp"] {
            let stderr = format!(
                "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n    \
                 #0 0x10 in __asan_memset+0x104 (libclang_rt.asan_osx_dynamic.dylib:arm64e+0x5)\n    \
                 #1 0x11 in std::__1::vector<int, A>::clear() vector:1\n    \
                 #2 0x12 in solve(int, char const*) {name}:2\n    #3 0x13 in main {name}:1\n"
            );
            assert_eq!(site(name, "\n\n", &stderr).map(|(line, _)| line), Some(2), "{name}");
        }
    }

    #[test]
    fn there_is_no_site_without_a_cause_and_a_frame_of_the_users() {
        let library =
            "Exception in thread \"main\" java.lang.Error\n\tat java.base/a.B.c(Main.java:1)\n";
        assert_eq!(site("Main.java", "class Main {}", library), None);
        assert_eq!(site("a.c", "int main;", "FILE:1\n"), None);
        assert_eq!(site("a.c", "int main;", "FILE:2:1: runtime error: division by zero\n"), None);
    }

    #[test]
    fn of_pythons_chained_errors_the_last_is_taken() {
        let stderr = "Traceback (most recent call last):\n  File \"FILE\", line 1, in f\nKeyError: 1\n\n\
            Traceback (most recent call last):\n  File \"FILE\", line 3, in <module>\n    f()\n  \
            File \"FILE\", line 2, in f\n    g()\n  File \"/lib/queue.py\", line 1, in g\n_queue.Empty\n";
        assert_eq!(site("a.py", "\n\n\n", stderr), Some((2, "_queue.Empty".into())));
    }
}
