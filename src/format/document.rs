//! A pattern with its file's name, comments and warnings.

use super::kind::Format;
use crate::error::{Result, printable};
use crate::pattern::Pattern;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Starts the comments in which a checkpoint tells which run it is of.
pub(super) const CHECKPOINT_MARK: &str = "life-checkpoint ";

/// A pattern with what its file says about it. Its texts hold no control characters.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) pattern: Pattern,
    pub(super) format: Option<Format>,
    pub(super) name: Option<String>,
    pub(super) comments: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub(super) extras: Box<Extras>,
    /// The file that it was read from, past all links.
    pub(super) file: Option<PathBuf>,
}

/// What is known of a file beyond what users are shown.
#[derive(Clone, Debug, Default)]
pub(super) struct Extras {
    /// Which of the comments name an author, in rising order.
    pub authors: Vec<usize>,
    /// The lines after the `!` of an RLE, such as a LifeViewer script.
    pub afterword: Vec<String>,
    /// The comments that start with [`CHECKPOINT_MARK`], without it.
    pub checkpoint_notes: Vec<String>,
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
    /// The cells, with their rule, grid and generation.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The format that it was read from.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The name that its file gives.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its file's comments, a line each.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// What was odd about its file, a line each. Show them to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same name and comments for another pattern.
    #[must_use]
    pub fn with_pattern(mut self, pattern: Pattern) -> Self {
        self.extras.checkpoint_notes.clear();
        Self { pattern, file: None, ..self }
    }

    /// The same under another name.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(printable(name)), ..self }
    }

    pub(crate) fn with_comment(mut self, comment: &str) -> Self {
        self.comments.push(printable(comment));
        self
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// What a checkpoint says of its run. Only a macrocell file keeps that.
    pub(crate) fn checkpoint_notes(&self) -> &[String] {
        &self.extras.checkpoint_notes
    }

    pub(crate) fn with_checkpoint_notes(mut self, notes: Vec<String>) -> Self {
        self.extras.checkpoint_notes = notes;
        self
    }

    /// Writes the name, the authors and the other comments, each on a line after its mark.
    pub(super) fn write_remarks(&self, output: &mut dyn Write, [name, author, other]: [&str; 3]) -> Result<()> {
        self.name.iter().try_for_each(|text| write_line(output, name, text))?;
        for (number, text) in self.comments.iter().enumerate() {
            write_line(output, if self.extras.authors.binary_search(&number).is_ok() { author } else { other }, text)?;
        }
        Ok(())
    }

    /// For the formats in which it can only be more comments.
    pub(super) fn write_afterword(&self, output: &mut dyn Write, mark: &str) -> Result<()> {
        let mut lines = self.extras.afterword.iter().map(|line| line.strip_prefix("#C ").unwrap_or(line));
        lines.try_for_each(|text| write_line(output, mark, text))
    }
}

fn write_line(output: &mut dyn Write, mark: &str, text: &str) -> Result<()> {
    Ok(writeln!(output, "{}", format!("{mark} {text}").trim_end())?)
}
