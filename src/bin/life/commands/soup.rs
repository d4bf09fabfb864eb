use crate::exit::{Exit, Failure, Outcome, explain};
use crate::options::{Resources, Timeout};
use crate::printer::Style;
use crate::progress::{self, Bar};
use crate::report::{self, Report, grouped, object_cells};
use crate::source::drawn_seed;
use crate::values;
use life::analysis::{Object, Shard, SoupCensus, SoupSearch, Symmetry};
use life::printable;
use std::time::{Duration, Instant};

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
        let (rule, None) = values::rule_and_grid(&self.rule).map_err(|error| Failure::from(error).about("--rule"))?
        else {
            return Err(Failure::Usage("soups run on the unbounded plane; leave out the grid suffix of --rule".into()));
        };
        let prefix = self.seed.unwrap_or_else(|| format!("k_{}_", drawn_seed()));
        let search = self.shard.into_iter().fold(
            SoupSearch::new(&prefix, self.count).with_rule(rule).with_symmetry(self.symmetry),
            SoupSearch::with_shard,
        );
        let began = Instant::now();
        let census =
            search.run(&self.resources.settings()?, &Bar::new("soups").watching(self.timeout.start(), [0.0, 1.0]))?;
        progress::clear();
        print(&census, Some(began.elapsed()), &self.style)?;
        census
            .stop()
            .into_iter()
            .for_each(|stop| explain(stop, format_args!("after {} soups", grouped(census.soups()))));
        Ok(Exit::after(census.stop()))
    }
}

pub(super) fn shard_list(shards: &[Shard]) -> String {
    const MOST: usize = 50;
    let listed: Vec<String> = shards.iter().take(MOST).map(ToString::to_string).collect();
    listed.join(", ") + &if shards.len() > MOST { format!(" and {} more", shards.len() - MOST) } else { String::new() }
}

/// The readable table has the rare objects first.
pub(super) fn print(census: &SoupCensus, taken: Option<Duration>, style: &Style) -> Outcome<()> {
    let mut report =
        Report { json: serde_json::from_str(&census.to_json()).expect("the library writes JSON"), ..Report::default() };
    report.line("rule", census.rule()).line("symmetry", census.symmetry()).line("seed", printable(census.prefix()));
    if !census.missing_shards().is_empty() {
        report.line("shards", shard_list(&census.shards()));
    }
    report.line("soups", format_args!("{} of {}", grouped(census.soups()), grouped(census.count())));
    if let Some(taken) = taken {
        report.line(
            "time",
            format_args!(
                "{}, {} soups a second",
                report::time(taken),
                grouped((census.soups() as f64 / taken.as_secs_f64()) as u64)
            ),
        );
    }
    let row = |object: &Object| [object_cells(object), vec![printable(&object.samples.join(" "))]].concat();
    report.table(&["count", "object", "apgcode", "first seeds"], census.objects().iter().rev().map(row).collect());
    let unsettled = |(seed, code): &(String, Option<&str>)| {
        vec![printable(seed), code.map_or("out of budget".into(), |code| format!("linear growth, {code}"))]
    };
    if !census.unsettled().is_empty() {
        report.table(&["unsettled", "reason"], census.unsettled().iter().map(unsettled).collect());
    }
    let columns =
        "rule symmetry seed count shards complete soups objects.apgcode objects.name objects.count objects.samples";
    if style.is_csv() && !census.unsettled().is_empty() {
        // A last row without an object lists them once, not beside every object.
        let growing: Vec<String> =
            census.unsettled().into_iter().filter_map(|(seed, code)| Some(format!("{seed} {}", code?))).collect();
        let seeds: Vec<String> = census.unsettled().into_iter().map(|soup| soup.0).collect();
        report.json["objects"]
            .as_array_mut()
            .into_iter()
            .for_each(|rows| rows.push(serde_json::json!({"unsettled": seeds, "growing": growing})));
    }
    style.printer(&format!("{columns} objects.unsettled objects.growing")).with_a_row_for_each("objects").print(&report)
}
