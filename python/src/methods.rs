//! The Python methods of `Pattern`. The longer ones pass their work on to other modules.

use crate::arguments::{self, Value, cell, count, integer, narrow, parsed};
use crate::cells::{self, Cells};
use crate::errors::Outcome;
use crate::keywords::{Keywords, Options};
use crate::pattern::{File, Pattern};
use crate::rect::{self, Rect};
use crate::results::{self, Fields};
use crate::rule::{Rule, rule_string};
use crate::work::{Work, in_place, is_small};
use crate::{arrays, asking, drawing, reading, running, writing};
use life::analysis::{Operation, Placing, Search, combine};
use life::format::Format;
use life::{BigUint, Limits, Settings};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PySlice, PyTuple};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

impl Pattern {
    /// For work whose time follows the size of the pattern in memory.
    fn look<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&life::Pattern) -> life::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        if is_small(&self.cells) {
            return in_place(|| job(&self.cells));
        }
        let cells = self.cells.clone();
        Work::default().run(py, move |_, _| job(&cells))
    }

    fn edited(
        &self,
        py: Python<'_>,
        edit: impl FnOnce(&life::Pattern) -> life::Result<life::Pattern> + Send + 'static,
    ) -> Outcome<Self> {
        self.look(py, edit).map(Self::from)
    }

    fn combined(&self, py: Python<'_>, other: &Self, operation: Operation) -> Outcome<Self> {
        let both = [self.cells.clone(), other.cells.clone()];
        let is_brief = both.iter().all(is_small);
        let job = move |settings: &Settings, limits: &Limits| combine(&both, operation, settings, limits);
        Ok(if is_brief {
            in_place(|| job(&Settings::default(), &Limits::default()))?
        } else {
            Work::default().run(py, job)?
        }
        .into())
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

    /// A pattern of the cells (x, y) or (x, y, state), under Life unless another rule is given.
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None))]
    fn from_cells(cells: &Value<'_>, rule: Option<&Value<'_>>) -> Outcome<Self> {
        cells::from_cells(cells, rule.map(rule_string).transpose()?.unwrap_or_default()).map(Self::from)
    }

    /// A pattern of a contiguous array of states, in which `array[y, x]` is the cell (x, y).
    ///
    /// If the rule has a grid, as "B3/S23:T64,64" does, the array starts at the top-left cell of that instead.
    #[staticmethod]
    #[pyo3(signature = (array, rule=None))]
    fn from_numpy(array: &Value<'_>, rule: Option<&Value<'_>>) -> Outcome<Self> {
        arrays::from_numpy(array, rule.map(rule_string).transpose()?.unwrap_or_default()).map(Self::from)
    }

    /// The number of live cells. History and Super marks count only if it was loaded with `all_states=True`.
    #[getter]
    fn population(&self, py: Python<'_>) -> Outcome<Py<PyAny>> {
        Ok(results::natural(py, &self.look(py, |cells| Ok(cells.population()))?)?)
    }

    /// The generation that it stands at.
    #[getter]
    fn generation(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        results::natural(py, self.cells.generation())
    }

    /// The smallest Rect that holds the live cells, or None if there are none.
    #[getter]
    fn bounding_box(&self, py: Python<'_>) -> Outcome<Option<Rect>> {
        self.look(py, |cells| Ok(cells.bounding_box().map(Rect)))
    }

    /// The Rule that it runs under, with its grid.
    #[getter]
    pub fn rule(&self) -> Rule {
        Rule::of(&self.cells)
    }

    /// How many cells there are in each state that occurs, from 1 up.
    #[getter]
    fn state_counts(&self, py: Python<'_>) -> Outcome<BTreeMap<u8, BigUint>> {
        self.look(py, |cells| Ok(cells.state_counts()))
    }

    /// Whether a B0 rule has made empty space alive. The pattern's cells are then the dead ones.
    #[getter]
    fn background_is_alive(&self) -> bool {
        self.cells.background_is_alive()
    }

    /// The name in the file that it was read from, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.file.as_ref()?.document.name()
    }

    /// The comments in the file that it was read from, a line each.
    #[getter]
    fn comments(&self) -> &[String] {
        self.file.as_ref().map_or(&[], |file| file.document.comments())
    }

    /// The seed of the random fill that it was loaded as, or None.
    #[getter]
    pub fn seed(&self) -> Option<u64> {
        self.file.as_ref()?.seed
    }

    /// The live cells as (x, y), in no particular order. Each is found when it is asked for. None may be beyond 2**62.
    fn cells(&self, py: Python<'_>) -> Outcome<Cells> {
        self.look(py, |cells| Cells::of(cells, false))
    }

    /// The same as (x, y, state).
    fn states(&self, py: Python<'_>) -> Outcome<Cells> {
        self.look(py, |cells| Cells::of(cells, true))
    }

    /// The states within a window, as an array of uint8 with the row first.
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

    /// The text of an RLE file, which keeps the position, the generation, the rule and the states.
    fn to_rle(&self, py: Python<'_>) -> Outcome<String> {
        writing::to_text(py, self.document(), Format::Rle)
    }

    /// The text of a file in a format: "rle", "mc", "cells", "life105", "life106" or "json".
    fn to_text(&self, py: Python<'_>, format: &Value<'_>) -> Outcome<String> {
        writing::to_text(py, self.document(), parsed(format)?)
    }

    /// What `life info --json` prints of it.
    fn to_dict(&self, py: Python<'_>) -> Outcome<Py<PyAny>> {
        let format = self.file.as_ref().and_then(|file| file.format.as_deref());
        let fields = Fields::about(py, self)?.with("format", format)?.with("name", self.name())?;
        let summary = self.look(py, |cells| Ok(cells.summary()))?;
        let info = fields.with("comments", PyTuple::new(py, self.comments())?)?.result("Info", &summary)?;
        Ok(info.call_method0(py, "to_dict")?)
    }

    /// Saves it atomically, in the format that the name's ending asks for, or else in one that `to_text` has.
    ///
    /// The endings are .rle, .mc, .cells, .lif and .json, each also with .gz. Only macrocell holds a huge pattern.
    #[pyo3(signature = (path, format=None))]
    fn save(&self, py: Python<'_>, path: &Value<'_>, format: Option<&Value<'_>>) -> Outcome<()> {
        writing::save(py, self.document(), arguments::path(path)?, format.map(parsed).transpose()?)
    }

    /// Moved right by dx and down by dy. Leaving a grid is an error, whereas `placed` wraps around its joined edges.
    fn shifted(&self, py: Python<'_>, dx: &Value<'_>, dy: &Value<'_>) -> Outcome<Self> {
        let (dx, dy) = (integer(dx)?, integer(dy)?);
        self.edited(py, |cells| cells.shifted(dx, dy))
    }

    /// Turned clockwise or reflected. The bounding box keeps its top-left corner.
    ///
    /// The orientation is one of `ORIENTATIONS`: "same", "rot90", "rot180", "rot270", "flipx", "flipy", "swap" or
    /// "antiswap". On hexagons there are also "rot60", "rot120", "rot240", "rot300", and "swap60" to "swap300".
    fn oriented(&self, py: Python<'_>, orientation: &Value<'_>) -> Outcome<Self> {
        let orientation = parsed(orientation)?;
        self.edited(py, move |cells| cells.oriented(orientation))
    }

    /// After steps such as "gen2,rot90,10,-3": advanced, turned, and with its top-left corner put at a cell.
    ///
    /// Results give such a `placing` for each copy and collision. The options are those of `advanced`.
    #[pyo3(signature = (placing, **options))]
    fn placed(&self, py: Python<'_>, placing: &str, options: Option<&Options<'_>>) -> Outcome<Self> {
        let (placing, cells): (Placing, _) = (placing.trim_start_matches('@').parse()?, self.cells.clone());
        Work::of(Keywords::new(options))?
            .run(py, move |settings, limits| placing.apply(&cells, settings, limits))
            .map(Self::from)
    }

    /// Only the cells inside a window, which is a Rect or (x, y, width, height).
    fn cropped(&self, py: Python<'_>, window: &Value<'_>) -> Outcome<Self> {
        let window = rect::window(window)?;
        self.edited(py, move |cells| cells.cropped(&window))
    }

    /// The same cells under another rule. Those in a state that it lacks get state 1, but dead cells' marks are dropped.
    ///
    /// A text without a suffix keeps the grid. A Rule replaces that too, and so does a bare colon, as in "B3/S23:".
    fn with_rule(&self, py: Python<'_>, rule: &Value<'_>) -> Outcome<Self> {
        let rule = rule_string(rule)?;
        self.edited(py, move |cells| cells.clone().with_rule_string(&rule))
    }

    /// The same cells, counted as another generation.
    fn with_generation(&self, generation: &Value<'_>) -> Outcome<Self> {
        Ok(self.cells.clone().with_generation(count(generation)?)?.into())
    }

    /// With one cell in another state. It copies the pattern, so add many cells with `from_cells` and `|`.
    fn with_state(&self, py: Python<'_>, x: &Value<'_>, y: &Value<'_>, state: &Value<'_>) -> Outcome<Self> {
        let (x, y, state) = (integer(x)?, integer(y)?, narrow(state)?);
        self.edited(py, move |cells| cells.with_state(x, y, state))
    }

    /// The pattern some generations later. Their number is an int of any size, or a text such as "2^100".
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
        running::advanced(py, &self.cells, count(generations)?, options)
    }

    /// Advances it as `life run` does, with samples, a condition, a checkpoint or a plot. Returns a `Run`.
    ///
    /// Options, beside those of `advanced`:
    ///     to: the generation to end at, in place of a number of generations.
    ///     until: ends sooner, at the first generation at which this holds: "empty", "population>N", "population<N",
    ///         "width>N", "height>N" or "live:X,Y,WxH". Without another end, it waits for up to 10**30 generations.
    ///     every, samples: takes a sample every so many generations, or so many samples evenly spaced in log scale.
    ///     window: reports on only this part.
    ///     checkpoint: a file that the run is saved to now and then. The same call goes on from it.
    ///     checkpoint_every: the seconds between those saves, 300 by default.
    ///     plot, log, theme: a PNG file for a plot of the population and the size, with log axes (the default with `samples`), "light" or "dark".
    #[pyo3(signature = (generations=None, **options))]
    fn run(
        &self,
        py: Python<'_>,
        generations: Option<&Value<'_>>,
        options: Option<&Options<'_>>,
    ) -> Outcome<Py<PyAny>> {
        running::run(py, self, generations, options)
    }

    /// Advances it on each backend in turn, and checks them against each other. Returns a `Comparison`.
    ///
    /// Options, beside those of `advanced` but `backend`:
    ///     backends: a list of names. By default, all that apply.
    ///     budget: the seconds for each, 3 by default.
    ///     window: reports on only this part.
    #[pyo3(signature = (generations, **options))]
    fn compare(&self, py: Python<'_>, generations: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        running::compare(py, self, count(generations)?, options)
    }

    /// Finds what it is, taking all of it as one object: its kind, period, speed, apgcode and more. Returns an `Identity`.
    ///
    /// The options are those of `advanced` but `backend`. The default timeout is 10 seconds.
    #[pyo3(signature = (**options))]
    fn identify(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::identify(py, self, options)
    }

    /// Runs it until it is proved to have settled, and counts what is left. Returns a `Census`.
    ///
    /// The options are those of `advanced` but `backend`. The default timeout is 60 seconds.
    #[pyo3(signature = (**options))]
    fn census(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::census(py, self, options)
    }

    /// Fits a polynomial to its population, for each remainder of the generation by a period. Returns a `Formula`.
    ///
    /// The options are those of `advanced` but `backend`. The default timeout is 30 seconds.
    #[pyo3(signature = (**options))]
    fn formula(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::formula(py, self, options)
    }

    /// Takes it apart into objects, each with its code and its place. Returns an `Inventory`.
    ///
    /// Options, beside those of `advanced`:
    ///     generations: advances so many first.
    ///     window: takes only this part then.
    #[pyo3(signature = (**options))]
    fn objects(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::objects(py, self, options)
    }

    /// Finds the copies of a needle that no other cell touches, in any phase and orientation. Returns `Matches`.
    ///
    /// Options, beside those of `advanced`:
    ///     generations: advances so many first.
    ///     window: searches only this part then.
    ///     exact: takes the needle only in the phase and the orientation that it has.
    #[pyo3(signature = (needle, **options))]
    fn find(&self, py: Python<'_>, needle: &Self, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        let found = asking::search(py, self, Search::new(&needle.cells), Keywords::new(options))?;
        Fields::about(py, self)?.result("Matches", &found)
    }

    /// The number of copies that `find` would list, of which there may be any number. It has the same options.
    #[pyo3(signature = (needle, **options))]
    fn count(&self, py: Python<'_>, needle: &Self, options: Option<&Options<'_>>) -> Outcome<BigUint> {
        Ok(asking::search(py, self, Search::new(&needle.cells).counting_only(), Keywords::new(options))?.count)
    }

    /// With each copy that `find` would list swapped for another pattern, in the same phase, orientation and corner.
    ///
    /// Options, beside those of `find`:
    ///     rigid: keeps the replacement where it lies beside the needle, so that the two turn and move as one.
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
        Ok(asking::search(py, self, search, keywords)?.pattern.into())
    }

    /// Every cell that lives now or in the next so many generations, as a Pattern.
    ///
    /// The options are those of `advanced` but `backend`. At a limit, `Stopped.result` is the envelope so far, whose
    /// generation is the last one in it.
    #[pyo3(signature = (generations, **options))]
    fn envelope(&self, py: Python<'_>, generations: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Self> {
        asking::envelope(py, self, count(generations)?, options)
    }

    /// Compares its cells with another's. Returns a `Diff`.
    ///
    /// Options, beside those of `advanced` but `backend`:
    ///     up_to: what to overlook: "nothing", "shift", "symmetry" or "phase". Each allows those before it.
    ///     coloured: makes the difference a pattern to be drawn, with a colour for each side and grey for both.
    #[pyo3(signature = (other, **options))]
    fn diff(&self, py: Python<'_>, other: &Self, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        asking::diff(py, self, other, options)
    }

    /// Draws it to a file whose name ends in .png, .svg or .gif.
    ///
    /// Options, beside those of `advanced`:
    ///     generations, to: advances so many first, or to this generation.
    ///     window: draws this Rect. By default it is all of the pattern.
    ///     without_ships: fits the picture to all but the ships.
    ///     size, cell_size: (width, height) of the picture, and the width of a cell, in pixels.
    ///     theme: "light" or "dark".
    ///     grid_lines, counter: draws lines between cells, and writes the generation below them.
    ///     age: colours cells by how long they have lived, up to so many generations.
    ///     frames, every, delay: of a GIF, the number of frames, and the generations and the seconds between them.
    ///         By default it shows one period of an oscillator or a ship.
    #[pyo3(signature = (path, **options))]
    fn render(&self, py: Python<'_>, path: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<()> {
        drawing::render(py, self.cells.clone(), arguments::path(path)?, options)
    }

    /// Draws it as `render` does, as a "png", an "svg" or a "gif" in memory. A notebook shows the `Picture`.
    #[pyo3(signature = (format="png", **options))]
    fn picture<'py>(&self, py: Python<'py>, format: &str, options: Option<&Options<'py>>) -> Outcome<Value<'py>> {
        let data = drawing::picture(py, self.cells.clone(), format, options)?;
        Ok(py.import("life")?.call_method1("Picture", (format, data))?)
    }

    /// How a notebook shows it.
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
        let pickled = |File { source, format, seed, document }: &File| -> Outcome<reading::PickledFile> {
            Ok((writing::heading(document)?, source.clone(), format.clone(), *seed))
        };
        let file = self.file.as_deref().map(pickled).transpose()?;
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
