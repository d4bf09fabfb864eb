//! The report on a search for patterns, which `life search` and `life merge` share.

use crate::commands::product::Product;
use crate::commands::soup_report::shard_list;
use crate::exit::{Exit, Outcome, say};
use crate::formatting::grouped;
use crate::printer::Style;
use crate::progress;
use crate::text::Text;
use life::analysis::Ships;
use life::search::{self, Findings, Reaction, Solution};
use life::{Limits, Settings};
use serde_json::json;

const COLUMNS: &str =
    "outcome space count proved results.population results.name results.apgcode results.rle results.x results.y";
/// The most results that the text lists when they also go to stdout, where a longer list would push them off the screen.
const MOST_ROWS_BESIDE_RESULTS: usize = 20;

/// Returns the columns of the CSV.
fn columns(findings: &Findings) -> String {
    let more = match (findings.seeks_catalysts(), findings.seeks_rules()) {
        (true, _) => {
            "results.recovered results.output.generation results.output.placing results.repeat_time results.catalysts results.ships"
        }
        (_, true) => "results.min_rule results.max_rule results.period results.speed",
        _ => "",
    };
    format!("{COLUMNS} {more}")
}

/// Writes the results to `product`, if there is one, and prints the report. Returns the exit status of the outcome.
pub fn report(
    findings: &Findings,
    product: Option<Product>,
    style: &Style,
    settings: &Settings,
    limits: &Limits,
) -> Outcome {
    progress::clear();
    let mut printer = style.printer(&columns(findings)).with_a_row_for_each("results");
    let is_listed =
        product.as_ref().is_none_or(|it| !it.is_stdout()) || findings.solutions().len() <= MOST_ROWS_BESIDE_RESULTS;
    if let Some(mut product) = product {
        product.redirect_report(&mut printer);
        if let Some(collection) = findings.stamp_collection(settings)? {
            product.write(&collection.into(), settings, limits)?;
        }
    }
    if printer.is_csv() && findings.seeks_catalysts() {
        let mut json = json!(findings);
        for (number, reaction) in findings.solutions().iter().filter_map(|it| it.reaction.as_ref()).enumerate() {
            json["results"][number]["catalysts"] = json!(placed_catalysts(reaction));
            json["results"][number]["ships"] = json!(ships(reaction));
        }
        printer.print(&json, Text::default)?;
    } else {
        printer.print(findings, || text(findings, is_listed))?;
    }
    Ok(match findings.outcome() {
        search::Outcome::Found => Exit::Complete,
        search::Outcome::None => Exit::Difference,
        search::Outcome::Stopped if findings.stop().is_some() => {
            Exit::explained(findings.stop(), "before the search was done")
        }
        search::Outcome::Stopped => {
            match &findings.missing_shards()[..] {
                [] if findings.ruled_out().is_some() => {
                    say("note", "the search can widen no further; --size goes on in a box")
                }
                [] => say(
                    "note",
                    "a shard is not finished; with --checkpoint FILE, `life search` goes on from where it stopped",
                ),
                missing => say("note", format_args!("missing shards: {}", shard_list(missing))),
            }
            Exit::Limit
        }
    })
}

fn text(findings: &Findings, is_listed: bool) -> Text {
    let mut text = Text::default();
    text.line("searched", findings.space());
    let count = grouped(findings.count());
    text.line(
        "outcome",
        match (findings.outcome(), findings.seeks_parents(), findings.is_proved()) {
            (search::Outcome::Found, ..) => format!("found {count}"),
            (search::Outcome::Stopped, ..) => format!("stopped, with {count} found so far"),
            (search::Outcome::None, true, true) => "none, and there is none of any size".into(),
            (search::Outcome::None, true, false) => "none; there may be one with a wider --margin".into(),
            (search::Outcome::None, false, _) => "none".into(),
        },
    );
    text.line_if_any("ruled out", findings.ruled_out());
    text.line_if_any("best partial", findings.partial_rle());
    let solutions = findings.solutions();
    if is_listed && !solutions.is_empty() {
        let header: &[&str] = match solutions[0] {
            Solution { fit: Some(_), .. } => &["period", "speed", "rules", "from", "to"],
            Solution { reaction: Some(reaction), .. } if reaction.output.is_none() => {
                &["back at", "repeat", "ships", "catalysts"]
            }
            Solution { reaction: Some(_), .. } => &["made at", "placing", "back at", "repeat", "ships", "catalysts"],
            _ => &["cells", "name", "apgcode or RLE"],
        };
        text.table(header, solutions.into_iter().map(row).collect());
    }
    text
}

fn row(solution: &Solution) -> Vec<String> {
    if let Some(fit) = &solution.fit {
        let speed = fit.speed.map(|speed| speed.to_string()).unwrap_or_default();
        let count = if fit.count > 1 << 16 { format!("2^{}", fit.count.ilog2()) } else { grouped(fit.count) };
        return vec![
            grouped(fit.period),
            speed,
            count,
            fit.range.min_rule().to_string(),
            fit.range.max_rule().to_string(),
        ];
    } else if let Some(reaction) = &solution.reaction {
        return reaction_row(reaction);
    }
    let code = solution.apgcode.clone().unwrap_or_else(|| solution.rle());
    vec![grouped(solution.population), solution.name.unwrap_or_default().into(), code]
}

fn reaction_row(reaction: &Reaction) -> Vec<String> {
    let output = reaction.output.iter().flat_map(|it| [grouped(it.generation), format!("@{}", it.pose.placing())]);
    let repeat_time = reaction.repeat_time.map(grouped).unwrap_or_default();
    output.chain([grouped(reaction.recovered), repeat_time, ships(reaction), placed_catalysts(reaction)]).collect()
}

fn ships(reaction: &Reaction) -> String {
    let going = |Ships { object, direction, .. }: &Ships| {
        format!("{} {} {direction}", object.count, object.name.unwrap_or(&object.apgcode))
    };
    reaction.ships.iter().flatten().map(going).collect::<Vec<_>>().join(", ")
}

fn placed_catalysts(reaction: &Reaction) -> String {
    reaction.catalysts.iter().map(|it| format!("{}@{}", it.apgcode, it.pose.placing())).collect::<Vec<_>>().join(" ")
}
