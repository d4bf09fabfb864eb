//! Printing reports as text, JSON lines or CSV.

use crate::exit::{Failure, Outcome};
use crate::progress;
use crate::report::Report;
use serde_json::Value;
use std::io::{self, Write};

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct Style {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print CSV with one header
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

enum Form {
    Text,
    Json,
    Csv,
}

pub struct Printer {
    form: Form,
    /// Paths into the JSON, like `bounding_box.width`.
    columns: Vec<String>,
    /// The key of the list whose entries get a CSV row each.
    rows_of: &'static str,
    output: Box<dyn Write>,
    has_printed: bool,
}

impl Style {
    pub fn is_csv(&self) -> bool {
        self.csv
    }

    pub fn is_for_machines(&self) -> bool {
        self.json || self.csv
    }

    /// `columns` are the CSV's, separated by spaces.
    pub fn printer(&self, columns: &str) -> Printer {
        let form = if self.json {
            Form::Json
        } else if self.csv {
            Form::Csv
        } else {
            Form::Text
        };
        let columns = columns.split_whitespace().map(Into::into).collect();
        Printer { form, columns, rows_of: "", output: Box::new(io::stdout()), has_printed: false }
    }
}

impl Printer {
    pub fn with_a_row_for_each(self, key: &'static str) -> Self {
        Self { rows_of: key, ..self }
    }

    /// For when stdout holds the pattern.
    pub fn use_stderr(&mut self) {
        self.output = Box::new(io::stderr());
    }

    pub fn is_text(&self) -> bool {
        matches!(self.form, Form::Text)
    }

    pub fn print(&mut self, report: &Report) -> Outcome<()> {
        let bytes = match self.form {
            Form::Text => format!("{}{}\n", if self.has_printed { "\n" } else { "" }, report.lines.join("\n")).into(),
            Form::Json => format!("{}\n", Value::from(report.json.clone())).into(),
            Form::Csv => self.csv(&report.json.clone().into()).map_err(io::Error::other)?,
        };
        self.write(&bytes)
    }

    /// One line of a readable table that is printed as it grows.
    pub fn print_row(&mut self, row: &str) -> Outcome<()> {
        self.write(format!("{row}\n").as_bytes())
    }

    /// The readable form is on stderr alone.
    pub fn print_failure(&mut self, pattern: &str, message: &str) -> Outcome<()> {
        if self.is_text() {
            Ok(())
        } else {
            self.print(Report::default().key("pattern", pattern).key("error", message))
        }
    }

    fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.has_printed = true;
        let written = progress::hidden(|| self.output.write_all(bytes).and_then(|()| self.output.flush()));
        written.map_err(|error| Failure::from(error).about("cannot write the report"))
    }

    fn csv(&self, json: &Value) -> csv::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = csv::Writer::from_writer(&mut bytes);
        if !self.has_printed {
            writer.write_record(self.columns.iter().map(|path| self.heading(path)))?;
        }
        let entries = json[self.rows_of].as_array().filter(|entries| !entries.is_empty());
        for entry in entries.map_or(&[Value::Null][..], Vec::as_slice) {
            let at = |path: &String| {
                let (start, path) = path
                    .strip_prefix(self.rows_of)
                    .and_then(|rest| rest.strip_prefix('.'))
                    .map_or((json, &**path), |rest| (entry, rest));
                cell(path.split('.').fold(start, |value, key| &value[key]))
            };
            writer.write_record(self.columns.iter().map(at))?;
        }
        writer.flush()?;
        drop(writer);
        Ok(bytes)
    }

    /// The innermost key, unless the report has one of that name itself.
    fn heading(&self, path: &str) -> String {
        let key = path.rsplit('.').next().unwrap_or(path);
        if self.columns.iter().any(|other| other == key) { path.replace('.', "_") } else { key.into() }
    }
}

/// Text that a spreadsheet would run as a formula gets an apostrophe first.
fn cell(value: &Value) -> String {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => text.lines().next().unwrap_or_default().into(),
        Value::Array(list) => list.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("; "),
        other => return other.to_string(),
    };
    let text = life::printable(&text);
    let is_number = text
        .strip_prefix('-')
        .is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()));
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number { format!("'{text}") } else { text }
}
