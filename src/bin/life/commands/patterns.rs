use crate::builtins::BUILTINS;
use crate::exit::{Exit, Outcome};
use crate::printer::Style;
use crate::report::Report;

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

impl Patterns {
    pub fn execute(self) -> Outcome {
        let mut printer = self.style.printer("pattern name population description");
        for builtin in BUILTINS {
            let (document, pattern) = (builtin.document(), builtin.name());
            let (population, description) =
                (document.pattern().population().to_string(), document.comments().join(" "));
            if printer.is_text() {
                printer.print_row(&format!("{pattern:<18} {description}"))?;
            } else {
                printer.print(
                    Report::default()
                        .key("pattern", pattern)
                        .key("name", document.name())
                        .key("population", population)
                        .key("description", description),
                )?;
            }
        }
        Ok(Exit::Complete)
    }
}
