//! Reads a package's settings, and refuses those that we neither obey nor know to be harmless.
//!
//! A YAML file is taken as a list of statements, one for each word of a value:
//!
//! ```text
//! type: [scoring, multi-pass]          type: scoring
//! limits:                              type: multi-pass
//!   memory: 256                        limits: memory: 256
//! constants: {}
//! ```
//!
//! Each kind of file has a table of glob patterns, with `/` for `: `, and every statement must fit
//! one. So `name` allows any name, and `languages/all` only that value. A key with no value makes
//! no statement, and needs no pattern.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use dungeon_judge::internal::Error;
use serde_json::Value;
use serde_saphyr::UserMessageFormatter;

/// For `problem.yaml`. It has the keys that BAPCtools adds, too. Compilers run under our own limits,
/// so a package may state only the usual ones.
pub(super) const PROBLEM: &str = "name uuid version author credits source source_url license
    rights_owner embargo_until keywords grading scoring verified comment ans_is_output
    allow_file_writing languages/all type/{pass-fail,scoring} validation/{default,custom,score}
    validator_flags problem_format_version/{legacy,legacy-icpc,2023-07*,2025-09*}
    limits/{time_limit,time_resolution,time_multiplier,time_safety_margin,memory,output,code}
    limits/time_multipliers/{ac_to_time_limit,time_limit_to_tle} limits/{generator,visualizer}_time
    limits/validation_{time,memory,output,passes} limits/compilation_{time/60,memory/{1024,2048}}";

/// For `submissions.yaml`, where these keys follow a pattern of submissions, or one of tests too.
pub(super) const SUBMISSIONS: &str =
    "{*,*/*}/{permitted,required,use_for_time_limit,score,authors,model_solution}";

/// For the file of a group of tests, or of one test.
pub(super) const TESTS: &str = "output_validator_{args,flags} {input,answer}_validator_{args,flags}
    {input,output}_visualizer_args static_validator_args full_feedback hint description on_reject
    grading/default grader_flags/{first_error,worst_error} {accept,reject,max}_score range scoring
    score_aggregation require_pass";

/// For `domjudge-problem.ini`. Its other keys name programs that only the judge's server has.
pub(super) const DOMJUDGE: &str = "timelimit {,short-}name *id allow_{submit,judge} points color";

/// One file of settings. A key is written as a path, such as `/limits/memory`.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) path: PathBuf,
    pub(super) tree: Value,
}

impl Settings {
    /// Fails unless all its statements fit `table`. A file that is missing says nothing.
    pub(super) fn read(path: PathBuf, table: &str) -> Result<Self, Error> {
        let text = match fs::read(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(fault(&path, error))?,
            bytes => String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned(),
        };
        let tree = if path.extension().is_some_and(|it| it == "ini") {
            let pairs =
                text.lines().filter_map(|line| line.split([';', '#']).next()?.split_once('='));
            pairs.map(|(key, it)| (key.trim(), it.trim().trim_matches(['"', '\'']))).collect()
        } else {
            // An argument such as `y` must stay as it is written.
            let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
            let tree = serde_saphyr::from_str_with_options(&text, options);
            tree.map_err(|it| fault(&path, it.render_with_formatter(&UserMessageFormatter)))?
        };
        let fits = |line: &str| table.split_whitespace().any(|it| matches(it, line));
        // A slash in a key must not pass for a level.
        match statements(&tree).iter().find(|it| !fits(&it.replace('/', "|").replace(": ", "/"))) {
            Some(statement) => Err(unsupported(&path, &format!("`{statement}`"))),
            None => Ok(Self { path, tree }),
        }
    }

    /// The items of a list, or the words of any other value. `None` if the key is not there.
    pub(super) fn words(&self, key: &str) -> Option<Vec<String>> {
        let item = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
        let value = self.tree.pointer(key)?;
        Some(value.as_array().map_or_else(|| statements(value), |it| it.iter().map(item).collect()))
    }

    /// Whether any of its statements starts like this.
    pub(super) fn says(&self, start: &str) -> bool {
        statements(&self.tree).iter().any(|statement| statement.starts_with(start))
    }

    /// Whether this `problem.yaml` is in the legacy format.
    pub(super) fn is_legacy(&self) -> bool {
        !self.says("problem_format_version: 20")
    }

    /// A number from `least` to a million, if the key has a value.
    pub(super) fn number(&self, key: &str, least: f64) -> Result<Option<f64>, Error> {
        let text = self.words(key).unwrap_or_default().join(" ");
        let name = key.split('/').skip(1).map(|part| format!("{part}: ")).collect::<String>();
        match text.parse() {
            _ if text.is_empty() => Ok(None),
            Ok(number) if (least..=1e6).contains(&number) => Ok(Some(number)),
            _ => Err(fault(&self.path, format!("`{name}{text}` must be from {least} to 1000000"))),
        }
    }

    pub(super) fn seconds(&self, key: &str) -> Result<Option<Duration>, Error> {
        Ok(self.number(key, 0.001)?.map(Duration::from_secs_f64))
    }

    /// In bytes. `typical` holds if the key has no value.
    pub(super) fn mebibytes(&self, key: &str, typical: f64) -> Result<u64, Error> {
        Ok((self.number(key, 1.0)?.unwrap_or(typical) * f64::from(1 << 20)) as u64)
    }
}

fn statements(value: &Value) -> Vec<String> {
    let below = |(key, value)| statements(value).into_iter().map(move |it| format!("{key}: {it}"));
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.split_whitespace().map(String::from).collect(),
        Value::Array(items) => items.iter().flat_map(statements).collect(),
        Value::Object(entries) => entries.iter().flat_map(below).collect(),
        Value::Bool(_) | Value::Number(_) => vec![value.to_string()],
    }
}

/// Whether a glob pattern fits a path, or a folder above it.
pub(super) fn matches(pattern: &str, path: &str) -> bool {
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.into_iter().any(|end| fast_glob::glob_match(pattern.trim_end_matches('/'), &path[..end]))
}

pub(super) fn fault(path: &Path, problem: impl ToString) -> Error {
    Error::File(path.display().to_string(), problem.to_string())
}

pub(super) fn unsupported(path: &Path, what: &str) -> Error {
    fault(path, format!("{what} is unknown or not supported, and could change a verdict"))
}
