//! Advancing a pattern and drawing it, as one picture or as an animation.

use crate::allowance::Allowance;
use crate::engine::{Claim, Settings, Simulation};
use crate::error::{Error, ErrorKind, Result, Stop, early_stop};
use crate::format::Destination;
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::render::{Canvas, Picture, PictureFormat, write_gif_within};
use num_bigint::BigUint;
use std::collections::VecDeque;
use std::time::Duration;

/// A picture of a pattern's future.
///
/// ```
/// use life::render::{Canvas, PictureFormat};
/// use life::{format::Destination, run::Drawing};
///
/// let lap = Drawing::new(Canvas::default()).with_frames(4, 1u8, std::time::Duration::from_millis(100));
/// let mut nowhere = Destination::stream("nowhere", std::io::sink());
/// let glider = "bo$2bo$3o!".parse()?;
/// let drawn = lap.write(&glider, PictureFormat::Gif, &mut nowhere, &Default::default(), &Default::default())?;
/// assert_eq!(drawn.generation, 3u8.into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drawing {
    canvas: Canvas,
    generations_before: BigUint,
    oldest_age: u16,
    frames: u16,
    generations_per_frame: BigUint,
    delay: Duration,
}

/// How far a [`Drawing`] came.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawn {
    /// The last generation that was drawn.
    pub generation: BigUint,
    /// Why that is not the last one asked for, if it is not.
    pub stop: Option<Stop>,
}

impl Drawing {
    /// One picture of the pattern as it is.
    pub fn new(canvas: Canvas) -> Self {
        Self {
            canvas,
            generations_before: BigUint::ZERO,
            oldest_age: 0,
            frames: 1,
            generations_per_frame: 1u8.into(),
            delay: Duration::ZERO,
        }
    }

    /// Advances so many generations first.
    #[must_use]
    pub fn after(self, generations: impl Into<BigUint>) -> Self {
        Self { generations_before: generations.into(), ..self }
    }

    /// Colours each cell by how long it has lived, up to so many generations.
    #[must_use]
    pub fn with_ages(self, generations: u16) -> Self {
        Self { oldest_age: generations, ..self }
    }

    /// Draws `count` frames that are some `generations` apart, each shown for `delay`. Unless the canvas
    /// has a window, they share one that holds them all.
    #[must_use]
    pub fn with_frames(self, count: u16, generations: impl Into<BigUint>, delay: Duration) -> Self {
        Self { frames: count, generations_per_frame: generations.into(), delay, ..self }
    }

    /// Runs, draws and writes. After an early stop it writes what was completed.
    pub fn write(
        &self,
        pattern: &Pattern,
        format: PictureFormat,
        destination: &mut Destination,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Drawn> {
        if self.frames > 1 && format != PictureFormat::Gif {
            return Err(Error::Invalid("only a GIF can hold several frames".into()));
        }
        let began = Instant::now();
        // A plain picture is drawn when the simulation is over, so that can have all the memory.
        let settings = if self.frames > 1 || self.oldest_age > 0 { settings.pooled() } else { settings.resolved() };
        let mut history = History::new(pattern, self.oldest_age, &settings)?;
        let stop = early_stop(history.advance_to(&(pattern.generation() + &self.generations_before), limits))?;
        let mut drawn = Drawn { generation: history.simulation.generation().clone(), stop };
        if self.frames > 1 {
            self.animate(history, destination, limits, began, &mut drawn)?;
            return Ok(drawn);
        }
        let limits = limits.with_grace_after(began);
        let last = history.simulation.pattern()?;
        let History { simulation, mut recent, .. } = history;
        drop(simulation);
        let allowance = allowance_beside(&last, &settings, &limits);
        let picture = self.canvas.draw_within(&last, recent.make_contiguous(), &allowance)?;
        match format {
            PictureFormat::Png => destination.write_result("png", |output| picture.write_png_within(output, &limits)),
            PictureFormat::Svg => destination.write_result("svg", |output| picture.write_svg(limits.watch(output))),
            PictureFormat::Gif => destination
                .write_result("gif", |output| write_gif_within([Ok(picture.clone())], self.delay, output, &allowance)),
        }?;
        Ok(drawn)
    }

    /// Draws the frames from where the history stands, and notes in `drawn` how far it came.
    fn animate(
        &self,
        mut history: History,
        destination: &mut Destination,
        limits: &Limits,
        began: Instant,
        drawn: &mut Drawn,
    ) -> Result<()> {
        let (first, before_first) = (history.simulation.pattern()?, history.recent.clone());
        let mut canvas = self.canvas.clone();
        if !canvas.has_window()
            && let Some(window) = self.window_of_all_frames(&mut history.simulation, &first, limits)?
        {
            canvas = canvas.with_window(window);
        }
        // If the file fails, this runs again for another.
        destination.write_result("gif", |output| {
            if history.simulation.generation() != first.generation() {
                history.simulation.load(&first)?;
                history.recent.clone_from(&before_first);
            }
            drawn.generation = first.generation().clone();
            let first_frame = history.draw(&canvas, &limits.with_grace_after(began));
            let allowance = allowance_beside(&first, &history.settings, limits);
            let later_frames = self.later_generations(&first).map_while(|generation| {
                let frame = history.advance_to(&generation, limits).and_then(|()| history.draw(&canvas, limits));
                let is_refused = |error: &Error| error.kind() == ErrorKind::Memory;
                match frame.as_ref().err().and_then(|error| error.stop().or(is_refused(error).then_some(Stop::Memory)))
                {
                    Some(stop) => {
                        drawn.stop = drawn.stop.or(Some(stop));
                        None
                    }
                    None => {
                        drawn.generation = generation;
                        Some(frame)
                    }
                }
            });
            write_gif_within(std::iter::once(first_frame).chain(later_frames), self.delay, output, &allowance)
        })
    }

    /// Those of the frames after the first.
    fn later_generations(&self, first: &Pattern) -> impl Iterator<Item = BigUint> {
        (1..self.frames).map(|frame| first.generation() + &self.generations_per_frame * frame)
    }

    /// It takes a run through the frames of its own.
    fn window_of_all_frames(
        &self,
        simulation: &mut Simulation,
        first: &Pattern,
        limits: &Limits,
    ) -> Result<Option<Rect>> {
        let mut window = first.extent();
        for generation in self.later_generations(first) {
            if early_stop(simulation.advance_to(&generation, limits))?.is_some() {
                break;
            }
            window = [window, simulation.bounding_box()?].into_iter().flatten().reduce(|a, b| a.union(&b));
        }
        Ok(window)
    }
}

fn allowance_beside(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Allowance {
    Allowance::new(Some(settings.memory()), limits, None).less(pattern.tree().bytes())
}

/// A simulation that remembers the generations just before the one that it stands at.
struct History {
    simulation: Simulation,
    /// Oldest first.
    recent: VecDeque<Pattern>,
    /// How many it remembers.
    length: u16,
    /// For those.
    claim: Claim,
    settings: Settings,
}

impl History {
    fn new(pattern: &Pattern, length: u16, settings: &Settings) -> Result<Self> {
        let simulation = Simulation::new(pattern, settings)?;
        Ok(Self { simulation, recent: VecDeque::new(), length, claim: settings.claim(), settings: settings.clone() })
    }

    fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> Result<()> {
        if self.simulation.generation() + self.length < *target {
            self.recent.clear();
            self.simulation.advance_to(&(target - self.length), limits)?;
        }
        while self.simulation.generation() < target {
            let before = self.simulation.pattern()?;
            // Drawing adds a density to each square.
            let bytes: u64 = self.recent.iter().chain([&before]).map(|pattern| pattern.tree().bytes() / 4 * 5).sum();
            self.claim.raise_to(bytes as usize)?;
            self.simulation.advance(1u8, limits)?;
            self.recent.push_back(before);
            if self.recent.len() > self.length.into() {
                self.recent.pop_front();
            }
        }
        Ok(())
    }

    fn draw(&mut self, canvas: &Canvas, limits: &Limits) -> Result<Picture> {
        let pattern = self.simulation.pattern()?;
        canvas.draw_within(&pattern, self.recent.make_contiguous(), &allowance_beside(&pattern, &self.settings, limits))
    }
}
