//! The output options and the report shared by commands whose result is a pattern.

use super::info::{self, Facts};
use crate::exit::{Outcome, say};
use crate::inputs::{Label, is_standard_stream};
use crate::outputs::{destination, format_for, warn};
use crate::printer::{Printer, Style};
use crate::progress;
use life::format::{Destination, Document, Format};
use life::{Limits, Settings};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ProductOptions {
    /// Save the resulting pattern to this file, and print a report [default: stdout, without a report]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format to write: rle, cells, mc, life105, life106 or json [default: by the extension; on stdout rle, or mc
    /// if the rle would be huge]
    #[arg(long)]
    pub format: Option<Format>,
}

/// The opened destination of a command's resulting pattern.
pub struct Product {
    path: PathBuf,
    destination: Destination,
    /// The format to write, or `None` to choose one that suits the pattern.
    format: Option<Format>,
}

impl ProductOptions {
    /// Opens the --output file, or else stdout. Call this before the work, so that a bad path is refused at once.
    pub fn or_stdout(&self) -> Outcome<Product> {
        let path = self.output.clone().unwrap_or("-".into());
        let format = if is_standard_stream(&path) { self.format } else { Some(format_for(&path, self.format)?) };
        Ok(Product { destination: destination(&path)?, path, format })
    }

    /// Opens the --output file if one was given, for commands that write a pattern only on request.
    pub fn if_asked(&self) -> Outcome<Option<Product>> {
        self.output.as_ref().map(|_| self.or_stdout()).transpose()
    }
}

impl Product {
    pub fn is_stdout(&self) -> bool {
        is_standard_stream(&self.path)
    }

    /// Sends the report to stderr if the pattern goes to stdout.
    pub fn redirect_report(&self, printer: &mut Printer) {
        if self.is_stdout() {
            printer.use_stderr();
        }
    }

    pub fn write(&mut self, document: &Document, settings: &Settings, limits: &Limits) -> Outcome<Format> {
        let format = self.format.unwrap_or_else(|| Format::suited_to(document.pattern()));
        if self.format.is_none() && format != Format::Rle {
            say("note", "the pattern is written as macrocell, since its RLE would be huge");
        }
        let warnings = life::run::save_result(document, &mut self.destination, format, settings, limits)?;
        progress::clear();
        warn(&warnings);
        Ok(format)
    }

    /// Prints what `life info` would say about the written pattern, plus the JSON keys of `more`. If the pattern went
    /// to stdout, prints a report only for --json or --csv, on stderr.
    pub fn report(&self, style: &Style, document: &Document, format: Format, more: impl Serialize) -> Outcome<()> {
        let mut printer = style.printer(&info::columns());
        if self.is_stdout() && printer.is_text() {
            return Ok(());
        }
        self.redirect_report(&mut printer);
        let (label, facts) = (Label::of_output(&self.path, document.pattern()), Facts::of(document, Some(format)));
        printer.print(&label.on(Report { facts: &facts, more }), || info::text(&label, &facts))
    }
}

#[derive(Serialize)]
struct Report<'a, T> {
    #[serde(flatten)]
    facts: &'a Facts<'a>,
    #[serde(flatten)]
    more: T,
}
