//! What each example submission must do: by its folder, and by `submissions.yaml`.

use std::collections::BTreeMap;

use dungeon_judge::Verdict;
use dungeon_judge::internal::Error;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::settings::{Settings, fault, matches};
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

/// In a scoring package, such a submission must get some points.
const SOME_POINTS: &str = "partially_accepted: { required: [AC] }";

/// It must miss some too. Only a validator can withhold them for a test that is accepted.
const NOT_ALL_POINTS: &str = "partially_accepted: { '*': { required: [WA, TLE, RTE] } }";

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
struct Entry {
    permitted: Option<Vec<Class>>,
    required: Option<Vec<Class>>,
    use_for_time_limit: Option<UseForTimeLimit>,
    // These three are named so that they are not taken for patterns.
    authors: IgnoredAny,
    model_solution: IgnoredAny,
    score: IgnoredAny,
    /// Any other key is a pattern of tests.
    #[serde(flatten)]
    groups: BTreeMap<String, Entry>,
}

/// The entry for each pattern of submissions.
pub(super) struct Rules(BTreeMap<String, Entry>);

impl Rules {
    /// An entry with the name of a folder replaces the keys that it has.
    pub(super) fn new(problem: &Settings, own: Settings, is_custom: bool) -> Result<Self, Error> {
        let is_scoring = problem.says("type: scoring");
        let mut defaults = vec![DEFAULTS];
        defaults.extend(problem.is_legacy().then_some(LEGACY));
        defaults.extend(is_scoring.then_some(SOME_POINTS));
        defaults.extend((is_scoring && !is_custom).then_some(NOT_ALL_POINTS));
        let parse = |text| serde_saphyr::from_str::<BTreeMap<_, Entry>>(text).expect("it is valid");
        let stated = Option::deserialize(own.tree).map_err(|error| fault(&own.path, error))?;
        let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
        for (pattern, new) in defaults.into_iter().map(parse).chain(stated).flatten() {
            let old = entries.entry(pattern).or_default();
            old.permitted = new.permitted.or(old.permitted.take());
            old.required = new.required.or(old.required.take());
            old.use_for_time_limit = new.use_for_time_limit.or(old.use_for_time_limit);
            old.groups.extend(new.groups);
        }
        Ok(Self(entries))
    }

    pub(super) fn expectation(&self, submission: &str, tests: &[String]) -> Expectation {
        let mut requirements = Vec::new();
        for (_, entry) in self.0.iter().filter(|(pattern, _)| matches(pattern, submission)) {
            let groups = entry.groups.iter().map(|(pattern, entry)| (pattern.as_str(), entry));
            for (pattern, entry) in [("*", entry)].into_iter().chain(groups) {
                let tests = (0..tests.len()).filter(|&test| matches(pattern, &tests[test]));
                requirements.extend(Requirement::new(entry, tests.collect()));
            }
        }
        Expectation(requirements)
    }

    /// The package's own patterns that fit no submission, or no test.
    pub(super) fn idle_patterns(&self, submissions: &[String], tests: &[String]) -> Vec<&String> {
        let is_idle = |it: &str, names: &[String]| !names.iter().any(|name| matches(it, name));
        let is_default = |it| format!("{DEFAULTS}\n{SOME_POINTS}").contains(&format!("\n{it}:"));
        let idle = self.0.keys().filter(|it| !is_default(*it) && is_idle(it, submissions));
        let of_tests = self.0.values().flat_map(|entry| entry.groups.keys());
        idle.chain(of_tests.filter(|it| is_idle(it, tests))).collect()
    }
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
    pub(super) fn asks_nothing(&self) -> bool {
        self.0.is_empty()
    }

    /// If the runs violate it, a phrase that says how.
    pub(super) fn violation(&self, runs: &[TestResult]) -> Option<String> {
        self.0.iter().find_map(|Requirement { tests, permitted, required, .. }| {
            let mut own = tests.iter().map(|&test| &runs[test]);
            let gets = |run: &TestResult, any: &[Class]| any.contains(&Class::of(run.verdict));
            if let Some(permitted) = permitted
                && let Some(run) = own.clone().find(|run| !gets(run, permitted))
            {
                let (verdict, permitted) = (run.verdict, Class::either(permitted));
                return Some(format!(
                    "gets {verdict} on {}, but may only get {permitted}",
                    run.test
                ));
            }
            let missing = required.as_ref().filter(|it| !own.any(|run| gets(run, it)))?;
            let among = match tests.len() == runs.len() {
                true => String::new(),
                false => format!(" from {} to {}", runs[tests[0]].test, runs[*tests.last()?].test),
            };
            Some(format!("must get {} on some test{among}, but never does", Class::either(missing)))
        })
    }

    /// The sets of tests whose slowest run bounds the time limit from this side.
    pub(super) fn bounding(&self, bound: Bound) -> impl Iterator<Item = &[usize]> {
        self.0.iter().filter(move |it| it.bound == Some(bound)).map(|it| &it.tests[..])
    }
}
