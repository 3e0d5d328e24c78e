//! Reading and comparing what a release wrote.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::common::{Ran, dungeon_in, project};

/// The name of a release's folder.
pub(super) struct Release(pub(super) &'static str);

impl Release {
    pub(super) fn path(&self, name: &str) -> PathBuf {
        project("crates/cli/tests/release").join(self.0).join(name)
    }

    pub(super) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `dungeon` among the stored files. `line` is split at spaces.
    pub(super) fn run(&self, line: &str, solver: &[&str]) -> Ran {
        let args: Vec<_> = line.split(' ').chain(solver.iter().copied()).collect();
        dungeon_in(self.path(""), &args)
    }
}

pub(super) fn json(text: &str) -> Value {
    serde_json::from_str(text).expect(text)
}

/// Asserts that `new` has every field of `old`, with a value of the same type.
pub(super) fn assert_keeps_fields(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            // The keys of `sources` are data, and only Linux tells the other two.
            let is_fixed = |key: &str| !["sources", "cpu", "memory_bytes"].contains(&key);
            for (key, old) in old.iter().filter(|(key, _)| is_fixed(key)) {
                let new = new.get(key).unwrap_or_else(|| panic!("{place}.{key} is missing"));
                assert_keeps_fields(old, new, &format!("{place}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert!(old.is_empty() || !new.is_empty(), "{place} has been emptied");
            for (old, new) in old.iter().zip(new) {
                assert_keeps_fields(old, new, place);
            }
        }
        (Value::Null, _) => {}
        // There is no largest case or longest route before one has passed.
        (_, Value::Null) if place.contains(".coverage.l") => {}
        _ => assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{place}"),
    }
}

#[test]
#[should_panic(expected = "report.runs has been emptied")]
fn an_emptied_list_has_lost_its_fields() {
    assert_keeps_fields(&json(r#"{"runs": [{"a": 1}]}"#), &json(r#"{"runs": []}"#), "report");
}
