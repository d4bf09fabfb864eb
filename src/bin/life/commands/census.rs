use super::identify::{describe, exit_after};
use crate::exit::{Failure, Outcome};
use crate::options::{Engine, PATTERN_HELP, PatternOptions, Timeout};
use crate::printer::Style;
use crate::progress::{self, Bar};
use crate::report::{BOX_COLUMNS, Report, object_cells};
use crate::source::{Loaded, Sources};
use life::analysis::{self, Object, Ships};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Say what patterns become: lifespan, final population and objects
#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.default_value("1m")), after_help = "\
Examples:
  life census r-pentomino
  life census soup:k_bench929 --csv")]
pub struct Census {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

impl Census {
    pub fn execute(self) -> Outcome {
        let columns = format!(
            "pattern rule kind lifespan population objects.apgcode objects.name objects.count {BOX_COLUMNS} complete proved checked_to seed error"
        );
        let mut printer = self.style.printer(&columns).with_a_row_for_each("objects");
        Sources::new(&self.patterns, &self.pattern, &self.engine.resources.memory)?.for_each(
            &mut printer,
            |loaded, printer| {
                let pattern = self.pattern.windowed(loaded.document.pattern().clone())?;
                let limits = Bar::new("generation").watching(self.timeout.start(), [0.0, 1.0]);
                let census = analysis::census(&pattern, &self.engine.settings()?, &limits)
                    .map_err(|error| Failure::from(error).about(&loaded.label))?;
                progress::clear();
                printer.print(&report(&loaded, &census))?;
                Ok(exit_after(census.stop, census.checked_to.as_ref()))
            },
        )
    }
}

fn report(loaded: &Loaded, census: &analysis::Census) -> Report {
    let mut report = Report::on(loaded);
    let grows = if census.checked_to.is_some() && census.stop.is_none() { "grows for ever: " } else { "" };
    report
        .key("kind", census.kind.to_string())
        .line("kind", format_args!("{grows}{}", describe(census.kind, census.checked_to.as_ref())));
    report.number("lifespan", "lifespan", census.lifespan.as_ref()).number(
        "population",
        "population",
        census.population.as_ref(),
    );
    match &census.bounding_box {
        Some(bounds) => {
            report.bounding_box(if census.ships.is_empty() { "bounding box" } else { "without ships" }, Some(bounds))
        }
        None => report.key("bounding_box", Value::Null),
    };
    let object = |object: &Object| json!({"apgcode": object.apgcode, "name": object.name, "count": object.count});
    let ships = |ships: &Ships| json!({"apgcode": ships.object.apgcode, "name": ships.object.name, "direction": ships.direction, "count": ships.object.count});
    report
        .key("objects", census.objects.iter().map(object).collect::<Value>())
        .key("ships", census.ships.iter().map(ships).collect::<Value>());
    report.key("complete", census.stop.is_none()).key("proved", census.checked_to.is_none());
    report.key("checked_to", census.checked_to.as_ref().map(ToString::to_string));
    let row = |object: &Object| {
        let escaping = census.ships.iter().filter(|ships| ships.object.apgcode == object.apgcode);
        let directions: Vec<String> =
            escaping.map(|ships| format!("{} {}", ships.direction, ships.object.count)).collect();
        [object_cells(object), vec![directions.join(", ")]].concat()
    };
    if !census.objects.is_empty() {
        report.table(
            &["count", "object", "apgcode", if census.ships.is_empty() { "" } else { "escaping" }],
            census.objects.iter().map(row).collect(),
        );
    }
    report
}
