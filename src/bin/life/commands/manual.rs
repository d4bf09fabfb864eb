use super::Cli;
use crate::exit::{Exit, Outcome};
use clap::CommandFactory;
use std::io::Write;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life completions bash > life.bash
  life completions fish > life.fish")]
pub struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        // Through memory, since the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "life", &mut script);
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
    /// One page with every command, which needs no other pages installed.
    pub fn execute(self) -> Outcome {
        let (mut cli, mut output) =
            (Cli::command().disable_help_subcommand(true).term_width(78), std::io::stdout().lock());
        cli.build();
        let page = clap_mangen::Man::new(cli.clone());
        page.render_title(&mut output)?;
        page.render_name_section(&mut output)?;
        page.render_synopsis_section(&mut output)?;
        let helps = cli
            .get_subcommands()
            .map(|command| (format!("life {}", command.get_name()), command.clone().render_help().to_string()));
        for (heading, help) in [("overview".into(), cli.clone().render_help().to_string())].into_iter().chain(helps) {
            writeln!(output, ".SH \"{}\"\n.nf", heading.to_uppercase())?;
            help.lines().try_for_each(|line| {
                writeln!(output, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"))
            })?;
            writeln!(output, ".fi")?;
        }
        Ok(Exit::Complete)
    }
}
