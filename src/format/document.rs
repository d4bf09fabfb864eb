//! A pattern with its file's name, comments and warnings.

use super::kind::Format;
use crate::error::{Result, printable};
use crate::pattern::Pattern;
use std::io::Write;

/// A pattern with what its file says about it. Its texts hold no control characters.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) pattern: Pattern,
    pub(super) format: Option<Format>,
    pub(super) name: Option<String>,
    pub(super) comments: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl From<Pattern> for Document {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, format: None, name: None, comments: Vec::new(), warnings: Vec::new() }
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
    pub fn with_pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    /// The same under another name.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(printable(name)), ..self }
    }

    /// Writes the name and each comment on a line after its mark.
    pub(super) fn write_remarks(&self, output: &mut dyn Write, name_mark: &str, comment_mark: &str) -> Result<()> {
        let name = self.name.iter().map(|name| (name_mark, name));
        for (mark, text) in name.chain(self.comments.iter().map(|comment| (comment_mark, comment))) {
            writeln!(output, "{}", format!("{mark} {text}").trim_end())?;
        }
        Ok(())
    }
}
