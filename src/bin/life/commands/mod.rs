//! The commands, each with its arguments.

mod census;
mod compare;
mod convert;
mod identify;
mod info;
mod manual;
mod merge;
mod patterns;
mod render;
mod run;
mod samples;
mod soup;

use crate::exit::Outcome;
use clap::{Parser, Subcommand};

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
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Run(run::Run),
    Compare(compare::Compare),
    Info(info::Info),
    Convert(convert::Convert),
    Patterns(patterns::Patterns),
    Identify(identify::Identify),
    Census(census::Census),
    Soup(soup::Soup),
    Merge(merge::Merge),
    Render(render::Render),
    View(crate::view::View),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub fn execute(self) -> Outcome {
        let outcome = match self {
            Self::Run(command) => command.execute(),
            Self::Compare(command) => command.execute(),
            Self::Info(command) => command.execute(),
            Self::Convert(command) => command.execute(),
            Self::Patterns(command) => command.execute(),
            Self::Identify(command) => command.execute(),
            Self::Census(command) => command.execute(),
            Self::Soup(command) => command.execute(),
            Self::Merge(command) => command.execute(),
            Self::Render(command) => command.execute(),
            Self::View(command) => command.execute(),
            Self::Completions(command) => command.execute(),
            Self::Man(command) => command.execute(),
        };
        crate::progress::clear();
        outcome
    }
}
