//! The `dungeon` command: solve, generate, stress-test and benchmark the Dungeon Master problem.

mod args;
mod commands;
mod input;
mod output;
mod report;
mod signals;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use dungeon_core::internal::InstructionSet;
use dungeon_run::{Interrupts, supervise_if_asked};

use crate::commands::{Cli, usage};
use crate::output::terminal;

/// How a subcommand ended, from best to worst. An error that it returns counts as `Error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    /// A check failed.
    Finding,
    /// Something went wrong, and has been reported.
    Error,
    /// The status that a judge's protocol prescribes.
    Code(u8),
}

fn main() -> ExitCode {
    if let Some(status) = supervise_if_asked() {
        return status;
    }
    // The shells of Windows leave wildcards to the program.
    let args: Vec<_> = wild::args_os().collect();
    let on_error = error_status(&args);
    signals::turn_into_errors(on_error);
    terminal::show_log();
    output::protect_arguments(<Cli as clap::CommandFactory>::command, &args);
    let ending = run(&args);
    Interrupts::resume();
    let status = match ending {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => Status::Success,
        Err(error) => {
            terminal::report(&error);
            Status::Error
        }
    };
    ExitCode::from(match status {
        Status::Success => 0,
        Status::Finding => 1,
        Status::Error => on_error,
        Status::Code(code) => code,
    })
}

fn run(args: &[OsString]) -> anyhow::Result<Status> {
    // Before parsing, or the flags of the subcommand that was meant would be refused first.
    if let Some(first) = args.get(1) {
        usage::refuse_mistyped_subcommand(first.as_ref())?;
    }
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => return usage::explain(&error, args),
    };
    InstructionSet::chosen().map_err(anyhow::Error::msg)?;
    cli.run()
}

/// To testlib, a checker's status 2 blames the solver, and 3 the checker. The arguments are taken
/// as they are, since they may not parse.
fn error_status(args: &[OsString]) -> u8 {
    let is_testlib = args.iter().any(|arg| arg == "--protocol=testlib")
        || args.windows(2).any(|pair| pair == ["--protocol", "testlib"]);
    let subcommand = args.iter().skip(1).find(|arg| arg.to_str().is_some_and(Cli::has_subcommand));
    if is_testlib && subcommand.is_some_and(|name| name == "check") { 3 } else { 2 }
}
