//! The options that every search has, and running one with them.

use super::report::report;
use crate::commands::product::ProductOptions;
use crate::exit::{Failure, Outcome};
use crate::inputs::{is_standard_stream, read_pattern};
use crate::options::{CheckpointInterval, Resources, Timeout, about_rule, begin_work, with};
use crate::outputs::warn;
use crate::printer::Style;
use life::analysis::Shard;
use life::format::{Destination, ReadOptions};
use life::search::Search;
use life::source::Loader;
use life::{Limits, Pattern};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(mut_arg("output", |it| it.help("Save the results to this file, side by side, and print the report [default: stdout, with the report on stderr]")))]
pub struct Running {
    #[command(flatten)]
    pub product: ProductOptions,
    /// Try the choices in another order, so that another result may come first
    #[arg(long, value_name = "N", help_heading = "Long searches")]
    seed: Option<u64>,
    /// Run part I of K of the search; `life merge` adds up the parts' JSON
    #[arg(long, value_name = "I/K", help_heading = "Long searches")]
    shard: Option<Shard>,
    /// Save the search to this JSON file periodically, at any early stop and at the end; repeat the command to resume
    #[arg(long, value_name = "FILE", help_heading = "Long searches")]
    checkpoint: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Long searches")]
    interval: CheckpointInterval,
    #[command(flatten)]
    pub resources: Resources,
    #[command(flatten)]
    pub timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

impl Running {
    /// Reads a pattern that a search starts from, under a `rule` if one is given.
    pub fn read(&self, name: &Path, rule: Option<&str>, options: &ReadOptions) -> Outcome<Pattern> {
        let options = rule.into_iter().try_fold(options.clone(), ReadOptions::with_rule_name).map_err(about_rule)?;
        let (document, _) = read_pattern(name, options, Loader::new, self.timeout)?;
        warn(document.warnings());
        Ok(document.pattern().clone())
    }

    /// Runs the search that `make` builds, and reports on it. If it `gives_patterns`, they go to stdout beside a text report.
    pub fn run(&self, gives_patterns: bool, make: impl FnOnce(ReadOptions, &Limits) -> Outcome<Search>) -> Outcome {
        if self.checkpoint.as_deref().is_some_and(is_standard_stream) {
            return Err(Failure::Usage("--checkpoint needs a file; for stdout, use --json".into()));
        }
        let (limits, product) = (self.timeout.start(), self.product.if_asked()?);
        let read_options = ReadOptions::default().with_memory(self.resources.memory_left()).with_limits(limits.clone());
        let search = make(read_options.with_usual_rule_folders(), &limits)?;
        let search = with(with(search, self.seed, Search::with_seed), self.shard, Search::with_shard);
        let (settings, limits) = (self.resources.settings()?, begin_work(&limits, "node"));
        let findings = match &self.checkpoint {
            Some(path) => {
                search.run_with_checkpoint(Destination::file(path)?, self.interval.checkpoint_every, &settings, &limits)
            }
            None => search.run(&settings, &limits),
        }?;
        let product = match product {
            None if self.style.printer("").is_text() && gives_patterns => Some(self.product.or_stdout()?),
            product => product,
        };
        report(&findings, product, &self.style, &settings, &limits)
    }
}
