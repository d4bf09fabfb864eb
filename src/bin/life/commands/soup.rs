//! `life soup`: runs a search of random soups.

use super::soup_report::print;
use crate::exit::{Exit, Failure, Outcome, say};
use crate::formatting::grouped;
use crate::inputs::is_standard_stream;
use crate::options::{CheckpointInterval, Resources, Timeout, begin_work, parse_rule};
use crate::printer::Style;
use crate::{progress, values};
use life::analysis::{Shard, SoupSearch, Symmetry, Unsettled};
use life::format::Destination;
use std::path::PathBuf;
use std::time::Instant;

/// Run many random patterns (soups), seeded as Catagolue's are, and count the objects left
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life soup --count 1000 --seed k_bench
  life soup --count 1e3 --seed mine --symmetry D4_+1 --shard 1/4 --json
  life soup --count 1e4 --seed mine --checkpoint mine.json --timeout 8h")]
pub struct Soup {
    /// The number of soups in the whole search, over all shards
    #[arg(long, value_name = "N", value_parser = values::positive::<u64>)]
    count: u64,
    /// The seed prefix: the soups' seeds are PREFIX followed by 0, 1, 2, ... [default: chosen at random, and reported]
    #[arg(long, value_name = "PREFIX")]
    seed: Option<String>,
    /// The symmetry of the soups, as Catagolue names it: C1, C2_1, C4_4, D2_x, D4_+1, D8_1, 8x32, ...
    #[arg(long, default_value = "C1")]
    symmetry: Symmetry,
    /// The rule to run the soups under: a two-state rule, or a Generations rule such as 345/3/6
    #[arg(long, default_value = "B3/S23")]
    rule: String,
    /// Run part I of K of the search: every Kth soup, from the Ith on; `life merge` adds up the parts
    #[arg(long, value_name = "I/K", requires = "seed")]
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
    pub fn execute(self) -> Outcome {
        let limits = self.timeout.start();
        let rule = parse_rule(&self.rule, &self.resources, &limits)?;

        if self.checkpoint.as_deref().is_some_and(is_standard_stream) {
            return Err(Failure::Usage("--checkpoint needs a file; for stdout, use --json".into()));
        }
        let search =
            self.seed.map_or_else(|| SoupSearch::fresh(self.count), |prefix| SoupSearch::new(&prefix, self.count));
        let mut search = search.with_rule_string(rule).map_err(Failure::usage)?.with_symmetry(self.symmetry);
        if let Some(shard) = self.shard {
            search = search.with_shard(shard);
        }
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
