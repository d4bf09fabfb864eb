//! Builds the human-readable form of a report: labelled lines and tables.

use crate::formatting::grouped;
use life::analysis::Object;
use life::{Background, Rect, Summary, printable};
use std::fmt::{self, Display, Write};

#[derive(Default)]
pub struct Text {
    lines: Vec<String>,
}

impl Text {
    pub fn line(&mut self, label: &str, text: impl Display) {
        self.remark(format!("{label:<13} {text}").trim_end());
    }

    pub fn line_if_any(&mut self, label: &str, text: Option<impl Display>) {
        if let Some(text) = text {
            self.line(label, text);
        }
    }

    /// Adds a line without a label.
    pub fn remark(&mut self, text: impl Display) {
        self.lines.push(printable(&text.to_string()));
    }

    pub fn blank_line(&mut self) {
        self.lines.push(String::new());
    }

    pub fn summary(&mut self, summary: &Summary) {
        self.line("generation", grouped(&summary.generation));
        self.line("population", grouped(&summary.population));
        if let Some(states) = summary.states.as_ref().filter(|states| !states.is_empty()) {
            /// How many state counts usually fit on a line.
            const PER_LINE: usize = 6;
            let counts: Vec<String> =
                states.iter().map(|(state, count)| format!("{state}: {}", grouped(count))).collect();
            for (number, line) in counts.chunks(PER_LINE).enumerate() {
                self.line(if number == 0 { "by state" } else { "" }, line.join("   "));
            }
        }
        if let Some(background) = summary.background {
            let state = if background == Background::Alive { "alive" } else { "dead" };
            self.line(
                "background",
                format_args!("{state}; the population and the box are of the cells that differ from it"),
            );
        }
        self.line_if_any("live cells", summary.live_cells.as_ref().map(grouped));
        self.line("bounding box", summary.bounding_box.as_ref().map_or("none".into(), describe_box));
    }

    /// Adds a table after a blank line.
    pub fn table(&mut self, header: &[&str], rows: Vec<Vec<String>>) {
        let mut columns = Columns::of(header);
        rows.iter().for_each(|row| columns.fit(row));
        self.blank_line();
        self.lines.push(columns.line(header));
        self.lines.extend(rows.iter().map(|row| columns.line(row)));
    }
}

/// The layout of a table: each column's width, and whether it holds only numbers, which are aligned right. A table of
/// millions of rows is measured and printed a row at a time.
pub struct Columns(Vec<(usize, bool)>);

impl Columns {
    pub fn of(header: &[&str]) -> Self {
        Self(header.iter().map(|title| (title.len(), true)).collect())
    }

    /// Widens the columns for `row`.
    pub fn fit(&mut self, row: &[String]) {
        for ((width, holds_numbers), cell) in self.0.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
            *holds_numbers &= cell.chars().all(|c| c.is_ascii_digit() || ",.-".contains(c));
        }
    }

    pub fn line(&self, row: &[impl AsRef<str>]) -> String {
        let mut line = String::new();
        for (&(width, holds_numbers), cell) in self.0.iter().zip(row.iter().map(AsRef::as_ref)) {
            let _ = if holds_numbers { write!(line, "{cell:>width$}  ") } else { write!(line, "{cell:<width$}  ") };
        }
        printable(line.trim_end())
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

pub fn describe_size(rect: &Rect) -> String {
    format!("{} x {}", grouped(rect.width()), grouped(rect.height()))
}

pub fn describe_box(rect: &Rect) -> String {
    let [left, top, right, bottom] = [rect.x_min(), rect.y_min(), rect.x_max(), rect.y_max()].map(grouped);
    format!("{}, from ({left}, {top}) to ({right}, {bottom})", describe_size(rect))
}

/// Returns a table row for an object: its count, name and apgcode, followed by `last_cell`.
pub fn object_row(object: &Object, last_cell: String) -> Vec<String> {
    vec![grouped(object.count), object.name.unwrap_or_default().into(), object.apgcode.clone(), last_cell]
}

/// Lists objects by count and name (or apgcode, if unnamed), as in `2 block, 1 xs9_178ko`.
pub fn counted_names(objects: &[Object]) -> String {
    let spelt = |object: &Object| format!("{} {}", grouped(object.count), object.name.unwrap_or(&object.apgcode));
    if objects.is_empty() { "nothing".into() } else { objects.iter().map(spelt).collect::<Vec<_>>().join(", ") }
}

/// Lists objects by count and apgcode for a CSV cell, each as in `2 xs4_33`.
pub fn counted_codes(objects: &[Object]) -> Vec<String> {
    objects.iter().map(|object| format!("{} {}", object.count, object.apgcode)).collect()
}
