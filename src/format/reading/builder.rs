//! What a reader has found so far, and how the caller's options turn that into a pattern.

use super::options::{ReadOptions, Replacement};
use super::rule_file::Found;
use super::text::{Text, after_prefix};
use crate::allowance::Allowance;
use crate::error::{Error, ErrorKind, Result, printable, quoted};
use crate::format::document::{CHECKPOINT_MARK, Document, Extras, Marks};
use crate::format::kind::Format;
use crate::geometry::Rect;
use crate::kernel::Scale;
use crate::limits::check_generation;
use crate::pattern::{Pattern, measure, tree::Tree};
use crate::rule::states::Family;
use crate::rule::{Edges, Grid, Meaning, Rule, RuleParts, check_state, parse_rule};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

/// Comments past this many are dropped: each costs far more memory than its text can.
pub(crate) const MAX_COMMENTS: usize = 100_000;

/// A run holds the text of comments several times: in the document, in its heading and in a snapshot.
const COPIES_OF_COMMENTS: u64 = 4;

/// Where a file puts the cell that its reader calls (0, 0).
pub(crate) enum Position {
    At([BigInt; 2]),
    /// An RLE without `Pos`, with its header's size: the origin, or the middle of a grid.
    ByHeader([BigUint; 2]),
}

pub(crate) struct DocumentBuilder<'a> {
    pub options: &'a ReadOptions,
    /// What the reader may still use.
    pub allowance: Allowance,
    pub tree: Tree,
    /// The pattern as written, dead margins included, where the format has them.
    pub rectangle: Option<Rect>,
    pub position: Position,
    /// The file's own.
    pub grid: Option<Grid>,
    pub warnings: Vec<String>,
    /// Warnings about text that parses to a [`Pattern`] all the same, as it always has.
    pub mild_warnings: Vec<String>,
    pub extras: Extras,
    /// The file's, until that of the options has taken its place.
    rule: Rule,
    is_rule_replaced: bool,
    /// The states of the file that a two-state `rule` takes as dead or alive.
    dropped_marks: Option<Family>,
    generation: BigUint,
    name: Option<String>,
    comments: Vec<String>,
    comment_bytes: u64,
}

impl<'a> DocumentBuilder<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            allowance: options.allowance(),
            tree: Tree::default(),
            rectangle: None,
            position: Position::At(Default::default()),
            is_rule_replaced: false,
            dropped_marks: None,
            warnings: Vec::new(),
            mild_warnings: Vec::new(),
            extras: Extras::default(),
            rule: Rule::default(),
            grid: None,
            generation: BigUint::ZERO,
            name: None,
            comments: Vec::new(),
            comment_bytes: 0,
        }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Whether no state above 1 can occur.
    pub fn has_plain_cells(&self) -> bool {
        self.rule.state_rule().is_none() && self.dropped_marks.is_none()
    }

    /// How many states the file's cells may have.
    pub fn states_of_file(&self) -> u32 {
        self.dropped_marks.map_or(self.rule.states(), Family::states)
    }

    /// Whether this state of the file is a mark, which the pattern does not keep.
    pub fn drops(&self, state: u64) -> bool {
        self.dropped_marks.is_some() && state > 1
    }

    /// The state of a cell that has `state` in the file, at `place`.
    #[inline]
    pub fn cell(&self, text: Text<'_>, place: &str, state: u64) -> Result<u8> {
        let state = check_state(state, self.states_of_file()).map_err(|reason| text.error(place, reason))?;
        match (self.dropped_marks, state) {
            (None, _) => Ok(state),
            (Some(_), 6) => {
                let reason = "state 6 kills its neighbours, which no two-state rule can do";
                Err(text.error_of_kind(ErrorKind::NeedsAllStates, place, reason))
            }
            (Some(_), _) => Ok(state % 2),
        }
    }

    /// Settles the rule, and says at which scale to build the tree.
    pub fn begin_cells(&mut self) -> Result<Scale> {
        self.replace_rule(None)?;
        Ok(Scale::of(&self.rule))
    }

    /// Puts the rule of the options, if they have one, in the place of the file's.
    fn replace_rule(&mut self, embedded: Option<Text<'_>>) -> Result<()> {
        let Found { rule, dropped_marks, warning } = match &self.options.rule {
            _ if self.is_rule_replaced => return Ok(()),
            Some(Replacement::Rule(rule)) => rule.clone().into(),
            Some(Replacement::Name(name)) => self.options.look_up_given(name, embedded, &self.allowance)?,
            None => return Ok(()),
        };
        self.dropped_marks = self.dropped_marks.or(dropped_marks).filter(|_| rule.state_rule().is_none());
        self.mild_warnings.extend(warning);
        self.rule = rule;
        self.is_rule_replaced = true;
        Ok(())
    }

    /// Takes the file's rule string, with its grid suffix. What the options replace may be wrong.
    pub fn set_rule(&mut self, text: Text<'_>, string: &str) -> Result<()> {
        self.set_rule_from(text, string, None)
    }

    /// The same, where the `embedded` part of the file may define the rule.
    pub fn set_rule_from(&mut self, text: Text<'_>, string: &str, embedded: Option<Text<'_>>) -> Result<()> {
        let parts = RuleParts::of(string);
        if self.options.names_a_rule() {
            if let Ok(Meaning::WithMarks(_, family)) = parse_rule(parts.rule) {
                self.dropped_marks = Some(family).filter(|_| self.rule.state_rule().is_none());
            }
            self.replace_rule(embedded)?;
        } else if self.rule.state_rule().is_some() {
            return Err(text.error(string, "the file gives a second rule; delete one"));
        } else if !parts.rule.trim().is_empty() {
            // A fault in a rule file has a place of its own.
            let at_string = |error: Error| match error {
                Error::Invalid(reason) | Error::Unsupported(reason) => text.error(parts.rule.trim_start(), reason),
                other => other,
            };
            // A checkpoint names a History or Super rule only if its run has kept the marks.
            let keeps_marks = self.options.keeps_marks || !self.extras.checkpoint_notes.is_empty();
            let found =
                self.options.rule_places.find(parts.rule, embedded, keeps_marks, &self.allowance).map_err(at_string)?;
            self.mild_warnings.extend(found.warning);
            self.rule = found.rule;
            self.dropped_marks = found.dropped_marks;
        }
        self.grid = match parts.grid() {
            Ok(grid) => grid,
            Err(_) if self.options.grid.is_some() => None,
            Err(error) => return Err(text.error(parts.suffix.unwrap_or(string), error.to_string())),
        };
        Ok(())
    }

    pub fn set_generation(&mut self, text: Text<'_>, word: &str) -> Result<()> {
        self.generation =
            text.integer(word)?.try_into().map_err(|_| text.error(word, "a generation cannot be negative"))?;
        check_generation(&self.generation).map_err(|error| text.error(word, error.to_string()))
    }

    /// Keeps a line that starts with `#` or `!`, as the name or as a comment.
    pub fn remark(&mut self, line: &str) -> Result<()> {
        let (mark, rest) = line.split_at(1);
        let (letter, rest) = match rest.as_bytes() {
            [letter] | [letter, b' ' | b'\t', ..] if mark == "#" && letter.is_ascii_alphabetic() => rest.split_at(1),
            _ => ("", rest),
        };
        let is_first_warning = self.warnings.is_empty() && self.mild_warnings.is_empty();
        if letter.eq_ignore_ascii_case("r")
            && is_first_warning
            && let Some(other) =
                rest.parse::<Rule>().ok().filter(|rule| *rule != self.rule && !self.options.names_a_rule())
        {
            // Only rules that the release 9eb9d3f knew can make the text an error.
            let warnings = if other.states() == 2 && !other.keeps_its_notation() {
                &mut self.warnings
            } else {
                &mut self.mild_warnings
            };
            warnings.push(format!("the line {} is only a comment here, and does not set the rule", quoted(line)));
        }
        let name = if letter == "N" { Some(rest) } else { after_prefix(rest.trim_start(), "name:") };
        match (name.map(str::trim), rest.trim().strip_prefix(CHECKPOINT_MARK)) {
            (Some(""), _) => {}
            (Some(name), _) if self.name.is_none() => self.name = Some(self.kept(name)?),
            (_, Some(note)) if self.extras.checkpoint_notes.len() < MAX_COMMENTS => {
                let note = self.kept(note)?;
                self.extras.checkpoint_notes.push(note);
            }
            (_, None) if self.comments.len() < MAX_COMMENTS => {
                let comment = self.kept(rest.trim())?;
                self.extras.authors.extend((letter == "O").then_some(self.comments.len()));
                self.comments.push(comment);
            }
            _ => {}
        }
        Ok(())
    }

    /// The text of a comment as it is kept, if there is memory for it.
    pub fn kept(&mut self, comment: &str) -> Result<String> {
        self.comment_bytes += comment.len() as u64;
        match self.allowance.check_memory(COPIES_OF_COMMENTS * self.comment_bytes) {
            Ok(()) => Ok(printable(comment)),
            Err(_) => Err(Error::beyond_memory("the text of the comments", self.allowance.memory())),
        }
    }

    pub fn finish(mut self, format: Option<Format>) -> Result<Document> {
        self.replace_rule(None)?;
        let (grid, mut shift) = self.layout()?;
        if let Some(grid) = grid.filter(|_| self.grid.is_none() && self.rule.is_triangular()) {
            shift = self.keeping_triangles(shift, &grid);
        }
        let tree = match shift.iter().all(Zero::is_zero) {
            true => self.tree,
            false => self.tree.shifted(&shift, &self.allowance.less(self.tree.bytes()))?,
        };
        if let Marks::InRle(_, corner) = &mut self.extras.marks {
            *corner = shift;
            if self.is_rule_replaced || grid != self.grid {
                self.extras.marks = Marks::Lost;
            }
        }
        let allowance = self.allowance.less(tree.bytes());
        let pattern =
            Pattern::of_tree(tree, self.rule, &allowance)?.with_generation(self.generation)?.with_grid(grid)?;
        let Self { name, comments, mut warnings, mild_warnings, mut extras, .. } = self;
        extras.grave_warnings = warnings.len();
        warnings.extend(mild_warnings);
        let whole = Document { pattern, format, name, comments, warnings, extras: extras.into(), file: None };
        let Some(window) = &self.options.window else {
            return Ok(whole);
        };
        let part = whole.pattern.within(Some(window), &self.allowance.less(whole.pattern.tree().bytes()))?;
        Ok(whole.with_pattern(part))
    }

    /// The grid, and how far the cells move to lie where they belong.
    fn layout(&self) -> Result<(Option<Grid>, [BigInt; 2])> {
        let centring = |side: &BigUint| -BigInt::from(side / 2u8);
        let rectangle = || self.rectangle.clone().or_else(|| measure::bounding_box(&self.tree, self.tree.root));
        let grid = self.chosen_grid(rectangle)?;
        let shift = match (&self.position, grid) {
            (_, Some(_)) if self.grid.is_none() => rectangle()
                .map(|rect| [0, 1].map(|axis| centring(&rect.side(axis)) - &rect.min[axis]))
                .unwrap_or_default(),
            (Position::At(position), _) => position.clone(),
            (Position::ByHeader(_), None) => Default::default(),
            (Position::ByHeader(size), Some(grid)) => {
                let fits = |side: &BigUint, room: u64| !side.is_zero() && (room == 0 || *side <= room.into());
                match fits(&size[0], grid.width()) && fits(&size[1], grid.height()) {
                    true => size.each_ref().map(centring),
                    false => grid.corner().map(BigInt::from),
                }
            }
        };
        Ok((grid, shift))
    }

    /// The shift onto a grid that the file lacks, or one next to it that leaves every triangle the same way up.
    fn keeping_triangles(&mut self, shift: [BigInt; 2], grid: &Grid) -> [BigInt; 2] {
        let in_file = if let Position::At([x, y]) = &self.position { x + y } else { BigInt::ZERO };
        let flips = (&shift[0] + &shift[1] - in_file - grid.corner().iter().sum::<i64>()).bit(0);
        let Some(Rect { min, max }) = measure::bounding_box(&self.tree, self.tree.root).filter(|_| flips) else {
            return shift;
        };
        let moved = |cell: &[BigInt; 2], by: &[BigInt; 2]| [0, 1].map(|axis| &cell[axis] + &by[axis]);
        let beside = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|step| moved(&shift, &step.map(BigInt::from)));
        beside.into_iter().find(|by| grid.holds(&Rect { min: moved(&min, by), max: moved(&max, by) })).unwrap_or_else(
            || {
                self.warnings.push("on a grid of this size every triangle is upside down; make it a cell wider".into());
                shift
            },
        )
    }

    fn chosen_grid(&self, rectangle: impl Fn() -> Option<Rect>) -> Result<Option<Grid>> {
        let ReadOptions { grid, edges, grid_size, .. } = *self.options;
        let base = grid.unwrap_or(self.grid);
        if edges.is_none() && grid_size.is_none() {
            return Ok(base);
        }
        let of_rectangle = || rectangle().map(|rect| [0, 1].map(|axis| rect.side(axis).to_u64().unwrap_or(u64::MAX)));
        let size = grid_size.or(base.map(|grid| [grid.width(), grid.height()])).or_else(of_rectangle);
        let [width, height] =
            size.ok_or_else(|| Error::Invalid("an empty pattern has no size; give the grid one".into()))?;
        match base {
            Some(base) if edges.is_none_or(|edges| edges == base.edges()) => base.resized(width, height).map(Some),
            _ => Grid::new(edges.unwrap_or(Edges::Torus), width, height).map(Some),
        }
    }
}
