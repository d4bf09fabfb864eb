//! The viewer's pattern with its past. It lives on its own thread, since any of this can be slow.

use crate::save::PatternFile;
use life::analysis::{Kind, identify};
use life::format::{Document, ReadOptions};
use life::render::Raster;
use life::{BigInt, BigUint, Grid, Limits, Pattern, Rect, Rule, Settings, Simulation};
use num_traits::ToPrimitive;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const CURVE_POINTS: usize = 256;
const UNDO_DEPTH: usize = 256;
/// Earlier frames to step back from, kept while the pattern is small enough to afford them.
const RECENT_FRAMES: usize = 64;
const SMALL_POPULATION: u32 = 200_000;
/// How long to look for a period, and how often.
const LOOK: Duration = Duration::from_millis(40);
const BETWEEN_LOOKS: Duration = Duration::from_millis(600);

#[derive(Debug)]
pub enum Command {
    Advance(BigUint),
    StepBack,
    /// To the pattern as it was opened or last edited.
    Reset,
    Toggle(BigInt, BigInt),
    /// Adds cells, wrapping them on a grid.
    Stamp(Pattern),
    Fill(Rect, f64),
    Clear,
    SetRule(Rule, Option<Grid>),
    Open(Document),
    Undo,
    Save(PathBuf),
}

/// All that the screen shows of the world.
#[derive(Clone)]
pub struct Snapshot {
    pub document: Document,
    pub population: BigUint,
    pub bounding_box: Option<Rect>,
    pub curve: VecDeque<f64>,
    pub step_time: Option<Duration>,
    pub fate: Option<String>,
    pub has_unsaved_edits: bool,
    /// What the last command has to say, which is a failure if it is `Err`.
    pub message: Result<String, String>,
}

impl Snapshot {
    pub fn pattern(&self) -> &Pattern {
        self.document.pattern()
    }
}

pub struct World {
    pub now: Snapshot,
    settings: Settings,
    simulation: Option<Simulation>,
    /// Whether the simulation holds the pattern that is shown.
    is_loaded: bool,
    base: Pattern,
    recent: VecDeque<Pattern>,
    /// Each edit's document, base and need to be saved, from before it.
    undo: VecDeque<(Document, Pattern, bool)>,
    next_look: Instant,
}

impl World {
    pub fn new(document: Document, settings: Settings) -> Self {
        let base = document.pattern().clone();
        let message = Ok(document.warnings().join("; "));
        let now = Snapshot {
            document,
            population: BigUint::ZERO,
            bounding_box: None,
            curve: VecDeque::new(),
            step_time: None,
            fate: None,
            has_unsaved_edits: false,
            message,
        };
        let mut world = Self {
            now,
            settings,
            simulation: None,
            is_loaded: false,
            base: base.clone(),
            recent: VecDeque::new(),
            undo: VecDeque::new(),
            next_look: Instant::now(),
        };
        world.jump_to(base);
        world
    }

    pub fn obey(&mut self, command: Command, limits: &Limits) {
        self.now.message = self.try_obey(command, limits).map_err(|failure| failure.message());
    }

    fn try_obey(&mut self, command: Command, limits: &Limits) -> crate::exit::Outcome<String> {
        let pattern = self.now.pattern().clone();
        match command {
            Command::Advance(generations) => {
                self.advance(pattern.clone(), &(pattern.generation() + generations), limits)?
            }
            Command::StepBack if pattern.generation() == self.base.generation() => {
                return Ok("this is the first generation".into());
            }
            Command::StepBack => self.step_back(pattern.generation() - 1u8, limits)?,
            Command::Reset => self.jump_to(self.base.clone()),
            Command::Toggle(x, y) => {
                self.edit(pattern.xor(&Pattern::from_cells([(0, 0)])?.shifted(x, y)?).map_err(off_the_grid)?)
            }
            Command::Stamp(stamp) => self.edit(pattern.union(&wrapped(&stamp, pattern.grid())?).map_err(off_the_grid)?),
            Command::Fill(area, density) => self.edit(filled(&pattern, &area, density)?),
            Command::Clear => self.edit(pattern.xor(&pattern)?),
            Command::SetRule(rule, grid) => self.edit(pattern.with_rule(rule).with_grid(grid)?),
            Command::Open(document) => {
                let had_unsaved_edits = self.now.has_unsaved_edits;
                self.edit(document.pattern().clone());
                (self.now.document, self.now.has_unsaved_edits) = (document, had_unsaved_edits);
                return Ok(if had_unsaved_edits { "u brings back your edits".into() } else { String::new() });
            }
            Command::Undo => {
                let Some((document, base, had_unsaved_edits)) = self.undo.pop_back() else {
                    return Ok("there is nothing to undo".into());
                };
                self.jump_to(document.pattern().clone());
                (self.now.document, self.base, self.now.has_unsaved_edits) = (document, base, had_unsaved_edits);
            }
            Command::Save(path) => {
                let warnings = PatternFile::new(&path, None)?.write(&self.now.document, u64::MAX)?;
                self.now.has_unsaved_edits = false;
                self.undo.iter_mut().for_each(|earlier| earlier.2 = true);
                return Ok([format!("saved {}", path.display())]
                    .into_iter()
                    .chain(warnings)
                    .collect::<Vec<_>>()
                    .join("; "));
            }
        }
        Ok(String::new())
    }

    fn edit(&mut self, edited: Pattern) {
        let base = std::mem::replace(&mut self.base, edited.clone());
        self.undo.push_back((
            self.now.document.clone(),
            base,
            std::mem::replace(&mut self.now.has_unsaved_edits, true),
        ));
        self.undo.drain(..self.undo.len().saturating_sub(if self.is_small() { UNDO_DEPTH } else { 4 }));
        self.jump_to(edited);
    }

    fn is_small(&self) -> bool {
        self.now.population <= SMALL_POPULATION.into()
    }

    /// Shows a pattern that does not follow from the last one.
    fn jump_to(&mut self, pattern: Pattern) {
        self.recent.clear();
        self.now.curve.clear();
        (self.is_loaded, self.now.fate, self.next_look) = (false, None, Instant::now());
        self.show(pattern);
    }

    /// Advances `from` and shows how far it came, unless that is before what is shown.
    fn advance(&mut self, from: Pattern, target: &BigUint, limits: &Limits) -> life::Result<()> {
        let began = Instant::now();
        let simulation = match &mut self.simulation {
            Some(simulation) if self.is_loaded => simulation,
            Some(simulation) => simulation.load(&from).map(|()| simulation)?,
            none => none.insert(Simulation::new(&from, &self.settings)?),
        };
        let outcome = simulation.advance_to(target, limits);
        let reached = simulation.pattern()?;
        self.is_loaded = outcome.is_ok() || reached.generation() >= self.now.pattern().generation();
        if self.is_loaded && reached.generation() != self.now.pattern().generation() {
            self.now.step_time = Some(began.elapsed());
            self.recent.push_back(from);
            self.recent.drain(..self.recent.len().saturating_sub(if self.is_small() { RECENT_FRAMES } else { 1 }));
            self.show(reached);
        }
        match outcome {
            Err(life::Error::Stopped(life::Stop::Cancelled)) => Ok(()),
            other => other,
        }
    }

    fn step_back(&mut self, target: BigUint, limits: &Limits) -> life::Result<()> {
        self.recent.retain(|frame| *frame.generation() <= target);
        self.now.curve.truncate(self.now.curve.len().saturating_sub(2));
        (self.is_loaded, self.now.fate, self.next_look) = (false, None, Instant::now());
        let from = self.recent.pop_back().unwrap_or_else(|| self.base.clone());
        self.advance(from, &target, limits)
    }

    fn show(&mut self, pattern: Pattern) {
        (self.now.population, self.now.bounding_box) = (pattern.population(), pattern.bounding_box());
        self.now.curve.push_back(self.now.population.to_f64().unwrap_or(f64::MAX).min(f64::MAX));
        self.now.curve.drain(..self.now.curve.len().saturating_sub(CURVE_POINTS));
        // The first picture of a pattern finds its densities, which the drawing thread must not wait for.
        let _ = Raster::new(&pattern, &((-1).into(), (-1).into()), super::camera::MAX_ZOOM, 2, 2);
        if pattern.is_empty() {
            self.now.fate = Some(if self.base.is_empty() { "empty" } else { "has died" }.into());
        } else if self.now.fate.is_none() {
            self.now.fate = self.fate_of(&pattern);
        }
        self.now.document = self.now.document.clone().with_pattern(pattern);
    }

    fn fate_of(&mut self, pattern: &Pattern) -> Option<String> {
        let twin =
            self.recent.iter().rfind(|frame| frame.generation() < pattern.generation() && frame.same_cells(pattern));
        let lag = twin
            .filter(|twin| twin.background_is_alive() == pattern.background_is_alive())
            .map(|twin| pattern.generation() - twin.generation());
        if self.is_small() && (lag.is_some() || Instant::now() >= self.next_look) {
            let identity =
                identify(pattern, &Settings::default().with_threads(1), &Limits::default().with_timeout(LOOK)).ok();
            self.next_look = Instant::now() + BETWEEN_LOOKS;
            match identity
                .filter(|identity| identity.since.as_ref() == Some(pattern.generation()))
                .map(|found| (found.kind, found.period))
            {
                Some((Kind::StillLife, _)) => return Some("is still".into()),
                Some((Kind::Oscillator, Some(period))) => return Some(format!("repeats, period {period}")),
                Some((Kind::Spaceship, Some(period))) => return Some(format!("moves, period {period}")),
                _ => {}
            }
        }
        lag.map(|lag| {
            if lag == 1u8.into() {
                "is still".into()
            } else {
                format!("repeats within {}", crate::report::abridged(lag))
            }
        })
    }
}

fn off_the_grid(_: life::Error) -> life::Error {
    life::Error::Invalid("that lies outside the grid".into())
}

/// On a torus, what lies over an edge comes in at the other.
fn wrapped(stamp: &Pattern, grid: Option<&Grid>) -> life::Result<Pattern> {
    match grid.filter(|grid| grid.edges() == life::Edges::Torus) {
        Some(torus) => Pattern::from_cells(stamp.cells()?.into_iter().filter_map(|(x, y)| torus.resolve(x, y))),
        None => Ok(stamp.clone()),
    }
}

/// With the cells of `area` replaced by random ones.
fn filled(pattern: &Pattern, area: &Rect, density: f64) -> life::Result<Pattern> {
    const MOST: u64 = 4096;
    let [width, height] = [area.width(), area.height()].map(|side| side.to_u64().filter(|&side| side <= MOST));
    let (width, height) = width
        .zip(height)
        .ok_or_else(|| life::Error::TooLarge(format!("zoom in: a fill covers at most {MOST} cells on a side")))?;
    let random = Document::random(width, height, density, crate::source::drawn_seed(), &ReadOptions::default())?;
    pattern.xor(&pattern.cropped(area)?)?.union(&random.pattern().shifted(area.x_min().clone(), area.y_min().clone())?)
}
