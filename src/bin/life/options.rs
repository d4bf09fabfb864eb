//! The groups of options that commands share.

use crate::exit::{Failure, Outcome, tell};
use crate::{memory, progress, signals, values};
use clap::Args;
use life::analysis::Symmetry;
use life::format::{Destination, ReadOptions};
use life::render::Theme;
use life::source::Loader;
use life::{Backend, Edges, Limits, Pattern, Rect, RuleRange, RuleString, Settings, Simd};
use std::path::PathBuf;
use std::time::Duration;

pub const PATTERN_HELP: &str = "A file, FILE.zip/MEMBER, a folder, - for stdin, a built-in (see `life patterns`), \
     an object's name or apgcode, an RLE body, \
     random:WxH or soup:SEED. Add a placing like @gen2,rot90,10,-3 to advance, turn or move it \
     (see `life --help`)";

pub const TIMEOUT_HELP: &str = "Stop after this long, like 30s or 10m, and report what was completed";

/// Replaces the help of --timeout, for commands that have no partial result to report.
pub fn give_up_help(timeout: clap::Arg) -> clap::Arg {
    timeout.help("Give up after this long, like 30s or 10m")
}

const BACKEND_HELP: &str = if cfg!(feature = "gpu") {
    "The simulation algorithm: auto, sparse, hashlife, tiles, ranged, streamlife or gpu"
} else {
    "The simulation algorithm: auto, sparse, hashlife, tiles, ranged or streamlife"
};

// The options of every command that loads patterns.
#[derive(Args)]
pub struct CommonOptions {
    #[command(flatten)]
    pub pattern: PatternOptions,
    #[command(flatten)]
    pub resources: Resources,
    #[command(flatten)]
    pub timeout: Timeout,
}

#[derive(Args)]
#[command(next_help_heading = "Pattern")]
pub struct PatternOptions {
    /// Use this rule instead of the pattern's own: B36/S23, HighLife, B2-a/S12, 345/2/4, R2,C2,S6-9,B7-8, Bosco,
    /// WireWorld, B3/S23:T64,64, or a rule file's name or path. End it with a colon to drop the pattern's bounded grid
    #[arg(long)]
    rule: Option<String>,
    /// Also look for rule files in this folder: after the pattern's folder, and before LIFE_RULES and Golly's folders.
    /// Saved patterns include a copy of their rule file
    #[arg(long, value_name = "DIR")]
    rules: Vec<PathBuf>,
    /// Count the marked cells of a History or Super pattern in its population and bounding box, as Golly does. The
    /// marks are kept with or without this option
    #[arg(long)]
    states: bool,
    /// Put the pattern on a bounded grid with these edges: dead, torus, mirror, klein, cross or sphere
    #[arg(long)]
    edges: Option<Edges>,
    /// The size of the bounded grid, in cells [default: the file's grid, or the pattern's rectangle]
    #[arg(long, value_name = "WxH", value_parser = values::grid_size)]
    grid: Option<(u64, u64)>,
    /// Report, save or draw only this rectangle, whose top-left cell is X,Y. Commands that analyse a pattern ignore the
    /// cells outside it
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true)]
    pub window: Option<Rect>,
    /// The fraction of cells that are alive in a random:WxH or soup:SEED pattern, like 0.35 or 35%
    #[arg(long, default_value = "0.5", value_parser = values::share)]
    pub density: f64,
    /// The seed of a random:WxH pattern [default: chosen at random, and reported]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The symmetry of a soup:SEED pattern, as Catagolue names it: C1, D4_+1, ...
    #[arg(long, default_value = "C1")]
    pub symmetry: Symmetry,
    /// When reading an image, pixels darker than this (from 0 to 1) become live cells
    #[arg(long, default_value = "0.5", value_name = "BRIGHTNESS", value_parser = values::share)]
    threshold: f64,
    /// When reading an image, dither it: darker greys become denser live cells
    #[arg(long, conflicts_with = "threshold")]
    dither: bool,
    /// When reading an image, scale it to fit this many cells
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    image_size: Option<(u32, u32)>,
    /// When PATTERN is a folder, also read the patterns in its subfolders
    #[arg(long)]
    pub recursive: bool,
}

/// Parses a rule, or finds its file. This is not a clap value parser, since a bad rule is bad input (exit code 1) and
/// not wrong usage (2).
pub fn parse_rule(text: &str, resources: &Resources, limits: &Limits) -> Outcome<RuleString> {
    find_rule(text, resources, limits).map_err(about_rule)
}

/// Parses a rule, or finds its file in the usual folders.
pub fn find_rule(text: &str, resources: &Resources, limits: &Limits) -> life::Result<RuleString> {
    let options = ReadOptions::default().with_memory(resources.memory_left()).with_limits(limits.clone());
    options.with_usual_rule_folders().find_rule(text)
}

pub fn about_rule(error: life::Error) -> Failure {
    Failure::while_reading(error).about("--rule")
}

impl PatternOptions {
    pub fn read_options(&self) -> Outcome<ReadOptions> {
        let mut options = ReadOptions::default().with_threshold(self.threshold).with_usual_rule_folders();
        for folder in &self.rules {
            if !folder.is_dir() {
                return Err(Failure::Failed("this is no folder; to use one rule file, give it to --rule".into())
                    .about(format_args!("--rules {}", folder.display())));
            }
            options = options.with_rule_folder(folder);
        }
        if self.states {
            options = options.with_all_states();
        }
        if let Some(text) = &self.rule {
            options = options.with_rule_name(text).map_err(about_rule)?;
        }
        if options.chooses_grid() && (self.edges.is_some() || self.grid.is_some()) {
            let advice = "--rule names a grid already; leave out its suffix, or --edges and --grid";
            return Err(Failure::Usage(advice.into()));
        }
        if let Some(edges) = self.edges {
            options = options.with_edges(edges);
        }
        if let Some((width, height)) = self.grid {
            options = options.with_grid_size(width, height);
        }
        if let Some((width, height)) = self.image_size {
            options = options.with_picture_size(width, height);
        }
        Ok(if self.dither { options.with_dithering() } else { options })
    }

    /// Crops a result to --window, if that was given.
    pub fn within_window(&self, pattern: Pattern) -> Outcome<Pattern> {
        Ok(self.window.as_ref().map(|window| pattern.cropped(window)).transpose()?.unwrap_or(pattern))
    }

    pub fn loader(&self, read_options: ReadOptions) -> Loader {
        let loader = Loader::new(read_options).with_density(self.density).with_symmetry(self.symmetry);
        match self.seed {
            Some(seed) => loader.with_seed(seed),
            None => loader,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// How many threads to use [default: the cores available]
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>)]
    pub threads: Option<usize>,
    /// The memory limit for the whole process, like 4GiB [default: 75% of what is available]
    #[arg(long, value_name = "SIZE", value_parser = life::parse_memory)]
    memory: Option<u64>,
}

impl Resources {
    /// Returns how many bytes the work may use on top of what the process holds now.
    pub fn memory_left(&self) -> u64 {
        self.memory.map_or_else(life::default_memory, memory::left_of)
    }

    /// Returns the engine settings. Call this after loading the pattern, so that the pattern's memory is counted.
    pub fn settings(&self) -> Outcome<Settings> {
        let mut settings = Settings::default().with_memory(self.memory_left());
        if let Some(threads) = self.threads {
            settings = settings.with_threads(threads);
        }
        if let Some(simd) = Simd::from_environment().map_err(Failure::usage)? {
            settings = settings.with_simd(simd);
        }
        Ok(settings)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct BackendOption {
    #[arg(long, default_value = "auto", help = BACKEND_HELP, display_order = 0)]
    backend: Backend,
}

impl BackendOption {
    pub fn settings(&self, common: &CommonOptions) -> Outcome<Settings> {
        Ok(common.resources.settings()?.with_backend(self.backend))
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Resources")]
pub struct Timeout {
    #[arg(long, value_name = "TIME", value_parser = values::duration, help = TIMEOUT_HELP)]
    pub timeout: Option<Duration>,
}

impl Timeout {
    /// Starts the timeout. Returns limits that also stop at a signal and print the library's notices.
    pub fn start(self) -> Limits {
        let limits = Limits::default().with_cancel(signals::cancel_flag()).with_notices(tell);
        match self.timeout {
            Some(timeout) => limits.with_timeout(timeout),
            None => limits,
        }
    }
}

/// Returns `limits` with a progress bar that counts in `unit`. From this call on, a signal does not end the process at
/// once: it stops the work, so that the partial result can be reported.
pub fn begin_work(limits: &Limits, unit: &'static str) -> Limits {
    signals::set_has_work_to_save(true);
    progress::with_bar(limits.clone(), unit)
}

#[derive(Args)]
pub struct RangeOptions {
    /// Keep to rules that have all transitions of this one [default: B/S]
    #[arg(long, value_name = "RULE")]
    min_rule: Option<String>,
    /// Keep to rules that have only transitions of this one [default: all but B0]
    #[arg(long, value_name = "RULE")]
    max_rule: Option<String>,
    /// Keep to rules that depend only on the number of neighbours [default: all isotropic rules]
    #[arg(long)]
    totalistic: bool,
}

impl RangeOptions {
    pub fn range(&self) -> Outcome<RuleRange> {
        let parsed = |text: &Option<String>, option: &str| {
            text.as_deref().map(str::parse).transpose().map_err(|error: life::Error| Failure::from(error).about(option))
        };
        Ok(RuleRange::new(
            parsed(&self.min_rule, "--min-rule")?,
            parsed(&self.max_rule, "--max-rule")?,
            self.totalistic,
        )?)
    }
}

#[derive(Args)]
pub struct ThemeOption {
    /// The picture's colour theme. A rule with more than two states gets the other background if its colours need it
    #[arg(long, default_value = "light", value_name = "light|dark")]
    pub theme: Theme,
}

#[derive(Args)]
pub struct CheckpointInterval {
    /// The time between checkpoints
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = values::duration)]
    #[arg(default_value = values::format_duration(Destination::CHECKPOINT_INTERVAL))]
    pub checkpoint_every: Duration,
}

/// Returns a builder with an option, if that was given.
pub fn with<Builder, T>(builder: Builder, option: Option<T>, set: impl FnOnce(Builder, T) -> Builder) -> Builder {
    match option {
        Some(value) => set(builder, value),
        None => builder,
    }
}
