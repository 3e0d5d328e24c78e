//! The files that testlib asks of a validator once a test has proved valid.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dungeon_core::Dungeon;

use crate::args::TestGroup;
use crate::input::Source;
use crate::output::{Output, Outputs};

const MARKUP_HEADER: &[u8] = b"MU\xf3\x01";

#[derive(clap::Args)]
pub(super) struct TestlibFlags {
    /// For testlib: write the validator's log, which is empty, to this file
    #[arg(long = "testOverviewLogFileName", value_name = "FILE", requires = "protocol")]
    overview: Option<PathBuf>,
    /// For testlib: write the test, with a mark before each case, to this file
    #[arg(long = "testMarkupFileName", value_name = "FILE", requires = "protocol")]
    markup: Option<PathBuf>,
    /// For testlib: print the text of this case
    #[arg(long = "testCase", value_name = "N", requires = "protocol", value_parser = clap::value_parser!(u32).range(1..))]
    case: Option<u32>,
    /// For testlib: write that case to this file instead
    #[arg(long = "testCaseFileName", value_name = "FILE", requires = "protocol")]
    case_file: Option<PathBuf>,
    #[command(flatten)]
    test_group: TestGroup,
}

impl TestlibFlags {
    pub(super) fn need_cases(&self) -> bool {
        self.markup.is_some() || self.case.is_some()
    }

    /// A valid test is in the canonical form, so its cases give its very text.
    pub(super) fn write(&self, cases: &[Dungeon], sources: &[Source]) -> anyhow::Result<()> {
        let mut texts = Vec::new();
        texts.extend(self.overview.as_deref().map(|path| (path, Vec::new())));
        if let Some(path) = &self.markup {
            let mut text = MARKUP_HEADER.to_vec();
            for (number, case) in (1u64..).zip(cases) {
                write!(text, "!c{number};")?;
                case.write_to(&mut text)?;
            }
            text.extend_from_slice(Dungeon::END_OF_FILE);
            texts.push((path, text));
        }
        // As in testlib, a case that the test does not have is no error.
        if let Some(case) = self.case.and_then(|number| cases.get(number as usize - 1)) {
            let mut text = Vec::new();
            case.write_to(&mut text)?;
            texts.push((self.case_file.as_deref().unwrap_or(Path::new("stdout")), text));
        }

        let mut outputs = Outputs::new(sources, 1);
        let mut written = Vec::new();
        for (path, text) in texts {
            match path.to_str() {
                Some("stderr") => io::stderr().write_all(&text)?,
                Some("stdout") => written.push_mut(Output::stdout()).write_all(&text)?,
                _ => written.push_mut(outputs.create(Some(path))?).write_all(&text)?,
            }
        }
        Ok(Output::finish_all(written)?)
    }
}
