//! `life patterns`: lists the built-in patterns.

use crate::exit::{Exit, Outcome};
use crate::printer::Style;
use life::source::Builtin;
use serde::Serialize;

/// List the built-in patterns
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life patterns
  life patterns --json")]
pub struct Patterns {
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Row<'a> {
    pattern: &'a str,
    name: Option<&'a str>,
    population: String,
    description: String,
}

impl Patterns {
    pub fn execute(self) -> Outcome {
        let mut printer = self.style.printer("pattern name population description");
        for builtin in Builtin::all() {
            let document = builtin.document();
            let row = Row {
                pattern: builtin.name(),
                name: document.name(),
                population: document.pattern().population().to_string(),
                description: document.comments().join(" "),
            };
            if printer.is_text() {
                printer.print_row(&format!("{:<18} {}", row.pattern, row.description))?;
            } else {
                printer.print_for_machines(&row)?;
            }
        }
        Ok(Exit::Complete)
    }
}
