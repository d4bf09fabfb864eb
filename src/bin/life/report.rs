//! One result, as JSON and as readable lines, and the spelling of its numbers.

use crate::source::Loaded;
use life::analysis::Object;
use life::{BigUint, Pattern, Rect};
use serde_json::{Map, Value, json};
use std::fmt::Display;
use std::time::Duration;

pub const BOX_COLUMNS: &str = "bounding_box.x_min bounding_box.y_min bounding_box.x_max bounding_box.y_max bounding_box.width bounding_box.height";

#[derive(Clone, Default)]
pub struct Report {
    pub json: Map<String, Value>,
    pub lines: Vec<String>,
}

/// What every report on a state says.
pub struct Measures {
    pub generation: BigUint,
    pub population: BigUint,
    pub bounding_box: Option<Rect>,
}

impl Measures {
    pub fn of(pattern: &Pattern) -> Self {
        Self {
            generation: pattern.generation().clone(),
            population: pattern.population(),
            bounding_box: pattern.bounding_box(),
        }
    }
}

impl Report {
    /// Starts with the pattern and its rule.
    pub fn on(loaded: &Loaded) -> Self {
        let mut report = Self::default();
        report.key("pattern", &*loaded.label).line("pattern", &loaded.title).text(
            "rule",
            "rule",
            Some(loaded.document.pattern().rule_string()),
        );
        if let Some(seed) = loaded.seed {
            report.key("seed", seed.to_string());
        }
        report
    }

    pub fn key(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.json.insert(key.into(), value.into());
        self
    }

    pub fn line(&mut self, label: &str, text: impl Display) -> &mut Self {
        self.lines.push(format!("{label:<13} {text}").trim_end().into());
        self
    }

    /// In JSON it is null if absent, and then it has no line.
    pub fn text(&mut self, key: &str, label: &str, text: Option<impl Display>) -> &mut Self {
        self.key(key, text.as_ref().map(ToString::to_string));
        text.into_iter().fold(self, |report, text| report.line(label, text))
    }

    /// A number of any size, which is a string in JSON.
    pub fn number(&mut self, key: &str, label: &str, number: Option<impl Display>) -> &mut Self {
        self.key(key, number.as_ref().map(ToString::to_string));
        number.into_iter().fold(self, |report, number| report.line(label, grouped(number)))
    }

    /// `like` gives the rule, which says whether the background is alive.
    pub fn measures(&mut self, measures: &Measures, like: &Pattern) -> &mut Self {
        let Measures { generation, population, bounding_box } = measures;
        self.number("generation", "generation", Some(generation)).number("population", "population", Some(population));
        let is_alive_at = |odd: bool| {
            Pattern::default()
                .with_rule(like.rule().clone())
                .with_generation(odd)
                .is_ok_and(|blank| blank.background_is_alive())
        };
        if is_alive_at(true) {
            let is_alive = is_alive_at(generation.bit(0));
            let state = if is_alive { "alive" } else { "dead" };
            self.key("background", state).line(
                "background",
                format_args!("{state}; the population and the box are of the cells that differ from it"),
            );
        }
        self.bounding_box("bounding box", bounding_box.as_ref())
    }

    pub fn bounding_box(&mut self, label: &str, bounds: Option<&Rect>) -> &mut Self {
        let Some(bounds) = bounds else {
            return self.key("bounding_box", Value::Null).line(label, "none");
        };
        let (width, height) = (bounds.width().into(), bounds.height().into());
        let numbers = [bounds.x_min(), bounds.y_min(), bounds.x_max(), bounds.y_max(), &width, &height];
        let [left, top, right, bottom, width, height] = numbers.map(grouped);
        self.line(label, format_args!("{width} x {height}, from ({left}, {top}) to ({right}, {bottom})"));
        let [x_min, y_min, x_max, y_max, width, height] = numbers.map(ToString::to_string);
        self.key(
            "bounding_box",
            json!({"x_min": x_min, "y_min": y_min, "x_max": x_max, "y_max": y_max, "width": width, "height": height}),
        )
    }

    /// Adds a table after a blank line. Columns of numbers are aligned right.
    pub fn table(&mut self, header: &[&str], rows: Vec<Vec<String>>) -> &mut Self {
        let cells = |column: usize| rows.iter().map(move |row| row[column].as_str());
        let is_number = |cell: &str| cell.is_empty() || cell == "-" || cell.starts_with(|c: char| c.is_ascii_digit());
        // One long code should not push every other row's columns off the screen.
        let width = |column: usize| {
            cells(column).chain([header[column]]).map(|cell| cell.chars().count()).filter(|&width| width <= 32).max()
        };
        let layout: Vec<_> =
            (0..header.len()).map(|column| (width(column).unwrap_or(0), cells(column).all(is_number))).collect();
        self.lines.extend(Some(String::new()).filter(|_| !self.lines.is_empty()));
        for row in [header.iter().map(ToString::to_string).collect()].iter().chain(&rows) {
            let padded = |(cell, &(width, is_right)): (&String, &(usize, bool))| {
                if is_right { format!("{cell:>width$}") } else { format!("{cell:width$}") }
            };
            self.lines.push(row.iter().zip(&layout).map(padded).collect::<Vec<_>>().join("  ").trim_end().into());
        }
        self
    }
}

/// An object's count, name and code, for a table.
pub fn object_cells(object: &Object) -> Vec<String> {
    vec![grouped(object.count), object.name.unwrap_or_default().into(), object.apgcode.clone()]
}

/// An integer with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let mut grouped = String::new();
    for (at, digit) in text.char_indices() {
        if (text.len() - at).is_multiple_of(3) && grouped.ends_with(|c: char| c.is_ascii_digit()) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// An integer that has to fit a line: whole up to 15 digits, and beyond that like `1.234e56`.
pub fn abridged(number: impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    if digits.len() <= 15 {
        grouped(text)
    } else {
        format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
    }
}

pub fn time(taken: Duration) -> String {
    match taken.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds @ ..120.0 => format!("{seconds:.2} s"),
        _ => humantime::format_duration(Duration::from_secs(taken.as_secs())).to_string(),
    }
}

/// To the microsecond.
pub fn seconds(taken: Duration) -> f64 {
    taken.as_micros() as f64 / 1e6
}
