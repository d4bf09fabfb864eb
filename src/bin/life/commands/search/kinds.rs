//! The kinds of `life search`, and the options of those that solve constraints.

use super::running::Running;
use super::trials::{Catalysts, Rules};
use crate::exit::{Failure, Outcome};
use crate::inputs::is_standard_stream;
use crate::options::with;
use crate::options::{PATTERN_HELP, parse_rule};
use crate::outputs::warn;
use crate::{values, watchdog};
use life::format::ReadOptions;
use life::search::{PartialPattern, Search, SearchSymmetry, Speed, Wanted};
use life::{Limits, Stop};
use std::fs::File;
use std::io::stdin;
use std::path::{Path, PathBuf};

/// Find ships, oscillators, still lifes, parents, catalysts or rules, or prove there are none
#[derive(clap::Args)]
#[command(after_help = "\
Results go to stdout as RLE, and the report to stderr. The exit code is 0 if something is found, 4 if the space is \
proved to hold nothing, and 3 if a limit stops the search.

Examples:
  life search ship --speed c/4d | life identify -
  life search oscillator --period 3 --size 7x7
  life search parent glider")]
pub struct SearchCommand {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// Find a spaceship, of any length or in a box
    #[command(after_help = "\
Without --width or --size, the search widens until it finds a ship, and says what it has ruled out.

Examples:
  life search ship --speed c/3 --width 12 --symmetry even
  life search ship --speed c/4d --size 6x6
  life search ship --speed 2c/4 --size 7x9 --glide --all")]
    Ship {
        /// The distance and the period: c/3, 2c/4, c/4d (diagonal) or (2,1)c/6. c/2 has period 2, and 2c/4 has period 4
        #[arg(long)]
        speed: Speed,
        /// The period, if it is not the one that --speed names: --speed c/2 --period 4 is 2c/4
        #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
        period: Option<u32>,
        /// Find an orthogonal ship of any length whose full width, over all phases, is at most this: up to 12, or about
        /// twice that with a --symmetry
        #[arg(long, value_name = "N", value_parser = values::positive::<u32>, conflicts_with = "size")]
        width: Option<u32>,
        #[command(flatten)]
        shape: Shape,
        #[command(flatten)]
        glide: Glide,
        #[command(flatten)]
        options: Options,
    },
    /// Find an oscillator of exactly some period
    #[command(after_help = "\
Without --size, the box grows until an oscillator is found.

Examples:
  life search oscillator --period 4
  life search oscillator --period 2 --size 5x5 --all")]
    Oscillator {
        /// The period
        #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
        period: u32,
        #[command(flatten)]
        shape: Shape,
        #[command(flatten)]
        glide: Glide,
        #[command(flatten)]
        options: Options,
    },
    /// Find strict or pseudo still lifes, by their cells or in a box
    #[command(after_help = "\
Examples:
  life search still-life --cells 12 --count
  life search still-life --size 5x5 --pseudo --all -o pseudo.rle")]
    StillLife {
        /// The exact number of cells
        #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
        cells: Option<u32>,
        /// Find pseudo still lifes, which split into stable parts, instead of strict ones
        #[arg(long)]
        pseudo: bool,
        #[command(flatten)]
        shape: Shape,
        #[command(flatten)]
        options: Options,
    },
    /// Find a pattern that becomes exactly a given one, or prove a Garden of Eden
    #[command(after_help = "\
If there is none, the report says whether that is proved for every size, and not only within the margin.

Examples:
  life search parent pulsar --gens 2 | life run - --gens 2
  life search parent block --smallest")]
    Parent {
        #[arg(help = PATTERN_HELP)]
        pattern: PathBuf,
        /// How many generations to go back
        #[arg(long, value_name = "N", default_value = "1", value_parser = values::positive::<u32>)]
        gens: u32,
        /// How far beyond the pattern's rectangle a parent may reach [default: 2 more than --gens]
        #[arg(long, value_name = "CELLS")]
        margin: Option<u32>,
        #[command(flatten)]
        options: Options,
    },
    /// Fill in the unknown cells of a drawing so that it is still, oscillates or moves
    #[command(after_help = "\
Examples:
  echo '6?$6?$6?$?4o?$6?$6?$6?!' | life search complete - --smallest
  echo '3?$3?$3o!' | life search complete - --speed c/4d")]
    Complete {
        /// Plaintext or RLE with ? for each unknown cell, or a History file with them in state 2; - is stdin. All cells
        /// outside the drawing are dead
        file: PathBuf,
        /// The exact period [default: 1, or that of --speed]
        #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
        period: Option<u32>,
        /// The speed at which it moves, in any direction: c/3, 2c/4, c/4d or (2,1)c/6
        #[arg(long)]
        speed: Option<Speed>,
        /// How far beyond the rectangle of the live and unknown cells the other phases may reach [default: 2 more than it moves]
        #[arg(long, value_name = "CELLS")]
        margin: Option<u32>,
        #[command(flatten)]
        options: Options,
    },
    Catalysts(Catalysts),
    Rules(Rules),
}

#[derive(clap::Args)]
struct Shape {
    /// The box that holds every generation of a period. A ship moves along its height
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    size: Option<(u32, u32)>,
    /// The symmetry of every generation: asymmetric, odd, even or gutter, or as Catagolue names it: C2_4, D2_x, D8_1, ...
    #[arg(long)]
    symmetry: Option<SearchSymmetry>,
}

#[derive(clap::Args)]
struct Glide {
    /// Find only patterns that are their own mirror image after half a period
    #[arg(long)]
    glide: bool,
}

/// The options of every search by constraint.
#[derive(clap::Args)]
struct Options {
    /// The rule: one of two states on the 3x3 square, or a Generations rule [default: B3/S23, or the pattern's own]
    #[arg(long)]
    rule: Option<String>,
    /// Leave out results with more cells. Those of a ship or an oscillator are counted in its smallest phase
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    max_population: Option<u32>,
    /// Give all results, not only the first
    #[arg(long, group = "wanted")]
    all: bool,
    /// Only count the results
    #[arg(long, group = "wanted", conflicts_with = "output")]
    count: bool,
    /// Give a result with the fewest cells
    #[arg(long, group = "wanted")]
    smallest: bool,
    #[command(flatten)]
    running: Running,
}

impl Shape {
    fn apply(&self, search: Search) -> Search {
        let search = with(search, self.size, |search, (width, height)| search.with_size(width, height));
        with(search, self.symmetry, Search::with_symmetry)
    }
}

impl Glide {
    fn apply(&self, search: Search) -> Search {
        if self.glide { search.with_glide() } else { search }
    }
}

impl SearchCommand {
    pub fn execute(self) -> Outcome {
        match &self.kind {
            Kind::Ship { speed, period, width, shape, glide, options } => options.run(|_| {
                let search = Search::ship(*speed).with_motion(*period, None)?;
                Ok(glide.apply(shape.apply(with(search, *width, Search::with_width))))
            }),
            Kind::Oscillator { period, shape, glide, options } => {
                options.run(|_| Ok(glide.apply(shape.apply(Search::oscillator(*period)))))
            }
            Kind::StillLife { cells, pseudo, shape, options } => options.run(|_| {
                let search = if *pseudo { Search::pseudo_still_life() } else { Search::still_life() };
                Ok(shape.apply(with(search, *cells, Search::with_cells)))
            }),
            Kind::Parent { pattern, gens, margin, options } => options.run(|read_options| {
                let pattern = options.running.read(pattern, options.rule.as_deref(), &read_options)?;
                Ok(with(Search::parent(&pattern, *gens)?, *margin, Search::with_margin))
            }),
            Kind::Complete { file, period, speed, margin, options } => options.run(|read_options| {
                let (path, mut read_options) = (file.clone(), read_options);
                // A two-state rule is applied later, since it would drop the unknown cells of a History file.
                if let Some(rule) = &options.rule {
                    let rule = parse_rule(rule, &options.running.resources, &Limits::default())?.rule;
                    read_options = if rule.states() > 2 { read_options.with_rule(rule) } else { read_options };
                }
                let drawing =
                    watchdog::read_within(options.running.timeout.timeout, move || read_drawing(&path, &read_options));
                let drawing = drawing
                    .unwrap_or(Err(Stop::Timeout.into()))
                    .map_err(|it| Failure::while_reading(it).about(file.display()))?;
                warn(drawing.warnings());
                Ok(with(Search::completion(&drawing).with_motion(*period, *speed)?, *margin, Search::with_margin))
            }),
            Kind::Catalysts(command) => command.execute(),
            Kind::Rules(command) => command.execute(),
        }
    }
}

fn read_drawing(path: &Path, options: &ReadOptions) -> life::Result<PartialPattern> {
    if is_standard_stream(path) {
        PartialPattern::read(stdin(), options)
    } else {
        PartialPattern::read(File::open(path)?, options)
    }
}

impl Options {
    fn wanted(&self) -> Wanted {
        let flags = [(self.all, Wanted::All), (self.count, Wanted::Count), (self.smallest, Wanted::Smallest)];
        flags.into_iter().find(|&(is_set, _)| is_set).map_or(Wanted::First, |(_, wanted)| wanted)
    }

    fn apply(&self, mut search: Search, limits: &Limits) -> Outcome<Search> {
        if let Some(rule) = &self.rule {
            search = search.with_rule_string(parse_rule(rule, &self.running.resources, limits)?)?;
        }
        Ok(with(search.wanting(self.wanted()), self.max_population, Search::with_max_population))
    }

    /// Runs the search that `make` builds, with these options added, and reports on it.
    fn run(&self, make: impl FnOnce(ReadOptions) -> Outcome<Search>) -> Outcome {
        self.running.run(!self.count, |read_options, limits| self.apply(make(read_options)?, limits))
    }
}
