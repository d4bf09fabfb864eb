//! The Python methods of `Pattern`. The longer ones pass their work on to other modules.

use crate::arguments::{self, Value, cell, count, integer, narrow, parsed};
use crate::cells::{self, Cells};
use crate::errors::{Outcome, warn};
use crate::keywords::{Keywords, Options};
use crate::numbers::natural;
use crate::pattern::Pattern;
use crate::rect::{self, Rect};
use crate::results::Fields;
use crate::rule::{Rule, rule_string};
use crate::work::{Work, is_small, on_caller_thread};
use crate::{arrays, asking, drawing, reading, running, writing};
use life::analysis::{Operation, Search, combine};
use life::format::Format;
use life::{BigUint, Limits, Settings};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PySlice, PyTuple};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

impl Pattern {
    /// Runs `job`, whose time grows with the pattern's size in memory: on the caller's thread if the pattern is small,
    /// and otherwise on a background thread, so that Ctrl-C works.
    fn look<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&life::Pattern) -> life::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        if is_small(&self.cells) {
            return on_caller_thread(|| job(&self.cells));
        }
        let cells = self.cells.clone();
        Work::default().run(py, move |_, _| job(&cells))
    }

    fn edited(
        &self,
        py: Python<'_>,
        edit: impl FnOnce(&life::Pattern) -> life::Result<life::Pattern> + Send + 'static,
    ) -> Outcome<Self> {
        self.look(py, edit).map(|cells| self.derived(cells))
    }

    fn combined(&self, py: Python<'_>, other: &Self, operation: Operation) -> Outcome<Self> {
        let both = [self.cells.clone(), other.cells.clone()];
        let is_brief = both.iter().all(is_small);
        let job = move |settings: &Settings, limits: &Limits| combine(&both, operation, settings, limits);
        let cells = if is_brief {
            on_caller_thread(|| job(&Settings::default(), &Limits::default()))
        } else {
            Work::default().run(py, job)
        };
        Ok(self.derived_with(other, cells?))
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (text=None, rule=None, **options))]
    fn new(
        py: Python<'_>,
        text: Option<&Value<'_>>,
        rule: Option<&Value<'_>>,
        options: Option<&Options<'_>>,
    ) -> Outcome<Self> {
        reading::read(text.unwrap_or(&PyBytes::new(py, b"x = 0, y = 0\n!")), rule, options)
    }

    /// Makes a pattern from cells given as (x, y) or (x, y, state). The rule is Life unless another is given.
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None))]
    fn from_cells(cells: &Value<'_>, rule: Option<&Value<'_>>) -> Outcome<Self> {
        cells::from_cells(cells, rule.map(rule_string).transpose()?.unwrap_or_default()).map(Self::from)
    }

    /// Makes a pattern from a contiguous 2D array of states, in which `array[y, x]` is the cell (x, y).
    ///
    /// If the rule has a bounded grid, as "B3/S23:T64,64" does, `array[0, 0]` is the grid's top-left cell instead.
    #[staticmethod]
    #[pyo3(signature = (array, rule=None))]
    fn from_numpy(array: &Value<'_>, rule: Option<&Value<'_>>) -> Outcome<Self> {
        arrays::from_numpy(array, rule.map(rule_string).transpose()?.unwrap_or_default()).map(Self::from)
    }

    /// The number of live cells. History and Super marks count only if the pattern was loaded with `all_states=True`.
    #[getter]
    fn population(&self, py: Python<'_>) -> Outcome<Py<PyAny>> {
        Ok(natural(py, &self.look(py, |cells| Ok(cells.population()))?)?)
    }

    /// The pattern's generation number.
    #[getter]
    fn generation(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        natural(py, self.cells.generation())
    }

    /// The smallest Rect that holds the live cells, or None if there are none.
    #[getter]
    fn bounding_box(&self, py: Python<'_>) -> Outcome<Option<Rect>> {
        self.look(py, |cells| Ok(cells.bounding_box().map(Rect)))
    }

    /// The pattern's Rule, including any bounded grid.
    #[getter]
    pub fn rule(&self) -> Rule {
        Rule::of(&self.cells)
    }

    /// A dict of the number of cells in each nonzero state that occurs.
    #[getter]
    fn state_counts(&self, py: Python<'_>) -> Outcome<BTreeMap<u8, BigUint>> {
        self.look(py, |cells| Ok(cells.state_counts()))
    }

    /// Whether a B0 rule has made empty space alive. The pattern's cells are then the dead ones.
    #[getter]
    fn background_is_alive(&self) -> bool {
        self.cells.background_is_alive()
    }

    /// The name given in the pattern's file, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.headings.first()?.name()
    }

    /// The comment lines of the pattern's file.
    #[getter]
    fn comments(&self) -> Vec<String> {
        self.document().comments().into()
    }

    /// The seed, if the pattern was loaded as "random:WxH", and otherwise None.
    #[getter]
    pub fn seed(&self) -> Option<u64> {
        self.file.as_ref()?.seed
    }

    /// The apgcode of the one object that the whole pattern is or becomes, or None if there is none.
    ///
    /// This is `identify().apgcode`, in microseconds for a small pattern. It raises `Stopped` after 10 seconds;
    /// `identify(timeout=)` can wait longer.
    #[getter]
    fn apgcode(&self, py: Python<'_>) -> Outcome<Option<String>> {
        asking::apgcode(py, self)
    }

    /// Returns bytes that two patterns share exactly if they have the same cells, wherever they lie.
    ///
    /// A live background counts, and the way that triangles point. Use it in sets and dicts.
    /// The bytes may change between releases, so do not save them.
    fn key(&self, py: Python<'_>) -> Outcome<Vec<u8>> {
        self.look(py, life::Pattern::key)
    }

    /// Returns a `key` that also ignores the rotations and reflections that are symmetries of the rule.
    fn symmetric_key(&self, py: Python<'_>) -> Outcome<Vec<u8>> {
        self.look(py, life::Pattern::symmetric_key)
    }

    /// Returns a lazy iterator over the live cells as (x, y), in no particular order. No coordinate may be beyond
    /// 2**62.
    fn cells(&self, py: Python<'_>) -> Outcome<Cells> {
        self.look(py, |cells| Cells::of(cells, false))
    }

    /// Returns a lazy iterator over the cells as (x, y, state), with the same order and limit as `cells`.
    fn states(&self, py: Python<'_>) -> Outcome<Cells> {
        self.look(py, |cells| Cells::of(cells, true))
    }

    /// Returns the states within a window, as a NumPy array of uint8 indexed by [row, column].
    ///
    /// The default window is the grid if that is finite, and else the bounding box. Where `background_is_alive`, a 1 is
    /// a dead cell.
    #[pyo3(signature = (window=None))]
    fn to_numpy<'py>(&self, py: Python<'py>, window: Option<&Value<'py>>) -> Outcome<Value<'py>> {
        let window = match window {
            Some(window) => Some(rect::window(window)?),
            None => self.look(py, |cells| Ok(cells.extent()))?,
        };
        arrays::to_numpy(py, &self.cells, window)
    }

    /// Returns the text of an RLE file, which keeps the position, the generation, the rule and the states.
    fn to_rle(&self, py: Python<'_>) -> Outcome<String> {
        writing::to_text(py, self.document(), Format::Rle)
    }

    /// Returns the text of a file in a format: "rle", "mc", "cells", "life105", "life106" or "json".
    fn to_text(&self, py: Python<'_>, format: &Value<'_>) -> Outcome<String> {
        writing::to_text(py, self.document(), parsed(format)?)
    }

    /// Returns what `life info --json` prints for the pattern, as a dict.
    fn to_dict(&self, py: Python<'_>) -> Outcome<Py<PyAny>> {
        let format = self.file.as_ref().and_then(|file| file.format.as_deref());
        let fields = Fields::about(py, self)?.with("format", format)?.with("name", self.name())?;
        let summary = self.look(py, |cells| Ok(cells.summary()))?;
        let info = fields.with("comments", PyTuple::new(py, self.comments())?)?.result("Info", &summary)?;
        Ok(info.call_method0(py, "to_dict")?)
    }

    /// Saves the pattern atomically. The format follows the file's extension, unless `format` names one as for
    /// `to_text`.
    ///
    /// The endings are .rle, .mc, .cells, .lif and .json, each also with .gz. Only macrocell holds a huge pattern.
    #[pyo3(signature = (path, format=None))]
    fn save(&self, py: Python<'_>, path: &Value<'_>, format: Option<&Value<'_>>) -> Outcome<()> {
        writing::save(py, self.document(), arguments::path(path)?, format.map(parsed).transpose()?)
    }

    /// Returns the pattern moved right by dx and down by dy. Leaving a bounded grid is an error, whereas `placed` wraps
    /// around joined edges.
    fn shifted(&self, py: Python<'_>, dx: &Value<'_>, dy: &Value<'_>) -> Outcome<Self> {
        let (dx, dy) = (integer(dx)?, integer(dy)?);
        self.edited(py, |cells| cells.shifted(dx, dy))
    }

    /// Returns the pattern turned clockwise or reflected. The bounding box keeps its top-left corner.
    ///
    /// The orientation is one of `ORIENTATIONS`: "same", "rot90", "rot180", "rot270", "flipx", "flipy", "swap" or
    /// "antiswap". On hexagons there are also "rot60", "rot120", "rot240", "rot300", and "swap60" to "swap300".
    fn oriented(&self, py: Python<'_>, orientation: &Value<'_>) -> Outcome<Self> {
        let orientation = parsed(orientation)?;
        self.edited(py, move |cells| cells.oriented(orientation))
    }

    /// Returns the pattern after a placing: steps such as "gen2,rot90,10,-3", which advances it 2 generations, turns
    /// it, and puts its top-left corner at (10, -3). A pair (x, y) only moves that corner.
    ///
    /// Results give such a `placing` for each copy and collision. The options are those of `advanced`.
    #[pyo3(signature = (placing, **options))]
    fn placed(&self, py: Python<'_>, placing: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Self> {
        let (placing, work) = (arguments::placing(placing)?, Work::of(Keywords::new(options))?);
        Ok(self
            .derived(work.ask(py, &self.cells, move |cells, settings, limits| placing.apply(cells, settings, limits))?))
    }

    /// Returns only the cells inside a window, which is a Rect or (x, y, width, height).
    fn cropped(&self, py: Python<'_>, window: &Value<'_>) -> Outcome<Self> {
        let window = rect::window(window)?;
        self.edited(py, move |cells| cells.cropped(&window))
    }

    /// Returns the same cells under another rule. Cells in a state that the new rule lacks get state 1, except that
    /// marks on dead cells are dropped.
    ///
    /// A rule string without a grid suffix keeps the current grid. A Rule replaces the grid too, and a bare colon, as
    /// in "B3/S23:", removes it.
    fn with_rule(&self, py: Python<'_>, rule: &Value<'_>) -> Outcome<Self> {
        let rule = rule_string(rule)?;
        let (cells, warning) = self.look(py, move |cells| {
            Ok((cells.clone().with_rule_string(&rule)?, cells.warning_of_losses_under(&rule.rule)))
        })?;
        warn(py, warning.as_slice())?;
        Ok(self.derived(cells))
    }

    /// Returns the same cells with another generation number. Nothing is run.
    fn with_generation(&self, generation: &Value<'_>) -> Outcome<Self> {
        Ok(self.derived(self.cells.clone().with_generation(count(generation)?)?))
    }

    /// Returns a copy with the cell (x, y) set to `state`. To add many cells, `from_cells` and `|` are faster.
    fn with_state(&self, py: Python<'_>, x: &Value<'_>, y: &Value<'_>, state: &Value<'_>) -> Outcome<Self> {
        let (x, y, state) = (integer(x)?, integer(y)?, narrow(state)?);
        self.edited(py, move |cells| cells.with_state(x, y, state))
    }

    /// Returns the pattern `generations` later. That number is an int of any size, or a string such as "2^100".
    ///
    /// Options, none of which changes a result:
    ///     backend: "auto", "hashlife", "tiles", "streamlife", "ranged", "sparse" or "gpu".
    ///     threads: by default, one for each core.
    ///     memory: in bytes, or like "4GiB". By default, 75% of what is available.
    ///     timeout: in seconds.
    ///     progress: a function, which is called with a `Progress` about ten times a second.
    ///
    /// At a limit it raises `Stopped`, whose `pattern` is the last generation that was completed.
    #[pyo3(signature = (generations, **options))]
    fn advanced(&self, py: Python<'_>, generations: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Self> {
        Ok(self.derived(running::advanced(py, &self.cells, count(generations)?, options)?.cells))
    }

    /// Advances the pattern as `life run` does, with samples, a stop condition, a checkpoint or a plot. Returns a
    /// `Run`.
    ///
    /// Options, in addition to those of `advanced`:
    ///     to: the generation to end at, in place of a number of generations.
    ///     until: ends sooner, at the first generation at which this holds: "empty", "population>N", "population<N",
    ///         "width>N", "height>N", "live:X,Y,WxH", "state:S:X,Y" or "contains:NAME". A Pattern waits for a copy
    ///         of itself. Without another end, it waits for up to 10**30 generations.
    ///     every: takes a sample every this many generations.
    ///     samples: takes this many samples, evenly spaced in log scale.
    ///     window: reports on only this rectangle.
    ///     checkpoint: a file that the run is saved to periodically. Repeat the call to resume.
    ///     checkpoint_every: the seconds between those saves, 300 by default.
    ///     plot: a PNG file for a plot of the population and the size.
    ///     log: whether the plot has log axes, which is the default with `samples`.
    ///     theme: the plot's colours, "light" or "dark".
    #[pyo3(signature = (generations=None, **options))]
    fn run(
        &self,
        py: Python<'_>,
        generations: Option<&Value<'_>>,
        options: Option<&Options<'_>>,
    ) -> Outcome<Py<PyAny>> {
        running::run(py, self, generations, options)
    }

    /// Advances the pattern on each backend in turn, and checks the results against each other. Returns a `Comparison`.
    ///
    /// Options, in addition to those of `advanced` (except `backend`):
    ///     backends: a list of names. By default, all that apply.
    ///     budget: the time limit for each backend in seconds, 3 by default.
    ///     window: reports on only this rectangle.
    #[pyo3(signature = (generations, **options))]
    fn compare(&self, py: Python<'_>, generations: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        running::compare(py, self, count(generations)?, options)
    }

    /// Classifies the whole pattern as one object: its kind, period, speed, apgcode and more. Returns an `Identity`.
    ///
    /// The options are those of `advanced`, except `backend`. The default timeout is 10 seconds.
    #[pyo3(signature = (**options))]
    fn identify(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::identify(py, self, options)
    }

    /// Runs the pattern until it is proved to have settled, and counts the objects left. Returns a `Census`.
    ///
    /// The options are those of `advanced`, except `backend`. The default timeout is 60 seconds.
    #[pyo3(signature = (**options))]
    fn census(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::census(py, self, options)
    }

    /// Fits polynomials to the population, one for each value of the generation modulo a period. Returns a `Formula`.
    ///
    /// The options are those of `advanced`, except `backend`. The default timeout is 30 seconds.
    #[pyo3(signature = (**options))]
    fn formula(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::formula(py, self, options)
    }

    /// Splits the pattern into objects, each with its apgcode and position. Returns an `Inventory`.
    ///
    /// Options, in addition to those of `advanced`:
    ///     generations: advances this many generations first.
    ///     window: takes only this rectangle, after advancing.
    #[pyo3(signature = (**options))]
    fn objects(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::objects(py, self, options)
    }

    /// Finds the copies of the pattern `needle` that no other cell touches, in any phase and orientation. Returns
    /// `Matches`.
    ///
    /// Options, in addition to those of `advanced`:
    ///     generations: advances this many generations first.
    ///     window: searches only this rectangle, after advancing.
    ///     exact: takes the needle only in the phase and the orientation that it has.
    ///     touching: lets other cells touch a copy, so that only the cells of the needle must match.
    #[pyo3(signature = (needle, **options))]
    fn find(&self, py: Python<'_>, needle: &Self, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        let found = asking::search(py, self, Search::new(&needle.cells), Keywords::new(options))?;
        Fields::about(py, self)?.result("Matches", &found)
    }

    /// Finds the smallest part of the run that still makes `object` where and when the whole first does. Returns an
    /// `Isolation`, or None if the object does not appear.
    ///
    /// Options:
    ///     lead: the fewest generations by which the part comes before the object, 10 by default.
    ///     generations: how long the object is awaited, 2**17 by default.
    ///     threads, memory, timeout, progress: as for `advanced`.
    #[pyo3(signature = (object, **options))]
    fn isolate(&self, py: Python<'_>, object: &Self, options: Option<&Options<'_>>) -> Outcome<Option<Py<PyAny>>> {
        asking::isolate(py, self, object, options)
    }

    /// Returns the number of copies that `find` would list, with no limit on that number. The options are those of
    /// `find`.
    #[pyo3(signature = (needle, **options))]
    fn count(&self, py: Python<'_>, needle: &Self, options: Option<&Options<'_>>) -> Outcome<BigUint> {
        Ok(asking::search(py, self, Search::new(&needle.cells).counting_only(), Keywords::new(options))?.count)
    }

    /// Returns the pattern with each copy of `needle` that `find` would list swapped for `replacement`, in the same
    /// phase and orientation, and at the same top-left corner.
    ///
    /// Options, in addition to those of `find`:
    ///     rigid: keeps the replacement's offset from the needle, so that the two turn and move as one.
    #[pyo3(signature = (needle, replacement, **options))]
    fn replace(
        &self,
        py: Python<'_>,
        needle: &Self,
        replacement: &Self,
        options: Option<&Options<'_>>,
    ) -> Outcome<Self> {
        let mut keywords = Keywords::new(options);
        let search = Search::new(&needle.cells).counting_only().replacing_with(&replacement.cells);
        let search = keywords.switch(search, "rigid", Search::rigid)?;
        Ok(self.derived(asking::search(py, self, search, keywords)?.pattern))
    }

    /// Returns a Pattern of every cell that is alive now or at any time in the next `generations` generations.
    ///
    /// The options are those of `advanced`, except `backend`. At a limit, `Stopped.result` is the envelope so far,
    /// whose generation is the last one in it.
    #[pyo3(signature = (generations, **options))]
    fn envelope(&self, py: Python<'_>, generations: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Self> {
        Ok(self.derived(asking::envelope(py, self, count(generations)?, options)?.cells))
    }

    /// Compares the pattern's cells with those of `other`. Returns a `Diff`.
    ///
    /// Options, in addition to those of `advanced` (except `backend`):
    ///     up_to: which differences to ignore: "nothing", "shift", "symmetry" or "phase". Each includes those before.
    ///     coloured: makes the difference a pattern to be drawn, with a colour for each side and grey for both.
    #[pyo3(signature = (other, **options))]
    fn diff(&self, py: Python<'_>, other: &Self, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::diff(py, self, other, options)
    }

    /// Draws the pattern to a file whose name ends in .png, .svg or .gif.
    ///
    /// Options, in addition to those of `advanced`:
    ///     generations, to: first advances this many generations, or to this generation.
    ///     window: draws this Rect. By default it is all of the pattern.
    ///     without_ships: fits the picture to all but the ships.
    ///     size, cell_size: (width, height) of the picture, and the width of a cell, in pixels.
    ///     theme: "light" or "dark".
    ///     grid_lines, counter: draws lines between cells, and writes the generation below them.
    ///     icons: draws cells of seven pixels or more as their rule's icons.
    ///     age: colours cells by how long they have lived, up to so many generations.
    ///     frames, every, delay: for a GIF, the number of frames, and the generations and the seconds between them.
    ///         By default it shows one period of an oscillator or a ship.
    #[pyo3(signature = (path, **options))]
    fn render(&self, py: Python<'_>, path: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<()> {
        drawing::render(py, self.cells.clone(), arguments::path(path)?, options)
    }

    /// Draws the pattern as `render` does, but in memory, as a "png", an "svg" or a "gif". Returns a `Picture`, which a
    /// notebook displays.
    #[pyo3(signature = (format="png", **options))]
    fn picture<'py>(&self, py: Python<'py>, format: &str, options: Option<&Options<'py>>) -> Outcome<Value<'py>> {
        let data = drawing::picture(py, self.cells.clone(), format, options)?;
        Ok(py.import("life")?.call_method1("Picture", (format, data))?)
    }

    /// Returns the PNG image that a notebook displays for the pattern.
    fn _repr_png_(&self, py: Python<'_>) -> Outcome<Vec<u8>> {
        drawing::picture(py, self.cells.clone(), "png", None)
    }

    fn __getitem__(&self, py: Python<'_>, key: &Value<'_>) -> Outcome<Py<PyAny>> {
        let is_slice = |value: &Value<'_>| value.is_instance_of::<PySlice>();
        match key.cast::<PyTuple>() {
            Ok(pair) if !pair.iter().any(|at| is_slice(&at)) => {
                let (x, y) = cell(pair)?;
                Ok(self.cells.state(x, y).into_py_any(py)?)
            }
            Err(_) if key.lt(0).unwrap_or(false) => {
                let (cells, generations) = (self.cells.clone(), count(&key.neg()?)?);
                let earlier =
                    Work::default().run(py, move |settings, limits| cells.rewound(generations, settings, limits))?;
                Ok(Self::from(earlier).into_py_any(py)?)
            }
            Err(_) if !is_slice(key) => Ok(self.advanced(py, key, None)?.into_py_any(py)?),
            _ => Err(PyTypeError::new_err("a pattern takes no slices; use cropped() or to_numpy()").into()),
        }
    }

    fn __contains__(&self, place: &Value<'_>) -> Outcome<bool> {
        if place.is_instance_of::<Self>() {
            return Err(
                PyTypeError::new_err("`in` takes a cell (x, y); for a pattern, use find() or `not q - p`").into()
            );
        }
        cell(place).map(|(x, y)| self.cells.get(x, y))
    }

    fn __iter__(&self, py: Python<'_>) -> Outcome<Cells> {
        self.cells(py)
    }

    fn __bool__(&self) -> bool {
        !self.cells.is_empty()
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> Outcome<Self> {
        self.combined(py, other, Operation::Or)
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> Outcome<Self> {
        self.combined(py, other, Operation::And)
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> Outcome<Self> {
        self.combined(py, other, Operation::Xor)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Outcome<Self> {
        self.combined(py, other, Operation::Minus)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> Outcome<bool> {
        let other = other.cells.clone();
        self.look(py, move |cells| {
            Ok(cells.background_is_alive() == other.background_is_alive() && cells.same_cells(&other))
        })
    }

    fn __hash__(&self, py: Python<'_>) -> Outcome<u64> {
        self.look(py, |cells| {
            let mut hasher = DefaultHasher::new();
            cells.hash_cells(&mut hasher);
            Ok(hasher.finish())
        })
    }

    fn __sizeof__(&self) -> u64 {
        size_of::<Self>() as u64 + self.cells.bytes()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Outcome<(Value<'py>, Bound<'py, PyTuple>)> {
        let (source, format, seed) =
            self.file.as_ref().map(|file| (file.source.clone(), file.format.clone(), file.seed)).unwrap_or_default();
        let heading = (self.file.is_some() || !self.headings.is_empty())
            .then(|| writing::heading(&self.document()))
            .transpose()?;
        let file: Option<reading::PickledFile> = heading.map(|heading| (heading, source, format, seed));
        let arguments = (self.__str__(py)?, file, self.cells.rule().counts_marks()).into_pyobject(py)?;
        Ok((py.import("life._native")?.getattr("_unpickle")?, arguments))
    }

    fn __str__(&self, py: Python<'_>) -> Outcome<String> {
        self.look(py, |cells| Ok(cells.to_string()))
    }

    fn __repr__(&self, py: Python<'_>) -> Outcome<String> {
        let life::Summary { generation, population, bounding_box, .. } = self.look(py, |cells| Ok(cells.summary()))?;
        let place = |it: life::Rect| format!(", {}x{} at ({}, {})", it.width(), it.height(), it.x_min(), it.y_min());
        let (place, rule) = (bounding_box.map(place).unwrap_or_default(), self.cells.rule_string());
        Ok(format!("<life.Pattern: population {population}{place}, {rule}, generation {generation}>"))
    }
}
