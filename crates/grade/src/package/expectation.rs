//! What each example submission must do: by its folder, and by `submissions.yaml`.

use std::collections::BTreeMap;

use dungeon_judge::Verdict;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::grader::TestResult;

/// The format's own rules for its folders, in the terms of `submissions.yaml`.
const DEFAULTS: &str = "
accepted: { permitted: [AC] }
rejected: { required: [WA, TLE, RTE] }
wrong_answer: { permitted: [AC, WA], required: [WA] }
time_limit_exceeded: { permitted: [AC, TLE], required: [TLE] }
run_time_error: { permitted: [AC, RTE], required: [RTE] }
brute_force: { permitted: [AC, TLE, RTE], required: [TLE, RTE] }";

/// Where the legacy format differs.
const LEGACY: &str = "
wrong_answer: { use_for_time_limit: false }
time_limit_exceeded: { permitted: [AC, WA, TLE] }
run_time_error: { permitted: [AC, WA, TLE, RTE] }";

/// The format knows four verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Class {
    Ac,
    Wa,
    Tle,
    Rte,
}

impl Class {
    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Ac,
            Verdict::WrongAnswer | Verdict::PresentationError => Self::Wa,
            Verdict::TimeLimitExceeded => Self::Tle,
            _ => Self::Rte,
        }
    }

    fn either(classes: &[Self]) -> String {
        let names: Vec<_> = classes.iter().map(|it| format!("{it:?}").to_uppercase()).collect();
        names.join(" or ")
    }
}

/// The side from which a submission bounds the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Bound {
    Lower,
    Upper,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged)]
enum UseForTimeLimit {
    IfImplied(bool),
    As(Bound),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    permitted: Option<Vec<Class>>,
    required: Option<Vec<Class>>,
    use_for_time_limit: Option<UseForTimeLimit>,
    #[serde(rename = "language")]
    _language: IgnoredAny,
    #[serde(rename = "entrypoint")]
    _entrypoint: IgnoredAny,
    #[serde(rename = "authors")]
    _authors: IgnoredAny,
    #[serde(rename = "model_solution")]
    _model_solution: IgnoredAny,
    #[serde(rename = "score")]
    _score: IgnoredAny,
    #[serde(rename = "message")]
    _message: IgnoredAny,
    /// Any other key is a pattern of tests.
    #[serde(flatten)]
    groups: BTreeMap<String, Entry>,
}

/// The entry for each pattern of submissions.
#[derive(Debug)]
pub(super) struct Rules(BTreeMap<String, Entry>);

impl Rules {
    /// An entry with the name of a folder replaces the keys that it has.
    pub(super) fn new(is_legacy: bool, stated: BTreeMap<String, Entry>) -> Self {
        let parse = |text| serde_norway::from_str::<BTreeMap<_, _>>(text).expect("it is valid");
        let mut entries: BTreeMap<String, Entry> = parse(DEFAULTS);
        for (pattern, new) in parse(if is_legacy { LEGACY } else { "{}" }).into_iter().chain(stated)
        {
            let old = entries.entry(pattern).or_default();
            old.permitted = new.permitted.or(old.permitted.take());
            old.required = new.required.or(old.required.take());
            old.use_for_time_limit = new.use_for_time_limit.or(old.use_for_time_limit);
            old.groups = new.groups;
        }
        Self(entries)
    }

    pub(super) fn expectation(&self, submission: &str, tests: &[&str]) -> Option<Expectation> {
        let mut requirements = Vec::new();
        for (_, entry) in self.0.iter().filter(|(pattern, _)| matches(pattern, submission)) {
            let groups = entry.groups.iter().map(|(pattern, entry)| (pattern.as_str(), entry));
            for (pattern, entry) in [("*", entry)].into_iter().chain(groups) {
                let tests = (0..tests.len()).filter(|&test| matches(pattern, tests[test]));
                requirements.extend(Requirement::new(entry, tests.collect()));
            }
        }
        (!requirements.is_empty()).then_some(Expectation(requirements))
    }

    pub(super) fn idle_patterns(&self, submissions: &[String], tests: &[&str]) -> Vec<String> {
        let stated = self.0.keys().filter(|it| !DEFAULTS.contains(&format!("\n{it}:")));
        let of_tests = self.0.values().flat_map(|entry| entry.groups.keys());
        let idle = stated.filter(|it| !submissions.iter().any(|name| matches(it, name)));
        idle.chain(of_tests.filter(|it| !tests.iter().any(|name| matches(it, name))))
            .cloned()
            .collect()
    }
}

/// Whether a pattern fits a path, or a folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.into_iter().any(|end| fast_glob::glob_match(pattern, &path[..end]))
}

#[derive(Debug)]
struct Requirement {
    /// The indices of the tests that it is about.
    tests: Vec<usize>,
    /// Each of them must get one of these.
    permitted: Option<Vec<Class>>,
    /// One of them must get one of these.
    required: Option<Vec<Class>>,
    bound: Option<Bound>,
}

impl Requirement {
    /// `None` if the entry asks nothing.
    fn new(entry: &Entry, tests: Vec<usize>) -> Option<Self> {
        let (mut permitted, mut required) = (entry.permitted.clone(), entry.required.clone());
        match entry.use_for_time_limit {
            Some(UseForTimeLimit::As(Bound::Lower)) => {
                permitted.get_or_insert(vec![Class::Ac, Class::Wa, Class::Rte]);
            }
            Some(UseForTimeLimit::As(Bound::Upper)) => _ = required.get_or_insert(vec![Class::Tle]),
            _ => {}
        }
        let bound = match (&permitted, required.as_deref()) {
            _ if matches!(entry.use_for_time_limit, Some(UseForTimeLimit::IfImplied(false))) => {
                None
            }
            (_, Some([Class::Tle])) => Some(Bound::Upper),
            (Some(permitted), _) if !permitted.contains(&Class::Tle) => Some(Bound::Lower),
            _ => None,
        };
        let asks = (permitted.is_some() || required.is_some()) && !tests.is_empty();
        asks.then_some(Self { tests, permitted, required, bound })
    }
}

/// All that a package asks of one submission.
#[derive(Debug)]
pub(super) struct Expectation(Vec<Requirement>);

impl Expectation {
    /// If the runs on the named tests violate it, a phrase that says how.
    pub(super) fn violation(&self, runs: &[TestResult], names: &[&str]) -> Option<String> {
        self.0.iter().find_map(|Requirement { tests, permitted, required, .. }| {
            let gets =
                |test: usize, classes: &[Class]| classes.contains(&Class::of(runs[test].verdict));
            if let Some(permitted) = permitted
                && let Some(&test) = tests.iter().find(|&&test| !gets(test, permitted))
            {
                let (verdict, permitted) = (runs[test].verdict, Class::either(permitted));
                return Some(format!(
                    "gets {verdict} on {}, but may only get {permitted}",
                    names[test]
                ));
            }
            let missing =
                required.as_ref().filter(|it| !tests.iter().any(|&test| gets(test, it)))?;
            let among = match tests.len() == names.len() {
                true => String::new(),
                false => format!(" from {} to {}", names[tests[0]], names[tests[tests.len() - 1]]),
            };
            Some(format!("must get {} on some test{among}, but never does", Class::either(missing)))
        })
    }

    /// The sets of tests whose slowest run bounds the time limit from this side.
    pub(super) fn bounding(&self, bound: Bound) -> impl Iterator<Item = &[usize]> {
        self.0.iter().filter(move |it| it.bound == Some(bound)).map(|it| &it.tests[..])
    }
}
