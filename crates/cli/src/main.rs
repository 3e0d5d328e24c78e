//! The `dungeon` command: solve, generate, stress-test and benchmark the Dungeon Master problem.

mod commands;
mod flags;
mod judging;
mod output;
mod progress;
mod scan;
mod signals;
mod source;
mod spreadsheet;
mod table;
mod terminal;

use std::process::ExitCode;

/// How a subcommand ended. An error that it returns is trouble too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success,
    /// A check failed.
    Finding,
    /// Something went wrong, and has been reported.
    Trouble,
    /// The status that a judge's protocol prescribes.
    Code(u8),
}

fn main() -> ExitCode {
    if let Some(status) = dungeon_judge::internal::supervise_if_asked() {
        return status;
    }
    signals::turn_into_errors();
    let status = match commands::Cli::run() {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => Status::Success,
        Err(error) => {
            terminal::report(&error);
            Status::Trouble
        }
    };
    ExitCode::from(match status {
        Status::Success => 0,
        Status::Finding => 1,
        Status::Trouble => 2,
        Status::Code(code) => code,
    })
}
