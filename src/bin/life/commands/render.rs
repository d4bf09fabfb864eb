use crate::exit::{Exit, Failure, Outcome, early_stop, explain};
use crate::options::{Engine, PATTERN_HELP, PatternOptions, ThemeOption, Timeout};
use crate::progress::Bar;
use crate::report::abridged;
use crate::save::Destination;
use crate::source::{Sources, extension};
use crate::values;
use life::render::{Canvas, Picture, write_gif};
use life::{BigUint, Limits, Pattern, Rect, Simulation, Stop};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

/// Draw a pattern as a PNG, an SVG or an animated GIF
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life render gosper --gens 1e9 -o stream.png
  life render r-pentomino --gens 200 --age --grid-lines --theme dark -o r.svg
  life render pulsar --frames 3 --delay 300ms -o pulsar.gif")]
pub struct Render {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// The picture to write: .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Advance this many generations first
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    /// The picture's size in pixels [default: to suit the pattern, up to 800x800]
    #[arg(long, value_name = "WxH", value_parser = values::size::<u32>)]
    size: Option<(u32, u32)>,
    /// The width of a cell in pixels [default: what fits]
    #[arg(long, value_name = "PIXELS", visible_alias = "scale", value_parser = values::positive::<u32>)]
    cell_size: Option<u32>,
    /// Draw lines between cells of four pixels or more
    #[arg(long)]
    grid_lines: bool,
    /// Colour cells by their age over the last N generations [default N: 32]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "32", value_parser = clap::value_parser!(u16).range(1..=1000))]
    age: Option<u16>,
    /// The number of frames of a GIF
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    frames: Option<u16>,
    /// The generations from one frame to the next
    #[arg(long, value_name = "N", default_value = "1", requires = "frames", value_parser = values::positive::<BigUint>)]
    every: BigUint,
    /// How long each frame shows
    #[arg(long, value_name = "TIME", default_value = "80ms", requires = "frames", value_parser = values::duration)]
    delay: Duration,
    #[command(flatten)]
    theme: ThemeOption,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    timeout: Timeout,
}

/// A simulation that remembers the generations just before the one that it stands at.
struct Film {
    simulation: Simulation,
    recent: VecDeque<Pattern>,
    memory: u16,
}

impl Film {
    fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> life::Result<()> {
        if self.simulation.generation() + self.memory < *target {
            self.recent.clear();
            self.simulation.advance_to(&(target - self.memory), limits)?;
        }
        while self.simulation.generation() < target {
            let before = self.simulation.pattern()?;
            self.simulation.advance(1u8, limits)?;
            self.recent.push_back(before);
            self.recent.drain(..self.recent.len().saturating_sub(self.memory.into()));
        }
        Ok(())
    }

    fn draw(&mut self, canvas: &Canvas) -> life::Result<Picture> {
        canvas.draw_aged(&self.simulation.pattern()?, self.recent.make_contiguous())
    }
}

impl Render {
    pub fn execute(self) -> Outcome {
        let kind = extension(&self.output);
        match &*kind {
            "png" | "svg" if self.frames.is_some() => {
                return Err(Failure::Usage("--frames needs a name that ends in .gif".into()));
            }
            "png" | "svg" | "gif" => {}
            _ => return Err(Failure::Usage("the picture's name must end in .png, .svg or .gif".into())),
        }
        let file = Destination::new(&self.output)?;
        let loaded = Sources::load_one(&self.source, &self.pattern, &self.engine.resources.memory)?;
        self.pattern.note_drawn_seed(&loaded);
        let (start, limits) =
            (loaded.document.pattern(), Bar::new("generation").watching(self.timeout.start(), [0.0, 1.0]));
        let simulation = Simulation::new(start, &self.engine.settings()?)?;
        let mut film = Film { simulation, recent: VecDeque::new(), memory: self.age.unwrap_or(0) };
        let mut stop = early_stop(film.advance_to(&(start.generation() + &self.gens), &limits))?;
        match &*kind {
            "gif" => stop = stop.or(self.animate(&mut film, &file, &limits)?),
            "png" => film.draw(&self.canvas(None)).map(|picture| file.write(|output| picture.write_png(output)))??,
            _ => film.draw(&self.canvas(None)).map(|picture| file.write(|output| picture.write_svg(output)))??,
        }
        stop.into_iter().for_each(|stop| {
            explain(
                stop,
                format_args!("at generation {}, which is the last one drawn", abridged(film.simulation.generation())),
            )
        });
        Ok(Exit::after(stop))
    }

    fn canvas(&self, fallback_window: Option<Rect>) -> Canvas {
        let canvas = Canvas::default().with_theme(self.theme.get());
        let canvas = self.size.into_iter().fold(canvas, |canvas, (width, height)| canvas.with_size(width, height));
        let canvas = self.cell_size.into_iter().fold(canvas, Canvas::with_cell_size);
        let canvas = self.pattern.window.clone().or(fallback_window).into_iter().fold(canvas, Canvas::with_window);
        if self.grid_lines { canvas.with_grid_lines() } else { canvas }
    }

    /// Runs through the frames twice: first to find a window that holds them all.
    fn animate(&self, film: &mut Film, file: &Destination, limits: &Limits) -> Outcome<Option<Stop>> {
        let first = film.simulation.pattern()?;
        let generations = (1..self.frames.unwrap_or(1)).map(|frame| first.generation() + &self.every * frame);
        let (mut window, mut stop) = (first.grid().and_then(|grid| grid.rect()).or_else(|| first.bounding_box()), None);
        for generation in generations.clone().filter(|_| self.pattern.window.is_none()) {
            if early_stop(film.simulation.advance_to(&generation, limits))?.is_some() {
                break;
            }
            window = window.into_iter().chain(film.simulation.bounding_box()?).reduce(|a, b| a.union(&b));
        }
        film.simulation.load(&first)?;
        let canvas = self.canvas(window);
        let opening = film.draw(&canvas)?;
        let rest = generations.map_while(|generation| match film.advance_to(&generation, limits) {
            Err(life::Error::Stopped(reason)) => stop.replace(reason).and(None),
            advanced => Some(advanced.and_then(|()| film.draw(&canvas))),
        });
        file.write(|output| write_gif([Ok(opening)].into_iter().chain(rest), self.delay, output))?;
        Ok(stop)
    }
}
