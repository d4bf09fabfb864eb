//! `life completions`, `life man` and `life licences`: the commands that describe the program itself.

use crate::exit::{Exit, Outcome};
use std::io::Write;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life completions bash > life.bash
  life completions fish > life.fish")]
pub struct Completions {
    /// The shell to print the script for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self, mut cli: clap::Command) -> Outcome {
        // Generate into a buffer, since the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "life", &mut script);
        Ok(std::io::stdout().write_all(&script).map(|()| Exit::Complete)?)
    }
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life man > life.1")]
pub struct Man {}

impl Man {
    /// Prints one file with a page for each command, which needs no other pages installed.
    pub fn execute(self, cli: clap::Command) -> Outcome {
        let mut cli = cli.disable_help_subcommand(true);
        cli.build();
        write_pages(&cli, "LIFE", &mut std::io::stdout().lock())?;
        Ok(Exit::Complete)
    }
}

/// Writes a command's page, and then those of its subcommands.
fn write_pages(command: &clap::Command, title: &str, output: &mut dyn Write) -> std::io::Result<()> {
    clap_mangen::Man::new(command.clone()).title(title).render(output)?;
    command
        .get_subcommands()
        .try_for_each(|inner| write_pages(inner, &format!("{title} {}", inner.get_name().to_uppercase()), output))
}

/// Print the licence notices of the libraries and the font that are built in
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life licences > NOTICES.txt")]
pub struct Licences {}

impl Licences {
    pub fn execute(self) -> Outcome {
        Ok(std::io::stdout().write_all(include_bytes!("../NOTICES.txt")).map(|()| Exit::Complete)?)
    }
}
