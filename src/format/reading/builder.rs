//! Collects what a reader finds in a file, and applies the caller's options to make a `Document` of it.

use super::layout::{Layout, Position};
use super::options::{ReadOptions, Replacement};
use super::rule_file::Found;
use super::text::{Text, after_prefix};
use crate::allowance::Allowance;
use crate::error::{Error, Result, printable, quoted};
use crate::format::document::{CHECKPOINT_MARK, Document, Extras};
use crate::format::kind::Format;
use crate::kernel::Scale;
use crate::limits::check_generation;
use crate::pattern::{Pattern, measure, tree::Tree};
use crate::rule::{Rule, RuleParts, check_state};
use num_bigint::BigUint;
use num_traits::Zero;

/// Comments past this many are dropped: each costs far more memory than its text can.
pub(crate) const MAX_COMMENTS: usize = 100_000;

/// A run holds the text of comments several times: in the document, in its heading and in a snapshot.
const COPIES_OF_COMMENTS: u64 = 4;

/// What the reader of one file has found so far.
pub(crate) struct DocumentBuilder<'a> {
    pub options: &'a ReadOptions,
    /// The memory, time and threads that the reader may still use.
    pub allowance: Allowance,
    pub tree: Tree,
    pub layout: Layout,
    pub warnings: Vec<String>,
    pub extras: Extras,
    /// The rule whose states the cells are read in: the file's, or the one of the options.
    rule: Rule,
    /// The rule of the options, once it has been looked up.
    replacement: Option<Rule>,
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
            layout: Layout { rectangle: None, position: Position::At(Default::default()), grid: None },
            replacement: None,
            warnings: Vec::new(),
            extras: Extras::default(),
            rule: Rule::default(),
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
        self.rule.state_rule().is_none()
    }

    /// Checks that the rule has `state`, and returns it as a byte. An error points at `place`.
    #[inline]
    pub fn cell(&self, text: Text<'_>, place: &str, state: u64) -> Result<u8> {
        check_state(state, self.rule.states()).map_err(|reason| text.error(place, reason))
    }

    /// Fixes the rule before cells are read. Returns the scale at which to build the tree.
    pub fn begin_cells(&mut self) -> Result<Scale> {
        self.replace_rule(None)?;
        Ok(Scale::of(&self.rule))
    }

    /// Replaces the file's rule with the rule of the options, if they have one. Later calls do nothing.
    fn replace_rule(&mut self, embedded: Option<Text<'_>>) -> Result<()> {
        let Found { rule, warning } = match &self.options.rule {
            _ if self.replacement.is_some() => return Ok(()),
            Some(Replacement::Rule(rule)) => rule.clone().into(),
            Some(Replacement::Name(name)) => self.options.look_up_given(name, embedded, &self.allowance)?,
            None => return Ok(()),
        };
        self.warnings.extend(warning);
        // Marks that the new rule has no place for are read as the file means them, and dropped at the end.
        if !self.rule.loses_marks_under(&rule) {
            self.rule = rule.clone();
        }
        self.replacement = Some(rule);
        Ok(())
    }

    /// Sets the rule and the grid from the file's rule string. A part that the options replace need not be valid.
    pub fn set_rule(&mut self, text: Text<'_>, string: &str) -> Result<()> {
        self.set_rule_from(text, string, None)
    }

    /// Sets the rule and the grid as [`set_rule`](Self::set_rule) does. `embedded` is the part of the file that may
    /// define the rule.
    pub fn set_rule_from(&mut self, text: Text<'_>, string: &str, embedded: Option<Text<'_>>) -> Result<()> {
        let parts = RuleParts::of(string);
        if self.options.names_a_rule() {
            // The file's own rule matters only if it has marks. A rule file of the same name would have none.
            let marked = parts.rule.parse().ok().filter(|own| Rule::has_marks(own) && self.replacement.is_none());
            let found =
                marked.and_then(|_| self.options.rule_search_path.find(parts.rule, embedded, &self.allowance).ok());
            if let Some(own) = found.map(|found| found.rule).filter(Rule::has_marks) {
                self.rule = own;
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
            let found = self.options.rule_search_path.find(parts.rule, embedded, &self.allowance).map_err(at_string)?;
            self.warnings.extend(found.warning);
            self.rule = found.rule;
        }
        self.layout.grid = match parts.grid() {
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
        if letter.eq_ignore_ascii_case("r")
            && self.warnings.is_empty()
            && rest.parse::<Rule>().is_ok_and(|other| other != self.rule)
            && !self.options.names_a_rule()
        {
            self.warnings.push(format!("the line {} is only a comment here, and does not set the rule", quoted(line)));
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
                // Indentation is kept, since comments hold tables and pictures.
                let comment =
                    self.kept(&rest.strip_prefix([' ', '\t']).unwrap_or(rest).trim_end().replace('\t', " "))?;
                self.extras.authors.extend((letter == "O").then_some(self.comments.len()));
                self.comments.push(comment);
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns a printable copy of a comment, and counts it against the memory limit.
    pub fn kept(&mut self, comment: &str) -> Result<String> {
        self.comment_bytes += comment.len() as u64;
        match self.allowance.check_memory(COPIES_OF_COMMENTS * self.comment_bytes) {
            Ok(()) => Ok(printable(comment)),
            Err(_) => Err(Error::beyond_memory("the text of the comments", self.allowance.memory())),
        }
    }

    /// Makes the document: places the cells on their grid, and applies the rule and the window of the options.
    pub fn finish(mut self, format: Option<Format>) -> Result<Document> {
        self.replace_rule(None)?;
        let bounds = || measure::bounding_box(&self.tree, self.tree.root);
        let (grid, mut shift) = self.layout.place(self.options, bounds)?;
        if let Some(grid) = grid.filter(|_| self.layout.grid.is_none() && self.rule.is_triangular()) {
            let no_room =
                || Error::Invalid("on this grid every triangle would be upside down; make it a cell wider".into());
            shift = self.layout.keeping_triangles(&shift, &grid, bounds()).ok_or_else(no_room)?;
        }
        let tree = match shift.iter().all(Zero::is_zero) {
            true => self.tree,
            false => self.tree.shifted(&shift, &self.allowance.less(self.tree.bytes()))?,
        };
        let allowance = self.allowance.less(tree.bytes());
        let rule = self.replacement.unwrap_or_else(|| self.rule.clone());
        let rule = self.options.counting(rule);
        let pattern = Pattern::of_tree(tree, self.rule, &allowance)?.under(rule, &allowance)?;
        let pattern = pattern.with_generation(self.generation)?.with_grid(grid)?;
        // A board has no rule, so it cannot mean the differences from a background.
        let is_board = format.is_some_and(Format::is_board) && !self.options.is_for_builtin;
        self.extras.is_unplaced_board = is_board && grid.is_none() && pattern.background_is_alive();
        let pattern = if is_board { pattern.true_cells(&allowance)? } else { pattern };
        let Self { name, comments, warnings, extras, .. } = self;
        let whole = Document { pattern, format, name, comments, warnings, extras: extras.into(), file: None };
        let Some(window) = &self.options.window else {
            return Ok(whole);
        };
        let part = whole.pattern.within(Some(window), &self.allowance.less(whole.pattern.tree().bytes()))?;
        Ok(whole.with_pattern(part))
    }
}
