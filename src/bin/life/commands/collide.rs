//! `life collide`: enumerates the collisions of a ship with other objects.

use super::product::ProductOptions;
use crate::exit::{Exit, Outcome, say};
use crate::formatting::grouped;
use crate::inputs::{Input, Inputs, check_one_stdin, split_names};
use crate::options::{CommonOptions, PATTERN_HELP, begin_work, with};
use crate::printer::Style;
use crate::text::{Text, counted_codes, counted_names};
use crate::{progress, values};
use life::analysis::{Collider, Collision, Collisions, Shard};
use serde_json::json;
use std::path::PathBuf;

/// List every collision of a spaceship with other objects, or find the slow salvos that make one
#[derive(clap::Args)]
#[command(
    mut_arg("output", |it| it.help("Save the collisions side by side, as a stamp collection")),
    after_help = "\
`life combine SHIP OTHER@PLACING...` rebuilds a listed collision. Mirror-image collisions count once.

Examples:
  life collide glider glider
  life collide glider eater --makes eater --clean
  life collide glider lwss --makes pond -o ponds.rle
  life collide glider glider glider --makes pentadecathlon --clean
  life collide glider block --slow 3 --makes loaf --clean"
)]
pub struct Collide {
    #[arg(value_name = "SHIP", help = PATTERN_HELP)]
    ship: PathBuf,
    /// The objects that the ship meets, up to 7: still lifes, oscillators, constellations or other ships
    #[arg(value_name = "OTHER", required = true)]
    others: Vec<PathBuf>,
    /// With three objects or more, the most generations by which the last arrives after the first meeting [default: 16]
    #[arg(long, value_name = "N")]
    delay: Option<u32>,
    /// Send up to N copies of SHIP one way, each once the last has settled, and list the shortest salvos for --makes
    #[arg(long, value_name = "N", requires = "makes", value_parser = values::positive::<u32>)]
    slow: Option<u32>,
    /// Run part I of K of the collisions
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// Keep only the collisions that leave these very cells, such as bi-block; block+block means two blocks anywhere,
    /// and xs0_0 means nothing at all
    #[arg(long, value_name = "PATTERN")]
    makes: Option<PathBuf>,
    /// With --makes, keep only collisions that leave nothing else
    #[arg(long, requires = "makes")]
    clean: bool,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    style: Style,
}

impl Collide {
    pub fn execute(self) -> Outcome {
        let names: Vec<PathBuf> = [self.ship].into_iter().chain(self.others).collect();
        check_one_stdin(names.iter().chain(&self.makes))?;
        let product = self.product.if_asked()?;
        let inputs = Inputs::new(&names, &self.common)?.cropped();
        let objects = inputs.load_all()?;
        let [ship, other, further @ ..] = &objects[..] else {
            unreachable!("clap asks for two names, and a folder is never empty")
        };
        let mut collider = Collider::new(ship.document.pattern(), other.document.pattern());
        collider = further.iter().fold(collider, |collider, object| collider.and(object.document.pattern()));
        collider = with(collider, self.delay, Collider::with_delay);
        collider = with(collider, self.slow, Collider::slowly);
        collider = with(collider, self.shard, Collider::with_shard);
        for name in self.makes.iter().flat_map(|makes| split_names(makes, '+')) {
            collider = collider.making(inputs.load_object(&name, ship)?.document.pattern());
        }
        if self.clean {
            collider = collider.cleanly();
        }
        let (settings, limits) = (self.common.resources.settings()?, begin_work(&ship.limits, "collision"));
        let found = collider.run(&settings, &limits)?;
        let more = if further.is_empty() && self.slow.is_none() { "" } else { "collisions.further_placings delay" };
        let columns = &format!(
            "pattern other rule collisions.placing collisions.lifespan collisions.objects collisions.rle complete {more}"
        );
        let mut printer = self.style.printer(columns).with_a_row_for_each("collisions");
        if let Some(mut product) = product {
            product.redirect_report(&mut printer);
            product.write(&found.stamp_collection(&settings)?.into(), &settings, &limits)?;
        }
        progress::clear();
        let mut json = json!(ship.label.on(&found));
        json["other"] = json!(other.label.pattern);
        if printer.is_csv() {
            for (number, collision) in found.collisions.iter().enumerate() {
                json["collisions"][number]["objects"] = json!(counted_codes(&collision.objects));
            }
        }
        printer.print(&json, || text(&objects, &found, self.makes.is_some()))?;
        if found.unsettled > 0 {
            say(
                "note",
                format_args!("{} of the ways had not settled when they were given up", grouped(found.unsettled)),
            );
        }
        Ok(Exit::explained(found.stop, "before all collisions were run"))
    }
}

fn text(objects: &[Input], found: &Collisions, is_filtered: bool) -> Text {
    let mut text = objects[0].label.text();
    objects[1..].iter().for_each(|other| text.line("meets", &other.label.title));
    text.line_if_any(
        "delay",
        found.delay.map(|delay| format!("the last arrives up to {delay} generations after the first meeting")),
    );
    text.line("ways", grouped(found.ways));
    text.line_if_any("run", found.stop.map(|_| grouped(found.tried)));
    text.line_if_any("wanted", is_filtered.then(|| grouped(found.collisions.len())));
    if !found.collisions.is_empty() {
        text.table(&["placing", "lifespan", "leaves"], found.collisions.iter().map(row).collect());
    }
    text
}

fn row(collision: &Collision) -> Vec<String> {
    let placings = [&collision.placing].into_iter().chain(&collision.further_placings);
    let placing = placings.map(|placing| format!("@{placing}")).collect::<Vec<_>>().join(" ");
    match &collision.lifespan {
        Some(lifespan) => vec![placing, grouped(lifespan), counted_names(&collision.objects)],
        None => vec![placing, String::new(), "unsettled".into()],
    }
}
