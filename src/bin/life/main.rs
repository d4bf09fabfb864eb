//! The `life` command. It only translates: arguments into calls of the library, and results into text.

mod cli;
mod commands;
mod exit;
mod formatting;
mod inputs;
mod memory;
mod options;
mod outputs;
mod printer;
mod progress;
mod signals;
mod terminal;
mod text;
mod values;
mod view;
mod watchdog;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = cli::Cli::parse_from(std::env::args_os().map(inputs::escape_stdin_placing));
    signals::install();
    let outcome = cli.execute();
    progress::clear();
    let exit = outcome.unwrap_or_else(exit::Failure::report);
    if let exit::Exit::Signal(number) = exit {
        signals::end_by(number);
    }
    exit.code().into()
}
