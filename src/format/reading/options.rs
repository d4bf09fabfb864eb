//! What a caller can change about a pattern as it is read.

use super::rule_file::{Found, RuleFile, RuleSearchPath};
use super::text::Text;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::rule::{Edges, Grid, Rule, RuleParts, RuleString, is_rule_file_name, parse_rule};
use std::path::PathBuf;

/// How to read a pattern. The default takes everything from the file.
///
/// A pattern that these options put on a grid is centred on it. One whose file has a grid of its
/// own stays where the file puts it.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(crate) rule: Option<Replacement>,
    pub(crate) rule_search_path: RuleSearchPath,
    counts_marks: bool,
    /// Whether the text is that of a built-in, which means the same under a B0 rule whatever its format.
    pub(crate) is_for_builtin: bool,
    /// What replaces the file's grid, which may be the unbounded plane.
    pub(crate) grid: Option<Option<Grid>>,
    pub(crate) edges: Option<Edges>,
    pub(crate) grid_size: Option<[u64; 2]>,
    pub(crate) window: Option<Rect>,
    memory: Option<u64>,
    threads: Option<usize>,
    limits: Limits,
    #[cfg(feature = "pictures")]
    pub(crate) picture: Conversion,
}

/// A rule that the caller gives in place of the file's.
#[derive(Clone, Debug)]
pub(crate) enum Replacement {
    Rule(Rule),
    /// A rule string that is looked up for each pattern, since the rule's file may lie beside the pattern.
    Name(String),
}

/// How a picture becomes cells.
#[cfg(feature = "pictures")]
#[derive(Clone, Debug, Default)]
pub(crate) struct Conversion {
    pub threshold: Option<f64>,
    pub dither: bool,
    pub size: Option<[u32; 2]>,
}

impl ReadOptions {
    /// Replaces the file's rule, which then need not be a supported one. The file's grid stays.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(Replacement::Rule(rule)), ..self }
    }

    /// Replaces the file's rule, and its grid too if the string has a suffix.
    #[must_use]
    pub fn with_rule_string(self, string: &RuleString) -> Self {
        let grid = if string.has_suffix { Some(string.grid) } else { self.grid };
        Self { grid, ..self.with_rule(string.rule.clone()) }
    }

    /// Replaces the file's rule, and its grid too if `text` has a suffix. `text` is anything that
    /// [`find_rule`](Self::find_rule) takes. A rule file is looked for when a pattern is read, so it may lie beside the
    /// pattern or come with it.
    pub fn with_rule_name(self, text: &str) -> Result<Self> {
        let parts = RuleParts::of(text);
        if !is_rule_file_name(parts.rule)
            && let Err(fault) = parse_rule(parts.rule)
            && !self.rule_search_path.has_file_for(parts.rule)
        {
            return Err(fault);
        }
        let grid = if parts.suffix.is_some() { Some(parts.grid()?) } else { self.grid };
        Ok(Self { rule: Some(Replacement::Name(parts.rule.into())), grid, ..self })
    }

    /// Makes the population and the bounding box of a History or Super pattern count its marks, as Golly's do. The
    /// marks are kept either way.
    #[must_use]
    pub fn with_all_states(self) -> Self {
        Self { counts_marks: true, ..self }
    }

    /// Supplies a rule file from memory, under a name such as `Codd.rule`. It takes priority over those supplied
    /// earlier.
    pub fn with_rule_file(mut self, file_name: &str, content: impl AsRef<[u8]>) -> Result<Self> {
        let file = RuleFile::decode(file_name, content.as_ref(), &self.allowance());
        self.rule_search_path.files.insert(0, file.map_err(|error| error.about(file_name))?);
        Ok(self)
    }

    /// Looks for rule files in this folder too, after the pattern's own and those given before.
    #[must_use]
    pub fn with_rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.rule_search_path.folders.push(folder.into());
        self
    }

    /// Looks for rule files last in the folders that `LIFE_RULES` lists and in those of an installed Golly. For a
    /// pattern that is no file, it looks first in the working folder.
    #[must_use]
    pub fn with_usual_rule_folders(mut self) -> Self {
        self.rule_search_path.has_usual_folders = true;
        self
    }

    /// Reads a rule string in which the rule may be the name or the path of a rule file.
    ///
    /// ```
    /// let table = "@RULE Slide\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0202\n2000";
    /// let options = life::format::ReadOptions::default().with_rule_file("Slide.rule", table)?;
    /// let cell = life::Pattern::from_states(options.find_rule("Slide")?.rule, [(0, 0, 2)])?;
    /// assert_eq!(cell.advanced(1000u32)?.states()?, [(1000, 0, 2)]);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn find_rule(&self, text: &str) -> Result<RuleString> {
        let parts = RuleParts::of(text);
        parts.with_rule(self.counting(self.look_up_given(parts.rule, None, &self.allowance())?.rule))
    }

    /// Returns `rule` with a population that counts marks, if these options ask for that.
    pub(crate) fn counting(&self, rule: Rule) -> Rule {
        if self.counts_marks { rule.counting_marks() } else { rule }
    }

    /// Looks up a rule that the caller has given, which may be the path of a rule file. A rule string from a pattern's
    /// file must not come here, since a file may never name a path.
    pub(crate) fn look_up_given(
        &self,
        string: &str,
        embedded: Option<Text<'_>>,
        allowance: &Allowance,
    ) -> Result<Found> {
        match is_rule_file_name(string) {
            true => self.rule_search_path.open(string, allowance).map(Found::from),
            false => self.rule_search_path.find(string, embedded, allowance),
        }
    }

    pub(crate) fn names_a_rule(&self) -> bool {
        self.rule.is_some()
    }

    /// Returns whether these options name a rule that may have more than two states.
    pub(crate) fn may_have_states(&self) -> bool {
        match &self.rule {
            Some(Replacement::Rule(rule)) => rule.states() > 2,
            Some(Replacement::Name(name)) => !name.parse::<Rule>().is_ok_and(|rule| rule.states() == 2),
            None => false,
        }
    }

    /// Replaces the file's grid.
    #[must_use]
    pub fn with_grid(self, grid: Grid) -> Self {
        Self { grid: Some(Some(grid)), ..self }
    }

    /// Sets the grid's edges. Without a grid so far, it gets the size of the pattern's rectangle.
    #[must_use]
    pub fn with_edges(self, edges: Edges) -> Self {
        Self { edges: Some(edges), ..self }
    }

    /// Sets the grid's size. Without a grid so far, it is a torus.
    #[must_use]
    pub fn with_grid_size(self, width: u64, height: u64) -> Self {
        Self { grid_size: Some([width, height]), ..self }
    }

    /// Refuses input that takes more than `bytes` to read. The default is
    /// [`default_memory`](crate::default_memory).
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Keeps only the cells inside `window`, once they are in their places.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Gives up on long reading at a deadline or a cancel flag. A small pattern is read all the same.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes large random fills and pictures on so many threads. The default is the number of cores available.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Whether the options say anything of the grid, if only that there is none.
    pub fn chooses_grid(&self) -> bool {
        self.grid.is_some() || self.edges.is_some() || self.grid_size.is_some()
    }

    /// Returns the options for one part of a pattern, which is put on a grid only with the other parts. A rule's suffix
    /// still drops the part's own grid.
    #[must_use]
    pub fn without_grid(self) -> Self {
        Self { grid: self.grid.map(|_| None), edges: None, grid_size: None, ..self }
    }

    /// Returns the window, and a copy of these options that reads the whole pattern.
    pub(crate) fn without_window(&self) -> (Option<Rect>, Self) {
        (self.window.clone(), Self { window: None, ..self.clone() })
    }

    pub(crate) fn allowance(&self) -> Allowance {
        Allowance::new(self.memory, &self.limits, self.threads)
    }

    /// Returns whether these options ask for a bounded grid.
    pub(crate) fn names_a_grid(&self) -> bool {
        self.grid.flatten().is_some() || self.edges.is_some() || self.grid_size.is_some()
    }
}

#[cfg(feature = "pictures")]
impl ReadOptions {
    /// Makes the pixels of a picture alive that are darker than `brightness`, from 0 to 1. The
    /// default is 0.5.
    #[must_use]
    pub fn with_threshold(mut self, brightness: f64) -> Self {
        self.picture.threshold = Some(brightness);
        self
    }

    /// Turns the greys of a picture into densities, in place of a threshold.
    #[must_use]
    pub fn with_dithering(mut self) -> Self {
        self.picture.dither = true;
        self
    }

    /// Scales a picture to fit this many cells, keeping its proportions.
    #[must_use]
    pub fn with_picture_size(mut self, width: u32, height: u32) -> Self {
        self.picture.size = Some([width, height]);
        self
    }
}
