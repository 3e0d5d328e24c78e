//! Prints the judges' line for each case of a file, which may be gzip or zstd.
//!
//!     cargo run --release -p dungeon-engine --example solve_archive -- set.in.zst

use dungeon_core::AnswerLine;
use dungeon_engine::{Input, Options, answers};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a case file")?;
    for answer in answers(Input::open(path)?, &Options::default())? {
        println!("{}", AnswerLine(answer.minutes));
    }
    Ok(())
}
