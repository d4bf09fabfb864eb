//! The `life` command. It only translates: arguments into calls of the library, and results into text.

mod cli;
mod commands;
mod exit;
mod inputs;
mod memory;
mod options;
mod outputs;
mod printer;
mod progress;
mod signals;
mod spelling;
mod terminal;
mod text;
mod values;
mod view;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    signals::install();
    let outcome = cli.execute();
    progress::clear();
    outcome.unwrap_or_else(exit::Failure::report).into()
}
