//! The list of commands.

use crate::commands::{
    census, collide, combine, compare, convert, diff, envelope, find, formula, identify, info, isolate, manual, merge,
    objects, patterns, render, rule, run, search, soup, view,
};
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
  life combine glider block@5,5 | life census -
  life view acorn

Placing:
  Any pattern may end in @ and steps, applied from left to right, as in glider@gen2,rot90,10,-3.
  genN, gen-N            advance it N generations, or rewind its periodic objects
  rot90, rot180, rot270  turn it clockwise; its box keeps its top-left corner
  flipx, flipy           reflect it left to right, and top to bottom
  swap, antiswap, same   exchange x with y, x with -y, or change nothing
  rot60 ... rot300       on hexagons: turn it by that angle; swap60 ... swap300 swap x and y first
  X,Y                    puts the top-left corner of its box at (X, Y)

Exit codes:
  0 complete and right    1 bad input, or a failed read or write    2 wrong usage
  3 stopped by a limit    130, 143 interrupted
  4 compare or diff found a difference, identify --period no such period, or search or isolate that there is none"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Keep the one-line summary of each command within 95 columns, so that the list in `life --help` does not wrap.
#[derive(Subcommand)]
enum Command {
    Run(Box<run::RunCommand>),
    Compare(compare::Compare),
    Info(info::Info),
    Convert(convert::Convert),
    Patterns(patterns::Patterns),
    Combine(combine::Combine),
    Diff(diff::Diff),
    Find(find::Find),
    Identify(identify::Identify),
    Census(census::Census),
    Objects(objects::Objects),
    Envelope(envelope::Envelope),
    Formula(formula::Formula),
    Collide(collide::Collide),
    Isolate(isolate::Isolate),
    Rule(rule::RuleCommand),
    Search(Box<search::SearchCommand>),
    Soup(soup::Soup),
    Merge(merge::Merge),
    Render(render::Render),
    View(view::View),
    Completions(manual::Completions),
    Man(manual::Man),
    Licences(manual::Licences),
}

impl Cli {
    pub fn execute(self) -> Outcome {
        match self.command {
            Command::Run(command) => command.execute(),
            Command::Compare(command) => command.execute(),
            Command::Info(command) => command.execute(),
            Command::Convert(command) => command.execute(),
            Command::Patterns(command) => command.execute(),
            Command::Combine(command) => command.execute(),
            Command::Diff(command) => command.execute(),
            Command::Find(command) => command.execute(),
            Command::Identify(command) => command.execute(),
            Command::Census(command) => command.execute(),
            Command::Objects(command) => command.execute(),
            Command::Envelope(command) => command.execute(),
            Command::Formula(command) => command.execute(),
            Command::Collide(command) => command.execute(),
            Command::Isolate(command) => command.execute(),
            Command::Rule(command) => command.execute(),
            Command::Search(command) => command.execute(),
            Command::Soup(command) => command.execute(),
            Command::Merge(command) => command.execute(),
            Command::Render(command) => command.execute(),
            Command::View(command) => command.execute(),
            Command::Completions(command) => command.execute(Self::command()),
            Command::Man(command) => command.execute(Self::command()),
            Command::Licences(command) => command.execute(),
        }
    }
}
