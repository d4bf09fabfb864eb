//! The groups of options that commands share.

use crate::exit::{Failure, Outcome};
use crate::{memory, signals, values};
use clap::Args;
use life::analysis::Symmetry;
use life::format::ReadOptions;
use life::render::Theme;
use life::{Backend, Edges, Limits, Rect, Settings};
use std::time::Duration;

pub const PATTERN_HELP: &str =
    "A file, a folder, - for stdin, a built-in (see `life patterns`), an apgcode, an RLE body, random:WxH or soup:SEED";

const BACKEND_HELP: &str = if cfg!(feature = "gpu") {
    "auto, sparse, hashlife, tiles, streamlife or gpu"
} else {
    "auto, sparse, hashlife, tiles or streamlife"
};

#[derive(Args)]
#[command(next_help_heading = "Pattern")]
pub struct PatternOptions {
    /// Replace the rule: B36/S23, HighLife, B2-a/S12, W30, B3/S23:T64,64, ...
    #[arg(long)]
    rule: Option<String>,
    /// Put it on a bounded grid: dead, torus, mirror, klein, cross or sphere
    #[arg(long, value_parser = values::edges)]
    edges: Option<Edges>,
    /// The grid's size [default: the file's grid, or the pattern's rectangle]
    #[arg(long, value_name = "WxH", value_parser = values::grid_size)]
    grid: Option<(u64, u64)>,
    /// Report, save or draw only this part; identify and census examine only this part
    #[arg(long, value_name = "X,Y,WxH", value_parser = values::window, allow_hyphen_values = true)]
    pub window: Option<Rect>,
    /// The share of live cells in random:WxH
    #[arg(long, default_value = "0.5", value_parser = values::share)]
    pub density: f64,
    /// The seed of random:WxH [default: drawn, then reported]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The symmetry of soup:SEED, by Catagolue's name
    #[arg(long, default_value = "C1")]
    pub symmetry: Symmetry,
    /// In an image, pixels darker than this are alive
    #[arg(long, default_value = "0.5", value_name = "BRIGHTNESS", value_parser = values::share)]
    threshold: f64,
    /// Turn an image's greys into densities
    #[arg(long, conflicts_with = "threshold")]
    dither: bool,
    /// Scale an image to fit this many cells
    #[arg(long, value_name = "WxH", value_parser = values::size::<u32>)]
    image_size: Option<(u32, u32)>,
}

impl PatternOptions {
    pub fn read_options(&self) -> Outcome<ReadOptions> {
        let mut options = ReadOptions::default().with_threshold(self.threshold);
        if let Some(text) = &self.rule {
            if text.contains(':') && (self.edges.is_some() || self.grid.is_some()) {
                return Err(Failure::Usage(
                    "--rule names a grid already; leave out its suffix, or --edges and --grid".into(),
                ));
            }
            let (rule, grid) = values::rule_and_grid(text).map_err(|error| Failure::from(error).about("--rule"))?;
            options = grid.into_iter().fold(options.with_rule(rule), ReadOptions::with_grid);
        }
        options = self.edges.into_iter().fold(options, ReadOptions::with_edges);
        options = self.grid.into_iter().fold(options, |options, (width, height)| options.with_grid_size(width, height));
        options = self
            .image_size
            .into_iter()
            .fold(options, |options, (width, height)| options.with_picture_size(width, height));
        Ok(if self.dither { options.with_dithering() } else { options })
    }

    /// For the commands that print no report.
    pub fn note_drawn_seed(&self, loaded: &crate::source::Loaded) {
        if let (Some(seed), None) = (loaded.seed, self.seed) {
            crate::exit::say("note", format_args!("the seed is {seed}"));
        }
    }

    pub fn windowed(&self, pattern: life::Pattern) -> life::Result<life::Pattern> {
        self.window.as_ref().map_or(Ok(pattern.clone()), |window| pattern.cropped(window))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct MemoryOption {
    /// A cap on the process, like 4GiB [default: 75% of what is available]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
}

impl MemoryOption {
    /// What work may take on top of what the process holds now.
    pub fn left(&self) -> u64 {
        self.memory.map_or_else(life::default_memory, memory::left_of)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// How many threads to use [default: the cores available]
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>)]
    threads: Option<usize>,
    #[command(flatten)]
    pub memory: MemoryOption,
}

impl Resources {
    /// Call it once the pattern is loaded, so that the memory it takes is counted.
    pub fn settings(&self) -> Outcome<Settings> {
        let settings =
            self.threads.into_iter().fold(Settings::default().with_memory(self.memory.left()), Settings::with_threads);
        match std::env::var("LIFE_SIMD").ok().filter(|name| !name.is_empty()) {
            Some(name) => {
                Ok(settings.with_simd(name.parse().map_err(|error| Failure::Usage(format!("LIFE_SIMD: {error}")))?))
            }
            None => Ok(settings),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct Engine {
    #[arg(long, default_value = "auto", help = BACKEND_HELP)]
    backend: Backend,
    #[command(flatten)]
    pub resources: Resources,
}

impl Engine {
    pub fn settings(&self) -> Outcome<Settings> {
        Ok(self.resources.settings()?.with_backend(self.backend))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct Timeout {
    /// Stop after this long, like 30s or 10m, and report what was completed
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub timeout: Option<Duration>,
}

impl Timeout {
    /// Starts the clock. From here on a signal stops the work and leaves it to be reported.
    pub fn start(&self) -> Limits {
        signals::set_has_work_to_save(true);
        self.timeout.into_iter().fold(Limits::default().with_cancel(signals::cancel_flag()), Limits::with_timeout)
    }
}

#[derive(Args)]
pub struct ThemeOption {
    /// The colours of the picture
    #[arg(long, default_value = "light", value_parser = ["light", "dark"])]
    theme: String,
}

impl ThemeOption {
    pub fn get(&self) -> Theme {
        if self.theme == "dark" { Theme::Dark } else { Theme::Light }
    }
}
