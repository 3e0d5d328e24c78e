//! The languages, each a row of data: how its sources are recognised, built and started, and how
//! its crashes read. This file says what a row holds, and `table` has the rows. All patterns are
//! regular expressions, and a list in a string has spaces between its items.

pub(crate) mod java;
mod table;

use std::path::Path;

use crate::files::is_among;
pub(crate) use table::{LANGUAGES, OLD_HEADERS};

#[derive(Debug)]
pub(crate) struct Language {
    pub(crate) name: &'static str,
    /// The first is the usual one.
    pub(crate) extensions: &'static str,
    /// Matches a comment, or a literal that may span lines. One that is not closed takes the rest.
    pub(crate) comment: &'static str,
    /// Matches any other literal.
    pub(crate) literal: &'static str,
    /// Matches the code of a source that can be started, without its comments and literals. A match
    /// of the group `not` does not count.
    pub(crate) entry_point: &'static str,
    /// Whether a source in which that finds nothing cannot be started. Otherwise it is tried: a
    /// macro may hide a `main`, and any statement may be a script's work.
    pub(crate) is_entry_point_plain: bool,
    /// Matches a statement that names other files. It captures a `path`, or else `names`: dotted
    /// ones, between commas, which may be `from` one more.
    pub(crate) import: Option<&'static str>,
    /// Where the compiler takes several sources: matches an error about a name that another source
    /// may define, and captures the name.
    pub(crate) missing_name: Option<&'static str>,
    pub(crate) placement: Placement,
    /// The first whose compiler is installed is used.
    pub(crate) toolchains: &'static [Toolchain],
    pub(crate) empty_program: &'static str,
    /// Captures the `file` and the `line` of a frame in a crash, and perhaps its `column`.
    pub(crate) frame: &'static str,
    pub(crate) is_innermost_last: bool,
    /// Its first group captures what went wrong in a crash.
    pub(crate) cause: &'static str,
}

impl Language {
    /// The case of an extension does not matter, except that `.C` is C++, as it is for GCC.
    pub(crate) fn of(path: &Path) -> Option<&'static Self> {
        Self::with_extension(path.extension()?.to_str()?)
    }

    pub(crate) fn with_extension(extension: &str) -> Option<&'static Self> {
        let find = |word: &str| LANGUAGES.into_iter().find(|it| is_among(it.extensions, word));
        find(extension).or_else(|| find(&extension.to_ascii_lowercase()))
    }

    pub(crate) fn usual_extension(&self) -> &'static str {
        self.extensions.split(' ').next().unwrap_or_default()
    }

    pub(crate) fn is_interpreted(&self) -> bool {
        self.toolchains[0].is_interpreter
    }

    /// Whether its compiler takes sources of the other language too.
    pub(crate) fn links(&self, other: &Self) -> bool {
        self.name == other.name || (self.name, other.name) == ("C++", "C")
    }
}

/// Where the compiler finds the sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Where they are, unless one is in UTF-16 or has a name that is not UTF-8.
    InPlace,
    /// The same, for a compiler that takes only UTF-8, even in comments.
    InPlaceIfUtf8,
    /// In a folder of copies, out of their neighbours' reach.
    Copied,
    /// The same, with this name for the main file.
    CopiedAs(&'static str),
    /// The same, each named after its public class.
    CopiedAsClasses,
}

/// `compile` and `run` are commands, in which these stand for values that are known only later:
///
/// | | |
/// |---|---|
/// | `{compiler}` | The compiler, with any arguments that its variable or a `#!` line gave it |
/// | `{printed}` | The same, but the program that the compiler named on its first line of output. Its further lines are folders of libraries. |
/// | `{main}`, `{sources}` | The main file, and it with the files that are linked to it |
/// | `{names}` | For each file of the solver: it, the user's path for it, and 1 if it may replace an installed module |
/// | `{folder}` | The folder of the user's main file |
/// | `{tmpfile}` | Our `tmpfile.c`, for a confined solver that calls that function |
/// | `{flags}` | Those of the attempt, of the sanitizers and of the user |
/// | `{build}`, `{executable}` | The folder for what is built, and a file in it that the system can run |
/// | `{class}` | The Java class to start |
/// | `{language}`, `{system}` | The C compiler's name for the language, and its flag for this system |
/// | `{stack}`, `{granted_stack}` | The KiB of stack that a runtime may fill, on a thread of its own and on the first |
/// | `{first_heap}`, `{heap}` | The MiB of a runtime's heap at the start, and at most |
///
/// A word whose value is not known is left out. Any other first word is a program beside the
/// compiler, or else in `PATH`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Toolchain {
    /// The first of these that is in `PATH` is used. The last is the usual name.
    pub(crate) compilers: &'static str,
    /// The variables in which a user names another compiler, and more flags.
    pub(crate) variables: Option<(&'static str, &'static str)>,
    /// Whether it reads the sources at each run. Their `#!` line may name another.
    pub(crate) is_interpreter: bool,
    /// Files that the compiler needs in the build folder, with their text.
    pub(crate) files: &'static [(&'static str, &'static str)],
    pub(crate) compile: &'static str,
    /// Whether the compiler must work in the build folder, so as not to see the user's projects.
    pub(crate) works_in_build_folder: bool,
    /// Solutions were written for the compilers of many years, so each of these sets of flags is
    /// tried. Commas part them. The first is the usual one, and the second the newest standard.
    /// `{headers}` stands for [`OLD_HEADERS`].
    pub(crate) attempts: &'static str,
    /// The sources that it refuses through no fault of theirs.
    pub(crate) other_version: Option<OtherVersion>,
    /// Whether it takes GCC's flags for the sanitizers.
    pub(crate) has_sanitizers: bool,
    pub(crate) run: &'static str,
    /// What the runtime looks for in the folders above a source.
    pub(crate) looks_up: &'static [&'static str],
    /// Variables for the compiler and the solver.
    pub(crate) environment: &'static [(&'static str, &'static str)],
    /// A variable that makes a crash print its frames, at a cost too high for a judged run.
    pub(crate) backtrace: Option<(&'static str, &'static str)>,
}

/// A version of a language that a toolchain does not know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OtherVersion {
    /// Completes "It needs".
    pub(crate) needs: &'static str,
    /// Its signs in the compiler's errors, and in the code of the source that was refused.
    pub(crate) in_errors: &'static str,
    pub(crate) in_code: Option<&'static str>,
    /// The toolchain to try instead.
    pub(crate) toolchain: Option<&'static Toolchain>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::regex;

    #[test]
    fn every_row_has_valid_patterns() {
        for language in LANGUAGES {
            let name = language.name;
            for pattern in [language.import, language.missing_name].into_iter().flatten() {
                assert!(regex(pattern).captures_len() > 1, "{name}");
            }
            for other in language.toolchains.iter().filter_map(|it| it.other_version.as_ref()) {
                for signs in [other.in_errors].into_iter().chain(other.in_code) {
                    assert!(!regex(signs).is_match(language.empty_program), "{name}");
                }
            }
            let frame = regex(language.frame);
            let groups: Vec<_> = frame.capture_names().flatten().collect();
            assert!(groups.contains(&"file") && groups.contains(&"line"), "{name}");
            assert_eq!(regex(language.cause).captures_len(), 2, "{name}");
            assert!(!regex(language.entry_point).is_match(""), "{name}");
        }
    }
}
