//! Printing results as text, JSON lines or CSV.

use crate::exit::{Failure, Outcome};
use crate::progress;
use crate::text::{Columns, Text};
use life::Limits;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::ops::Index;

pub const BOX_COLUMNS: &str = "bounding_box.x_min bounding_box.y_min bounding_box.x_max bounding_box.y_max bounding_box.width bounding_box.height";

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Report")]
pub struct Style {
    /// Print the report as JSON, one object per line
    #[arg(long)]
    json: bool,
    /// Print the report as CSV, with one header row
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Style {
    /// Returns a printer to stdout. `columns` lists the CSV columns, separated by spaces. Each is a path into the JSON,
    /// such as `bounding_box.width`.
    pub fn printer(&self, columns: &str) -> Printer {
        Printer {
            style: *self,
            columns: columns.split_whitespace().map(Into::into).collect(),
            list_key: None,
            output: Box::new(io::stdout()),
            has_printed: false,
        }
    }
}

pub struct Printer {
    style: Style,
    columns: Vec<String>,
    /// The key of the list whose entries get a CSV row each.
    list_key: Option<&'static str>,
    output: Box<dyn Write>,
    has_printed: bool,
}

impl Printer {
    /// Makes the CSV have one row for each entry of the JSON list under `key`.
    pub fn with_a_row_for_each(self, key: &'static str) -> Self {
        Self { list_key: Some(key), ..self }
    }

    /// Sends the report to stderr, for when the pattern goes to stdout.
    pub fn use_stderr(&mut self) {
        self.output = Box::new(io::stderr());
    }

    pub fn is_text(&self) -> bool {
        !self.style.json && !self.style.csv
    }

    pub fn is_csv(&self) -> bool {
        self.style.csv
    }

    /// Prints `result` as JSON or CSV if one was asked for, and otherwise prints `text`.
    pub fn print(&mut self, result: &impl Serialize, text: impl FnOnce() -> Text) -> Outcome<()> {
        if !self.is_text() {
            return self.print_for_machines(result);
        }
        let gap = if self.has_printed { "\n" } else { "" };
        self.write(format!("{gap}{}", text()).as_bytes())
    }

    /// Prints `result` as JSON or CSV. Prints nothing if the report is text.
    pub fn print_for_machines(&mut self, result: &impl Serialize) -> Outcome<()> {
        const ALWAYS_JSON: &str = "results have only strings as keys";
        if self.style.json {
            self.write((serde_json::to_string(result).expect(ALWAYS_JSON) + "\n").as_bytes())
        } else if self.style.csv {
            self.write(&self.csv(&serde_json::to_value(result).expect(ALWAYS_JSON)).map_err(io::Error::other)?)
        } else {
            Ok(())
        }
    }

    /// Prints a result that has a list of any length, an entry at a time and within `limits`. `head` is the result
    /// without the list. The text report is `text`, and then a table with a `row` for each entry.
    pub fn print_list<T: Serialize>(
        &mut self,
        head: &impl Serialize,
        entries: &[T],
        text: Text,
        header: &[&str],
        row: impl Fn(&T) -> Vec<String>,
        limits: &Limits,
    ) -> Outcome<()> {
        /// The entries between two writes, and two checks of the limits: a few milliseconds of work.
        const BATCH: usize = 1 << 10;
        let (mut head, key) = (json!(head), self.list_key.expect("the printer has a list"));
        if entries.is_empty() {
            head[key] = json!([]);
            return self.print(&head, || text);
        }
        // Only a list that takes noticeable time can be stopped.
        let check = |batch: usize| if batch > 0 { limits.check().map_err(life::Error::from) } else { Ok(()) };
        let batches = || entries.chunks(BATCH).enumerate();
        let mut columns = Columns::of(header);
        if self.is_text() {
            for (number, batch) in batches() {
                check(number)?;
                batch.iter().for_each(|entry| columns.fit(&row(entry)));
            }
            self.print(&(), || text)?;
            self.print_row(&format!("\n{}", columns.line(header)))?;
        } else if self.style.json {
            head.as_object_mut().expect("a result is an object").shift_remove(key);
            self.write(format!("{},\"{key}\":", head.to_string().strip_suffix('}').unwrap_or_default()).as_bytes())?;
        }
        for (number, batch) in batches() {
            check(number).map_err(|stop| Failure::from(stop).about("the list is cut short"))?;
            if self.is_text() {
                self.write(
                    batch
                        .iter()
                        .flat_map(|entry| [columns.line(&row(entry)), "\n".into()])
                        .collect::<String>()
                        .as_bytes(),
                )?;
            } else if self.style.json {
                let list = serde_json::to_vec(batch).map_err(io::Error::other)?;
                self.write(&[if number == 0 { b"[" } else { b"," }, &list[1..list.len() - 1]].concat())?;
            } else {
                head[key] = json!(batch);
                self.print_for_machines(&head)?;
            }
        }
        if self.style.json { self.write(b"]}\n") } else { Ok(()) }
    }

    /// Prints one line of a text table that is printed as it grows.
    pub fn print_row(&mut self, row: &str) -> Outcome<()> {
        self.write(format!("{row}\n").as_bytes())
    }

    fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.has_printed = true;
        let written = progress::hidden(|| self.output.write_all(bytes).and_then(|()| self.output.flush()));
        written.map_err(|error| Failure::from(error).about("cannot write the report"))
    }

    fn csv(&self, json: &Value) -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        if !self.has_printed {
            writer.write_record(self.columns.iter().map(|path| self.heading(path)))?;
        }
        // A result without entries still gets a row.
        let entries = self.list_key.and_then(|key| json[key].as_array()).filter(|entries| !entries.is_empty());
        for entry in entries.map_or(&[Value::Null][..], Vec::as_slice) {
            let step = |value, key| if Some(key) == self.list_key { entry } else { Value::index(value, key) };
            writer.write_record(self.columns.iter().map(|path| csv_cell(path.split('.').fold(json, step))))?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    /// Returns a column's heading: the last key of its path, or the whole path if a top-level column has that key.
    fn heading(&self, path: &str) -> String {
        let key = path.rsplit('.').next().unwrap_or(path);
        if self.columns.iter().any(|other| other == key) { path.replace('.', "_") } else { key.into() }
    }
}

/// Formats a JSON value as a CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe.
fn csv_cell(value: &Value) -> String {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => text.lines().next().unwrap_or_default().into(),
        Value::Array(list) => list.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("; "),
        Value::Object(counts) => {
            counts.iter().map(|(key, count)| format!("{key}={}", csv_cell(count))).collect::<Vec<_>>().join("; ")
        }
        other => return other.to_string(),
    };
    let text = life::printable(&text);
    let is_digits = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_negative_number = text.strip_prefix('-').is_some_and(is_digits);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number;
    if is_formula { format!("'{text}") } else { text }
}
