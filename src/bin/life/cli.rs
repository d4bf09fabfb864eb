//! The list of commands.

use crate::commands::{census, compare, convert, identify, info, manual, merge, patterns, render, run, soup, view};
use crate::exit::Outcome;
use clap::{CommandFactory, Parser, Subcommand};

/// Exact, fast Game of Life: run, inspect, search and draw patterns
#[derive(Parser)]
#[command(
    name = "life",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  life run gosper --gens 1e9
  life identify xq4_153
  life view acorn

Exit codes:
  0 complete and right    1 bad input, or a failed read or write    2 wrong usage
  3 stopped by a time or memory limit    4 compare found a difference    130, 143 interrupted"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::RunCommand),
    Compare(compare::Compare),
    Info(info::Info),
    Convert(convert::Convert),
    Patterns(patterns::Patterns),
    Identify(identify::Identify),
    Census(census::Census),
    Soup(soup::Soup),
    Merge(merge::Merge),
    Render(render::Render),
    View(view::View),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    pub fn execute(self) -> Outcome {
        match self.command {
            Command::Run(command) => command.execute(),
            Command::Compare(command) => command.execute(),
            Command::Info(command) => command.execute(),
            Command::Convert(command) => command.execute(),
            Command::Patterns(command) => command.execute(),
            Command::Identify(command) => command.execute(),
            Command::Census(command) => command.execute(),
            Command::Soup(command) => command.execute(),
            Command::Merge(command) => command.execute(),
            Command::Render(command) => command.execute(),
            Command::View(command) => command.execute(),
            Command::Completions(command) => command.execute(Self::command()),
            Command::Man(command) => command.execute(Self::command()),
        }
    }
}
