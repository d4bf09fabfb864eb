//! `life census`: runs patterns until they settle, and counts the objects left.

use super::examine::{Examine, add_start, describe, explain_end, timeout_help};
use crate::exit::Outcome;
use crate::formatting::grouped;
use crate::inputs::Label;
use crate::printer::{BOX_COLUMNS, Printer};
use crate::text::{Text, counted_codes, counted_names, describe_box, object_row};
use life::analysis::{self, Kind, Object, PartialCensus};
use serde_json::json;

/// Run patterns until they settle, and report their lifespan, final population and objects
#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.help(timeout_help(analysis::Census::DEFAULT_TIMEOUT))), after_help = "\
Examples:
  life census r-pentomino
  life census block-layer
  life census soup:k_bench929 --csv")]
pub struct Census {
    #[command(flatten)]
    arguments: Examine,
}

impl Census {
    pub fn execute(self) -> Outcome {
        let columns = format!(
            "pattern rule kind lifespan population objects.apgcode objects.name objects.count {BOX_COLUMNS} complete \
             proved checked_to seed error objects.directions start partial_generation partial_objects partial_period partial_emits"
        );
        let printer = self.arguments.style.printer(&columns).with_a_row_for_each("objects");
        self.arguments.each(printer, analysis::Census::DEFAULT_TIMEOUT, analysis::census, report)
    }
}

fn report(printer: &mut Printer, label: &Label, census: &analysis::Census) -> Outcome {
    let mut json = json!(label.on(census));
    // A CSV row can come from only one list, so copy the directions from `ships` and flatten `partial`.
    if printer.is_csv() {
        for (number, object) in census.objects.iter().enumerate() {
            json["objects"][number]["directions"] = json!(directions(census, object));
        }
        if let Some(partial) = &census.partial {
            json["partial_generation"] = json["partial"]["generation"].take();
            json["partial_period"] = json["partial"]["period"].take();
            json["partial_objects"] = json!(counted_codes(&partial.objects));
            json["partial_emits"] = json!(partial.emits.as_deref().map(counted_codes));
        }
    }
    printer.print(&json, || text(label, census))?;
    Ok(explain_end(census.stop, census.checked_to.as_ref()))
}

/// Lists how many copies of `object` escape in each direction, each as in `NE 2`.
fn directions(census: &analysis::Census, object: &Object) -> Vec<String> {
    let escaping = census.ships.iter().filter(|ships| ships.object.apgcode == object.apgcode);
    escaping.map(|ships| format!("{} {}", ships.direction, ships.object.count)).collect()
}

fn text(label: &Label, census: &analysis::Census) -> Text {
    let mut text = label.text();
    add_start(&mut text, &census.start, "the lifespan counts from there");
    let grows = if matches!(census.kind, Kind::LinearGrowth | Kind::QuadraticGrowth) { "grows for ever: " } else { "" };
    text.line("kind", format_args!("{grows}{}", describe(census.kind, census.checked_to.as_ref())));
    text.line_if_any("lifespan", census.lifespan.as_ref().map(grouped));
    text.line_if_any("population", census.population.as_ref().map(grouped));
    let has_ships = !census.ships.is_empty();
    let box_label = if has_ships { "without ships" } else { "bounding box" };
    text.line_if_any(box_label, census.bounding_box.as_ref().map(describe_box));
    let row = |object: &Object| object_row(object, directions(census, object).join(", "));
    if !census.objects.is_empty() {
        let header = ["count", "object", "apgcode", if has_ships { "escaping" } else { "" }];
        text.table(&header, census.objects.iter().map(row).collect());
    }
    if let Some(partial) = &census.partial {
        add_partial(&mut text, partial);
    }
    text
}

fn add_partial(text: &mut Text, partial: &PartialCensus) {
    let [generation, active] = [&partial.generation, &partial.active_population].map(grouped);
    let others = if partial.objects.is_empty() { "no ash" } else { "the objects below" };
    text.line("partial", format_args!("at generation {generation}, {others} and {active} cells that are still active"));
    if let (Some(period), Some(emits)) = (&partial.period, &partial.emits) {
        text.line("emits", format_args!("{} every {} generations", counted_names(emits), grouped(period)));
    }
    if !partial.objects.is_empty() {
        let rows = partial.objects.iter().map(|object| object_row(object, String::new()));
        text.table(&["count", "object", "apgcode", ""], rows.collect());
    }
}
