//! `life soup`: runs a search of random soups.

use super::soup_report::print;
use crate::exit::{Exit, Failure, Outcome, say};
use crate::formatting::grouped;
use crate::inputs::is_standard_stream;
use crate::options::{CheckpointInterval, Resources, Timeout, begin_work, parse_rule, with};
use crate::printer::Style;
use crate::{progress, values, watchdog};
use life::Settings;
use life::analysis::{Shard, SoupSearch, Symmetry, Unsettled};
use life::format::{Destination, Document, ReadOptions, read_several};
use life::{Limits, RuleString, Stop};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Run many random patterns (soups), seeded as Catagolue's are, and count the objects left
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("repeatable").args(["seed", "patterns"]), after_help = "\
Examples:
  life soup --count 1000 --seed k_bench
  life soup --count 1e3 --seed mine --symmetry D4_+1 --shard 1/4 --json
  life soup --count 1e4 --seed mine --checkpoint mine.json --timeout 8h
  echo 'b2o$2o$bo! 3o$obo$obo!' | life soup -")]
pub struct Soup {
    /// Take a census of the patterns in this file, or - for stdin, in place of soups: RLE after RLE, or an apgcode on
    /// each line. A seed then ends in the pattern's number, from 0
    #[arg(value_name = "FILE", conflicts_with_all = ["count", "seed", "symmetry", "density"])]
    patterns: Option<PathBuf>,
    /// The number of soups in the whole search, over all shards
    #[arg(long, value_name = "N", value_parser = values::positive::<u64>, required_unless_present = "patterns")]
    count: Option<u64>,
    /// The seed prefix: the soups' seeds are PREFIX followed by 0, 1, 2, ... [default: chosen at random, and reported]
    #[arg(long, value_name = "PREFIX")]
    seed: Option<String>,
    /// The symmetry of the soups, as Catagolue names it: C1, C2_1, C4_4, D2_x, D4_+1, D8_1, 8x32; C3_1, C6,
    /// D6_1 or D12 on hexagons; D2_+1_gO1s0 with a gutter; iC1 inflated; ...
    #[arg(long, default_value = "C1")]
    symmetry: Symmetry,
    /// The fraction of cells that are alive, like 0.35 or 35%. Catagolue's soups have the default
    #[arg(long, default_value = "0.5", value_parser = values::share)]
    density: f64,
    /// The rule to run the soups under: a two-state rule, or a Generations rule such as 345/3/6 [default: B3/S23, or
    /// that of the patterns]
    #[arg(long)]
    rule: Option<String>,
    /// Run part I of K of the search: every Kth soup, from the Ith on; `life merge` adds up the parts
    #[arg(long, value_name = "I/K", requires = "repeatable")]
    shard: Option<Shard>,
    /// Save the census to this JSON file periodically, at any early stop and at the end; repeat the command to resume
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    interval: CheckpointInterval,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

impl Soup {
    /// Reads the patterns that take the place of soups.
    fn of_patterns(&self, path: &Path, rule: Option<&RuleString>, limits: &Limits) -> Outcome<SoupSearch> {
        if !is_standard_stream(path) && !path.exists() {
            let advice = "give a file of patterns, or --count N for random soups";
            return Err(Failure::Usage(format!("there is no file {}; {advice}", path.display())));
        }
        let options = ReadOptions::default().with_memory(self.resources.memory_left()).with_limits(limits.clone());
        let (options, name) = (with(options, rule, ReadOptions::with_rule_string), path.to_owned());
        let read = watchdog::read_within(self.timeout.timeout, move || match is_standard_stream(&name) {
            true => read_several(std::io::stdin().lock(), &options),
            false => read_several(File::open(name)?, &options),
        });
        let about = |error| Failure::while_reading(error).about(path.display());
        let documents = read.unwrap_or(Err(Stop::Timeout.into())).map_err(about)?;
        for (number, document) in documents.iter().enumerate() {
            document.warnings().iter().for_each(|warning| say("warning", format_args!("pattern {number}: {warning}")));
        }
        SoupSearch::of_patterns(
            documents.iter().map(Document::pattern),
            &Settings::default().with_memory(self.resources.memory_left()),
            limits,
        )
        .map_err(about)
    }

    pub fn execute(self) -> Outcome {
        let limits = self.timeout.start();
        let rule = self.rule.as_ref().map(|text| parse_rule(text, &self.resources, &limits)).transpose()?;
        if self.checkpoint.as_deref().is_some_and(is_standard_stream) {
            return Err(Failure::Usage("--checkpoint needs a file; for stdout, use --json".into()));
        }
        let search = match (&self.patterns, &self.seed, self.count.unwrap_or_default()) {
            (Some(path), ..) => self.of_patterns(path, rule.as_ref(), &limits)?,
            (None, Some(prefix), count) => SoupSearch::new(prefix, count),
            (None, None, count) => SoupSearch::fresh(count),
        };
        let search = rule.into_iter().try_fold(search, SoupSearch::with_rule_string).map_err(Failure::usage)?;
        let search =
            with(search.with_symmetry(self.symmetry).with_density(self.density)?, self.shard, SoupSearch::with_shard);
        let is_resumed = self.checkpoint.as_ref().is_some_and(|path| path.exists());
        let began = Instant::now();
        let (settings, limits) = (self.resources.settings()?, begin_work(&limits, "soups"));
        let census = match &self.checkpoint {
            Some(path) => {
                search.run_with_checkpoint(Destination::file(path)?, self.interval.checkpoint_every, &settings, &limits)
            }
            None => search.run(&settings, &limits),
        }?;
        progress::clear();
        // Soups from a checkpoint took none of this time.
        print(&census, (!is_resumed).then(|| began.elapsed()), &self.style)?;
        if let count @ 1.. = census.unsettled().iter().filter(|soup| soup.reason == Unsettled::OutOfMemory).count() {
            say(
                "warning",
                format_args!(
                    "of the unsettled soups, {} did not fit the memory limit; --memory allows more",
                    grouped(count)
                ),
            );
        }
        Ok(Exit::explained(census.stop(), format_args!("after {} soups", grouped(census.soups()))))
    }
}
