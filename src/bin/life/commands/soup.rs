use super::soup_report::print;
use crate::exit::{Exit, Failure, Outcome};
use crate::options::{Resources, Timeout, parse_rule};
use crate::printer::Style;
use crate::spelling::grouped;
use crate::{progress, values};
use life::analysis::{Shard, SoupSearch, Symmetry};
use std::time::Instant;

/// Take a census of many random soups, seeded as Catagolue's are
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life soup --count 1000 --seed k_bench
  life soup --count 1e3 --seed mine --symmetry D4_+1 --shard 1/4 --json")]
pub struct Soup {
    /// How many soups the whole search has
    #[arg(long, value_name = "N", value_parser = values::positive::<u64>)]
    count: u64,
    /// The soups' seeds are this followed by 0, 1, 2, ... [default: drawn, then reported]
    #[arg(long, value_name = "PREFIX")]
    seed: Option<String>,
    /// C1, C2_1, C4_4, D2_x, D4_+1, D8_1, 8x32, ...
    #[arg(long, default_value = "C1")]
    symmetry: Symmetry,
    /// The rule to run them under
    #[arg(long, default_value = "B3/S23")]
    rule: String,
    /// Take only every Kth soup, from the Ith on; `life merge` adds up the parts
    #[arg(long, value_name = "I/K", requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

impl Soup {
    pub fn execute(self) -> Outcome {
        let rule = parse_rule(&self.rule)?;
        if rule.grid.is_some() {
            return Err(Failure::Usage("soups run on the unbounded plane; leave out the grid suffix of --rule".into()));
        }
        let prefix = self.seed.unwrap_or_else(|| format!("k_{}_", life::fresh_seed()));
        let mut search = SoupSearch::new(&prefix, self.count).with_rule(rule.rule).with_symmetry(self.symmetry);
        if let Some(shard) = self.shard {
            search = search.with_shard(shard);
        }
        let began = Instant::now();
        let census = search.run(&self.resources.settings()?, &self.timeout.start("soups"))?;
        progress::clear();
        print(&census, Some(began.elapsed()), &self.style)?;
        Ok(Exit::explained(census.stop(), format_args!("after {} soups", grouped(census.soups()))))
    }
}
