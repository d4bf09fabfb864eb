//! `life render`: draws a pattern to an image file.

use crate::exit::{Exit, Failure, Outcome};
use crate::formatting::abridged;
use crate::inputs::Inputs;
use crate::options::{BackendOption, CommonOptions, PATTERN_HELP, ThemeOption, begin_work};
use crate::values;
use life::BigUint;
use life::format::Destination;
use life::render::{Canvas, PictureFormat};
use life::run::Drawing;
use std::path::PathBuf;
use std::time::Duration;

/// Draw a pattern as a PNG, an SVG or an animated GIF
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life render gosper --gens 1e9 -o stream.png
  life render r-pentomino --gens 200 --age --grid-lines --theme dark -o r.svg
  life render wireworld --gens 30 -o diodes.gif
  life render acorn --to 5206 --without-ships -o ash.png
  life render copperhead --counter --grid-lines --delay 200ms -o copperhead.gif")]
pub struct Render {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// The picture to write: .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Advance this many generations first
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    /// Advance to this generation first
    #[arg(long, value_name = "G", conflicts_with = "gens", value_parser = values::count, allow_negative_numbers = true)]
    to: Option<BigUint>,
    /// Frame the picture without regard to spaceships, so that escaping gliders do not shrink the rest
    #[arg(long, conflicts_with = "window")]
    without_ships: bool,
    /// Write the generation number below the cells
    #[arg(long)]
    counter: bool,
    /// The picture's size in pixels [default: to suit the pattern, up to 800x800]
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    size: Option<(u32, u32)>,
    /// The width of a cell in pixels [default: what fits]
    #[arg(long, value_name = "PIXELS", value_parser = values::positive::<u32>)]
    cell_size: Option<u32>,
    /// Draw lines between cells, if cells are at least four pixels wide
    #[arg(long)]
    grid_lines: bool,
    /// Draw cells as their rule's icons, if it has any and cells are at least seven pixels wide
    #[arg(long, conflicts_with = "age")]
    icons: bool,
    /// Colour cells by their age over the last N generations [default N: 32]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "32", value_parser = values::positive::<u32>)]
    age: Option<u32>,
    /// The number of frames of a GIF [default: one period of an oscillator or a ship, which the camera follows; else 1]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    frames: Option<u32>,
    /// The number of generations from one GIF frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = values::positive::<BigUint>)]
    every: Option<BigUint>,
    #[arg(long, value_name = "TIME", value_parser = values::duration, help = format!(
        "How long each GIF frame shows, in steps of 10ms from 20ms [default: {}]",
        values::format_duration(Drawing::DEFAULT_DELAY)
    ))]
    delay: Option<Duration>,
    #[command(flatten)]
    theme: ThemeOption,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    backend: BackendOption,
}

impl Render {
    pub fn execute(self) -> Outcome {
        let Some(format) = PictureFormat::for_path(&self.output) else {
            return Err(Failure::Usage("the picture's name must end in .png, .svg or .gif".into()));
        };
        let drawing = self.drawing();
        drawing.check(format).map_err(Failure::usage)?;
        let mut file = Destination::file(&self.output)?;
        let input = Inputs::new(&[self.source], &self.common)?.load_one()?;
        input.label.note_drawn_seed();
        let limits = begin_work(&input.limits, "generation");
        let drawn = drawing.write(
            input.document.pattern(),
            format,
            &mut file,
            &self.backend.settings(&self.common)?,
            &limits,
        )?;
        let generation = abridged(&drawn.generation);
        Ok(Exit::explained(drawn.stop, format_args!("at generation {generation}, which is the last one drawn")))
    }

    fn drawing(&self) -> Drawing {
        let mut drawing = Drawing::new(self.canvas()).after(self.gens.clone()).with_ages(self.age.unwrap_or(0));
        if let Some(generation) = &self.to {
            drawing = drawing.at(generation.clone());
        }
        if self.counter {
            drawing = drawing.with_counter();
        }
        if self.without_ships {
            drawing = drawing.without_ships();
        }
        drawing = self.frames.into_iter().fold(drawing, Drawing::with_frames);
        drawing = self.every.clone().into_iter().fold(drawing, Drawing::every);
        self.delay.into_iter().fold(drawing, Drawing::with_delay)
    }

    fn canvas(&self) -> Canvas {
        let mut canvas = Canvas::default().with_theme(self.theme.theme);
        if let Some((width, height)) = self.size {
            canvas = canvas.with_size(width, height);
        }
        if let Some(pixels) = self.cell_size {
            canvas = canvas.with_cell_size(pixels);
        }
        if let Some(window) = &self.common.pattern.window {
            canvas = canvas.with_window(window.clone());
        }
        if self.icons {
            canvas = canvas.with_icons();
        }
        if self.grid_lines { canvas.with_grid_lines() } else { canvas }
    }
}
