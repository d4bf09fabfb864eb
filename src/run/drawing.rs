//! Advancing a pattern and drawing it, as one picture or as an animation.

use super::history::History;
use super::plan::End;
use crate::allowance::Allowance;
use crate::analysis::census::short_cycle::short_cycle;
use crate::engine::{Settings, Simulation};
use crate::error::{Error, Result, Stop, early_stop, unless_cut_short};
use crate::format::Destination;
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::render::{Canvas, Counter, Picture, PictureFormat, write_gif};
use crate::toolkit::objects::box_without_ships;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::time::Duration;

/// The options for advancing a pattern and drawing it, as a picture or an animation.
///
/// ```
/// use life::render::{Canvas, PictureFormat};
/// use life::{format::Destination, run::Drawing};
///
/// let lap = Drawing::new(Canvas::default()).with_frames(4);
/// let mut nowhere = Destination::stream("nowhere", std::io::sink());
/// let glider = "bo$2bo$3o!".parse()?;
/// let drawn = lap.write(&glider, PictureFormat::Gif, &mut nowhere, &Default::default(), &Default::default())?;
/// assert_eq!(drawn.generation, 3u8.into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drawing {
    canvas: Canvas,
    start: End,
    oldest_age: u32,
    has_counter: bool,
    leaves_out_ships: bool,
    /// The number of frames of a GIF. `None` is one period.
    frames: Option<u32>,
    generations_per_frame: BigUint,
    delay: Duration,
    /// Whether `frames`, `generations_per_frame` or `delay` was set, which requires the GIF format.
    is_animated: bool,
}

/// The outcome of writing a [`Drawing`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawn {
    /// The last generation that was drawn.
    pub generation: BigUint,
    /// The limit that stopped the drawing before the requested generation, if any.
    pub stop: Option<Stop>,
}

impl Drawing {
    /// How long a frame of a GIF shows by default: slow enough to follow a glider.
    pub const DEFAULT_DELAY: Duration = Duration::from_millis(80);
    /// The most generations that cells can be coloured by. Each is kept in memory.
    pub const MAX_AGE: u32 = 1000;
    /// The most frames of a GIF: a quarter of an hour at the default pace.
    pub const MAX_FRAMES: u32 = 10_000;

    /// Creates a drawing of the pattern at its current generation.
    ///
    /// A GIF of an oscillator or a ship gets as many frames as make it loop without a seam, if that takes at most
    /// 1,000. Unless the canvas has a window, the frames follow a ship. Any other pattern gets one frame.
    pub fn new(canvas: Canvas) -> Self {
        Self {
            canvas,
            start: End::After(BigUint::ZERO),
            oldest_age: 0,
            has_counter: false,
            leaves_out_ships: false,
            frames: None,
            generations_per_frame: 1u8.into(),
            delay: Self::DEFAULT_DELAY,
            is_animated: false,
        }
    }

    /// Advances the pattern by `generations` before drawing.
    #[must_use]
    pub fn after(self, generations: impl Into<BigUint>) -> Self {
        Self { start: End::After(generations.into()), ..self }
    }

    /// Advances to a generation first, which must not be before the pattern's.
    #[must_use]
    pub fn at(self, generation: impl Into<BigUint>) -> Self {
        Self { start: End::At(generation.into()), ..self }
    }

    /// Writes the generation below the cells.
    #[must_use]
    pub fn with_counter(self) -> Self {
        Self { has_counter: true, ..self }
    }

    /// Fits the picture to everything except the spaceships, so that escaped ships do not shrink the rest to a speck.
    /// Has no effect if the canvas has a window.
    #[must_use]
    pub fn without_ships(self) -> Self {
        Self { leaves_out_ships: true, ..self }
    }

    /// Colours each cell by how long it has lived, up to an age of `generations`.
    #[must_use]
    pub fn with_ages(self, generations: u32) -> Self {
        Self { oldest_age: generations, ..self }
    }

    /// Draws `count` frames of a GIF, in place of one period. Unless the canvas has a window, they share one that holds
    /// them all.
    #[must_use]
    pub fn with_frames(self, count: u32) -> Self {
        Self { frames: Some(count), is_animated: true, ..self }
    }

    /// Sets the generations from one frame of a GIF to the next. The default is 1.
    #[must_use]
    pub fn every(self, generations: impl Into<BigUint>) -> Self {
        Self { generations_per_frame: generations.into(), is_animated: true, ..self }
    }

    /// Sets how long each frame of a GIF shows.
    #[must_use]
    pub fn with_delay(self, delay: Duration) -> Self {
        Self { delay, is_animated: true, ..self }
    }

    /// Refuses options that are out of range, or that `format` has no use for. [`write`](Self::write) does this first.
    pub fn check(&self, format: PictureFormat) -> Result<()> {
        let fault = if self.is_animated && format != PictureFormat::Gif {
            "frames, their spacing and their delay need a GIF".into()
        } else if self.frames.is_some_and(|count| !(1..=Self::MAX_FRAMES).contains(&count)) {
            format!("a GIF has from 1 to {} frames", Self::MAX_FRAMES)
        } else if self.generations_per_frame == BigUint::ZERO {
            "frames must be at least one generation apart".into()
        } else if self.oldest_age > Self::MAX_AGE {
            format!("ages go back at most {} generations", Self::MAX_AGE)
        } else {
            return Ok(());
        };
        Err(Error::Invalid(fault))
    }

    /// Advances the pattern, draws it and writes the picture. After an early stop, writes what was completed.
    pub fn write(
        &self,
        pattern: &Pattern,
        format: PictureFormat,
        destination: &mut Destination,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Drawn> {
        self.check(format)?;
        let count = self.frames.or((format != PictureFormat::Gif).then_some(1));
        let may_move = count != Some(1);
        // Ages are those of the live cells. Otherwise marks are drawn, and the picture fits them too.
        let pattern = &if self.oldest_age > 0 { pattern.without_marks()? } else { pattern.clone() }.counting_marks();
        let began = Instant::now();
        // A plain picture is drawn after the simulation is dropped, so the simulation can have all the memory.
        let settings = if may_move || self.oldest_age > 0 { settings.pooled() } else { settings.resolved() };
        let mut history = History::new(pattern, self.oldest_age, &settings)?;
        let start = self.start.generation(pattern.generation());
        history.simulation.distance_to(&start)?;
        let stop = early_stop(history.advance_to(&start, limits))?;
        let mut drawn = Drawn { generation: history.simulation.generation().clone(), stop };
        let frames = match count {
            Some(count) => Frames::fixed_camera(count),
            None if stop.is_some() => Frames::fixed_camera(1),
            None => {
                let frames = self.one_period(&mut history, limits);
                drawn.stop = frames.as_ref().err().and_then(Error::stop);
                if drawn.stop.is_some() { Frames::fixed_camera(1) } else { frames? }
            }
        };
        if frames.count > 1 {
            self.animate(history, &frames, destination, limits, began, &mut drawn)?;
            return Ok(drawn);
        }
        let limits = limits.with_grace_after(began);
        let last = history.simulation.pattern()?;
        let History { simulation, mut recent, .. } = history;
        drop(simulation);
        let allowance = allowance_beside(&last, &settings, &limits);
        let mut canvas = self.canvas_with_counter(&self.canvas, last.generation(), last.generation());
        if self.leaves_out_ships
            && !canvas.has_window()
            && let Some(window) = box_without_ships(&last, &settings, &limits)?
        {
            canvas = canvas.with_window(window);
        }
        let picture = canvas.draw_within(&last, recent.make_contiguous(), &allowance)?;
        match format {
            PictureFormat::Png => destination.write_result("png", |output| picture.write_png_within(output, &limits)),
            PictureFormat::Svg => destination.write_result("svg", |output| picture.write_svg(limits.watch(output))),
            PictureFormat::Gif => destination
                .write_result("gif", |output| write_gif([Ok(picture.clone())], self.delay, output, &allowance)),
        }?;
        Ok(drawn)
    }

    /// Returns a copy of `canvas` with a generation counter, if one was asked for. `last` is the last frame's
    /// generation.
    fn canvas_with_counter(&self, canvas: &Canvas, generation: &BigUint, last: &BigUint) -> Canvas {
        if self.has_counter { canvas.clone().with_counter(Counter::new(generation, last)) } else { canvas.clone() }
    }

    /// Returns the frames of a seamless loop, if the pattern is an oscillator or a ship. Otherwise returns a single
    /// frame, and tells the user why in a note.
    fn one_period(&self, history: &mut History, limits: &Limits) -> Result<Frames> {
        /// Nobody watches a longer loop.
        const MOST_FRAMES: u64 = 1000;
        /// The timeout of the search for a period. An oscillator that suits a GIF is recognised far sooner, and a large
        /// soup would take minutes to rule out.
        const TIME_FOR_PERIOD: Duration = Duration::from_secs(1);
        let first = history.simulation.pattern()?;
        // Marks that can stop a birth cannot be left out, so the period is then that of all states.
        let live = first.without_marks().unwrap_or_else(|_| first.clone());
        let cycle = short_cycle(&live, &history.settings, &limits.clone().with_timeout(TIME_FOR_PERIOD));
        limits.check()?;
        let one_frame = |reason: String| {
            limits.note(format!("{reason}, so the GIF has one frame unless their number is given"));
            Ok(Frames::fixed_camera(1))
        };
        let Some(cycle) = unless_cut_short(cycle)?.flatten() else {
            return one_frame("a quick look finds no period".into());
        };
        if !cycle.starts_with(&first) {
            return one_frame(format!("it is periodic only from generation {}", cycle.first.generation()));
        }
        let stride = (&self.generations_per_frame % cycle.period).to_u64().expect("it is below the period");
        let count = cycle.period / cycle.period.gcd(&stride);
        if count > MOST_FRAMES {
            return one_frame(format!("a period takes {count} frames"));
        }
        // To colour ages, the first frame needs as much history as the last. Take that history from a later period.
        if count > 1 && history.recent.len() < self.oldest_age as usize {
            let laps = u64::from(self.oldest_age).div_ceil(cycle.period);
            let ran = history.advance_to(&(first.generation() + laps * cycle.period), limits);
            history.simulation.load(&first)?;
            let back = cycle.displacement.each_ref().map(|distance| -distance * laps);
            let allowance = history.settings.allowance(limits);
            let past = std::mem::take(&mut history.recent);
            history.recent = ran.and_then(|()| past.iter().map(|it| it.moved(&back, &allowance)).collect())?;
        }
        let displacement = if self.canvas.has_window() { Default::default() } else { cycle.displacement };
        Ok(Frames { count: count as u32, displacement, period: cycle.period })
    }

    /// Writes the frames as a GIF, starting at the history's current generation. Records in `drawn` the last generation
    /// drawn and any early stop.
    fn animate(
        &self,
        mut history: History,
        frames: &Frames,
        destination: &mut Destination,
        limits: &Limits,
        began: Instant,
        drawn: &mut Drawn,
    ) -> Result<()> {
        let (first, before_first) = (history.simulation.pattern()?, history.recent.clone());
        let mut canvas = self.canvas.clone();
        if !canvas.has_window()
            && let Some(window) =
                self.window_of_all_frames(&mut history.simulation, frames, &history.settings, limits)?
        {
            canvas = canvas.with_window(window);
        }
        let last_generation = first.generation() + &self.generations_per_frame * (frames.count - 1);
        let draw = |history: &mut History, limits: &Limits| -> Result<Picture> {
            let generation = history.simulation.generation().clone();
            let back = frames.camera_shift(&(&generation - first.generation()));
            let pattern = history.simulation.pattern()?;
            let allowance = allowance_beside(&pattern, &history.settings, limits);
            let before = history.recent.iter().map(|it| it.moved(&back, &allowance)).collect::<Result<Vec<_>>>()?;
            let canvas = self.canvas_with_counter(&canvas, &generation, &last_generation);
            canvas.draw_within(&pattern.moved(&back, &allowance)?, &before, &allowance)
        };
        // If writing the file fails, this closure runs again for a fallback file, so it starts by rewinding.
        destination.write_result("gif", |output| {
            if history.simulation.generation() != first.generation() {
                history.simulation.load(&first)?;
                history.recent.clone_from(&before_first);
            }
            drawn.generation = first.generation().clone();
            let first_frame = draw(&mut history, &limits.with_grace_after(began));
            let allowance = allowance_beside(&first, &history.settings, limits);
            let later_frames = self.later_offsets(frames).map_while(|offset| {
                let generation = first.generation() + offset;
                let frame = history.advance_to(&generation, limits).and_then(|()| draw(&mut history, limits));
                match frame.as_ref().err().and_then(Error::stop) {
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
            write_gif(std::iter::once(first_frame).chain(later_frames), self.delay, output, &allowance)
        })
    }

    /// The generations from the first frame to each later one.
    fn later_offsets(&self, frames: &Frames) -> impl Iterator<Item = BigUint> {
        (1..frames.count).map(|frame| &self.generations_per_frame * frame)
    }

    /// Returns a window that holds every frame. Finding it takes an extra run of `simulation` through the frames.
    fn window_of_all_frames(
        &self,
        simulation: &mut Simulation,
        frames: &Frames,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Option<Rect>> {
        let first = simulation.pattern()?;
        let is_ship = frames.displacement != <[BigInt; 2]>::default();
        let leaves_out_ships = self.leaves_out_ships && !is_ship;
        let mut window = if leaves_out_ships { box_without_ships(&first, settings, limits)? } else { first.extent() };
        for offset in self.later_offsets(frames) {
            if early_stop(simulation.advance_to(&(first.generation() + &offset), limits))?.is_some() {
                break;
            }
            let bounds = match leaves_out_ships {
                true => unless_cut_short(box_without_ships(&simulation.pattern()?, settings, limits))?.flatten(),
                false => simulation.bounding_box()?.map(|bounds| bounds.moved(&frames.camera_shift(&offset))),
            };
            window = [window, bounds].into_iter().flatten().reduce(|a, b| a.union(&b));
        }
        Ok(window.or_else(|| first.extent()))
    }
}

/// The number of frames in an animation, and the motion of the camera.
struct Frames {
    count: u32,
    /// The cells that the camera moves in each `period`, to follow a ship.
    displacement: [BigInt; 2],
    /// The generations that the displacement takes.
    period: u64,
}

impl Frames {
    /// Returns `count` frames with a camera that does not move.
    fn fixed_camera(count: u32) -> Self {
        Self { count, displacement: Default::default(), period: 1 }
    }

    /// Returns the shift that cancels the displacement of `generations` generations, to the nearest cell.
    fn camera_shift(&self, generations: &BigUint) -> [BigInt; 2] {
        let (generations, period) = (BigInt::from(generations.clone()), BigInt::from(self.period));
        self.displacement.each_ref().map(|distance| -(distance * &generations + &period / 2u8).div_floor(&period))
    }
}

/// Returns an allowance with the memory that is left while `pattern` is held.
fn allowance_beside(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Allowance {
    Allowance::new(Some(settings.memory()), limits, None).less(pattern.tree().bytes())
}
