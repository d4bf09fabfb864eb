//! The report that `soup` and `merge` share.

use crate::exit::Outcome;
use crate::formatting::{grouped, time};
use crate::printer::Style;
use crate::text::{Text, object_row};
use life::analysis::{NotableSoup, Object, Shard, SoupCensus, Unsettled};
use life::printable;
use serde_json::{Value, json};
use std::time::Duration;

pub fn print(census: &SoupCensus, taken: Option<Duration>, style: &Style) -> Outcome<()> {
    let columns = "rule symmetry seed count shards complete soups objects.apgcode objects.name objects.count \
                   objects.samples objects.unsettled objects.growing";
    let mut printer = style.printer(columns).with_a_row_for_each("objects");
    if printer.is_csv() {
        return printer.print_for_machines(&with_unsettled_row(census));
    }
    printer.print(census, || text(census, taken))
}

/// Returns the census as JSON for the CSV printer, with an extra last row that lists the unsettled soups. They would
/// otherwise be repeated in every object's row.
fn with_unsettled_row(census: &SoupCensus) -> Value {
    let mut json = json!(census);
    let unsettled = census.unsettled();
    let growing =
        unsettled.iter().flat_map(|soup| soup.reason.apgcodes().iter().map(|code| format!("{} {code}", soup.seed)));
    let row = json!({"unsettled": json["unsettled"], "growing": growing.collect::<Vec<_>>()});
    if let Some(rows) = json["objects"].as_array_mut().filter(|_| !unsettled.is_empty()) {
        rows.push(row);
    }
    json
}

fn text(census: &SoupCensus, taken: Option<Duration>) -> Text {
    let mut text = Text::default();
    text.line("rule", census.rule());
    text.line_if_any("symmetry", (!census.is_of_given_patterns()).then(|| census.symmetry()));
    text.line_if_any("density", census.density());
    text.line("seed", printable(census.prefix()));
    if !census.missing_shards().is_empty() {
        text.line("shards", shard_list(&census.shards()));
    }
    text.line("soups", format_args!("{} of {}", grouped(census.soups()), grouped(census.count())));
    if let Some(taken) = taken {
        let rate = census.soups() as f64 / taken.as_secs_f64();
        let rate = if rate < 10.0 { format!("{rate:.2}") } else { grouped(rate as u64) };
        text.line("time", format_args!("{}, {rate} soups a second", time(taken)));
    }
    let lifespans = |soup: &NotableSoup| format!("{} (lifespan {})", soup.seed, grouped(soup.lifespan));
    let populations = |soup: &NotableSoup| format!("{} ({} cells)", soup.seed, grouped(soup.population));
    let list = |soups: Option<Vec<NotableSoup>>, words: &dyn Fn(&NotableSoup) -> String| {
        soups.filter(|soups| !soups.is_empty()).map(|soups| soups.iter().map(words).collect::<Vec<_>>().join(", "))
    };
    text.line_if_any("longest-lived", list(census.longest_lived(), &lifespans));
    text.line_if_any("largest ash", list(census.largest(), &populations));
    // The rare objects come first.
    let row = |object: &Object| object_row(object, printable(&object.samples.join(" ")));
    text.table(&["count", "object", "apgcode", "first seeds"], census.objects().iter().rev().map(row).collect());
    let unsettled = census.unsettled();
    if !unsettled.is_empty() {
        let reason = |reason: &Unsettled| match reason {
            Unsettled::Grows(apgcodes) => format!("linear growth, {}", apgcodes.join(", ")),
            Unsettled::Replicates => "replicator".into(),
            Unsettled::OutOfMemory => "out of memory".into(),
            _ => "out of budget".into(),
        };
        let rows = unsettled.iter().map(|soup| vec![printable(&soup.seed), reason(&soup.reason)]);
        text.table(&["unsettled", "reason"], rows.collect());
    }
    text
}

pub fn shard_list(shards: &[Shard]) -> String {
    /// The most shards to list, which fill a few lines.
    const MOST_LISTED: usize = 50;
    let listed: Vec<String> = shards.iter().take(MOST_LISTED).map(ToString::to_string).collect();
    match shards.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}
