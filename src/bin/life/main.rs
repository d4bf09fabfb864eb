//! The `life` command.

mod builtins;
mod commands;
mod exit;
mod memory;
mod options;
mod printer;
mod progress;
mod report;
mod save;
mod signals;
mod source;
mod values;
mod view;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let command = commands::Cli::parse().command;
    signals::install();
    command.execute().unwrap_or_else(exit::Failure::report).into()
}
