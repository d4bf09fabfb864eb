//! A pattern with its file's name, comments and warnings.

use super::kind::Format;
use crate::error::{Error, Result, printable};
use crate::pattern::Pattern;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The prefix of the comments in which a checkpoint records which run it belongs to.
pub(super) const CHECKPOINT_MARK: &str = "life-checkpoint ";

/// A pattern with the name and comments from its file. None of the strings holds control characters.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) pattern: Pattern,
    pub(super) format: Option<Format>,
    pub(super) name: Option<String>,
    pub(super) comments: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub(super) extras: Box<Extras>,
    /// The canonical path of the file that the document was read from, with symbolic links resolved.
    pub(super) file: Option<PathBuf>,
}

/// File metadata that is kept for saving or resuming, but is not shown to users.
#[derive(Clone, Debug, Default)]
pub(super) struct Extras {
    /// The indices of the comments that name an author, in ascending order.
    pub authors: Vec<usize>,
    /// The lines after the `!` of an RLE, such as a LifeViewer script.
    pub afterword: Vec<String>,
    /// The comments that start with [`CHECKPOINT_MARK`], without it.
    pub checkpoint_notes: Vec<String>,
    /// Whether the rule is written as it is displayed, even if Golly cannot read that.
    pub keeps_spelling: bool,
    /// Whether the file was a board on a live background, and was read without a grid.
    pub is_unplaced_board: bool,
}

impl From<Pattern> for Document {
    fn from(pattern: Pattern) -> Self {
        Self {
            pattern,
            format: None,
            name: None,
            comments: Vec::new(),
            warnings: Vec::new(),
            extras: Box::default(),
            file: None,
        }
    }
}

impl Document {
    /// Returns the cells, with their rule, grid and generation.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Returns the format that the document was read from, if it was read.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Returns the pattern's name, if the file gives one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Returns the file's comments, one string for each line.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// Returns whether the file had comments, or text after its cells.
    pub fn has_comments(&self) -> bool {
        !self.comments.is_empty() || !self.extras.afterword.is_empty()
    }

    /// Returns the comments, and then the lines after the cells.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = &String> {
        self.comments.iter().chain(&self.extras.afterword)
    }

    /// Returns one-line warnings about oddities in the file. Show them to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Replaces the pattern, and keeps the name and comments.
    #[must_use]
    pub fn with_pattern(mut self, pattern: Pattern) -> Self {
        self.extras.checkpoint_notes.clear();
        self.extras.keeps_spelling = false;
        Self { pattern, file: None, ..self }
    }

    /// Replaces the document's name.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(printable(name)), ..self }
    }

    /// Adds the name and the comments of `other` as comments, for a pattern that was made from both. Nothing is added if
    /// this document has them already.
    #[must_use]
    pub fn with_comments_of(mut self, other: &Self) -> Self {
        let afterword = other.extras.afterword.iter().filter(|_| other.extras.afterword != self.extras.afterword);
        let name = other.name.iter().filter(|_| other.name != self.name);
        let block: Vec<String> = name.clone().chain(&other.comments).chain(afterword).cloned().collect();
        if !block.is_empty() && !self.comments.windows(block.len()).any(|known| known == block) {
            let first = self.comments.len() + name.count();
            self.extras.authors.extend(other.extras.authors.iter().map(|number| first + number));
            self.comments.extend(block);
        }
        self
    }

    /// Fails if the document is a board that would have been inverted had it been read on its grid. A front end that puts
    /// patterns on a grid only after combining them calls this first.
    #[doc(hidden)]
    pub fn check_fit_for_a_later_grid(&self) -> Result<()> {
        let reason = "a board holds the true cells of its grid, and the rule's background is alive; convert it to rle on that grid first";
        if self.extras.is_unplaced_board { Err(Error::Unsupported(reason.into())) } else { Ok(()) }
    }

    /// Returns the rule and the grid as a file gets them.
    pub(super) fn rule_string(&self) -> String {
        let rule = self.pattern.rule();
        self.pattern
            .blank()
            .with_rule(if self.extras.keeps_spelling { rule.clone() } else { rule.for_a_file() })
            .rule_string()
    }

    pub(crate) fn with_comment(mut self, comment: &str) -> Self {
        self.comments.push(printable(comment));
        self
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Returns the notes in which a checkpoint describes its run. Only macrocell files are saved with them.
    pub(crate) fn checkpoint_notes(&self) -> &[String] {
        &self.extras.checkpoint_notes
    }

    pub(crate) fn with_checkpoint_notes(mut self, notes: Vec<String>) -> Self {
        self.extras.checkpoint_notes = notes;
        // The digests in the notes are of the rule as it is displayed.
        self.extras.keeps_spelling = true;
        self
    }

    /// Writes the name, the authors and the other comments, each on a line that starts with the given prefix.
    pub(super) fn write_remarks(&self, output: &mut dyn Write, [name, author, other]: [&str; 3]) -> Result<()> {
        self.name.iter().try_for_each(|text| write_line(output, name, text))?;
        for (number, text) in self.comments.iter().enumerate() {
            write_line(output, if self.extras.authors.binary_search(&number).is_ok() { author } else { other }, text)?;
        }
        Ok(())
    }

    /// Writes the text that followed an RLE's `!` as comments that start with `mark`, for formats with no other place
    /// for it.
    pub(super) fn write_afterword(&self, output: &mut dyn Write, mark: &str) -> Result<()> {
        let mut lines = self.extras.afterword.iter().map(|line| line.strip_prefix("#C ").unwrap_or(line));
        lines.try_for_each(|text| write_line(output, mark, text))
    }
}

fn write_line(output: &mut dyn Write, mark: &str, text: &str) -> Result<()> {
    Ok(writeln!(output, "{}", format!("{mark} {text}").trim_end())?)
}
