//! The answers that a setter keeps beside a test. They are checked, and never trusted.

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dungeon_engine::internal::{Archive, unpack};
use dungeon_judge::{Checker, Rule};

use crate::judging::wording::actual_line;
use crate::scan::Scan;
use crate::source::{Source, is_case_file, unpacked_name};

/// Fails if a `.ans` or `.out` file beside the test says anything but the engine's answers.
pub(crate) fn check_stored_answers(test: &Source) -> Result<()> {
    for path in test.path().map(files_beside).unwrap_or_default() {
        let cannot_read = || format!("cannot read {}", path.display());
        let text = File::open(&path).and_then(|file| unpack(Box::new(file)));
        let mut checker =
            Checker::new(BufReader::new(text.with_context(cannot_read)?), Rule::Lenient);
        let expect = |minutes| checker.expect(minutes).map(Continue).with_context(cannot_read);
        Scan::new(true).each_case(test, |solver, case| solver.minutes(case), expect)?;
        if let Some(difference) = checker.finish().with_context(cannot_read)? {
            let right = difference.expected.map_or("no more".into(), |it| format!("`{it}`"));
            bail!(
                "{}: case {}: the stored answer is `{}`, but {} has {right}",
                path.display(),
                difference.case,
                actual_line(difference.actual.as_deref()),
                test.name()
            );
        }
    }
    Ok(())
}

/// For `t.in` or `t.in.gz`: `t.ans` and `t.out`, plain or compressed, as far as they exist.
pub(crate) fn files_beside(test: &Path) -> Vec<PathBuf> {
    let plain = unpacked_name(test);
    if !is_case_file(test) {
        return Vec::new();
    }
    let forms = |end| {
        let path = plain.with_extension(end);
        Archive::EXTENSIONS.map(|it| path.with_added_extension(it.0)).into_iter().chain([path])
    };
    let is_upper_case = plain.extension().is_some_and(|it| it == "IN");
    let ends = if is_upper_case { &["ans", "out", "ANS", "OUT"][..] } else { &["ans", "out"] };
    ends.iter().flat_map(forms).filter(|path| path.is_file()).collect()
}
