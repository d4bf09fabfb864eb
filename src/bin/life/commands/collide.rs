//! `life collide`: enumerates the collisions of a ship with another object.

use super::product::ProductOptions;
use crate::exit::{Exit, Outcome, say};
use crate::formatting::grouped;
use crate::inputs::{Inputs, Label, check_one_stdin, split_names};
use crate::options::{CommonOptions, PATTERN_HELP, begin_work};
use crate::printer::Style;
use crate::progress;
use crate::text::{Text, counted_codes, counted_names};
use life::analysis::{Collider, Collision, Collisions};
use serde_json::json;
use std::path::PathBuf;

/// List every possible collision of a spaceship with another object, and what each leaves
#[derive(clap::Args)]
#[command(
    mut_arg("output", |it| it.help("Save the collisions side by side, as a stamp collection")),
    after_help = "\
`life combine SHIP OTHER@PLACING` rebuilds a listed collision. Mirror-image collisions count once.

Examples:
  life collide glider glider
  life collide glider eater --makes eater --clean
  life collide glider lwss --makes pond -o ponds.rle"
)]
pub struct Collide {
    #[arg(value_name = "SHIP", help = PATTERN_HELP)]
    ship: PathBuf,
    /// The object that the ship hits: a still life, an oscillator or another ship
    other: PathBuf,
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
        check_one_stdin([&self.ship, &self.other].into_iter().chain(&self.makes))?;
        let product = self.product.if_asked()?;
        let inputs = Inputs::new(&[self.ship, self.other], &self.common)?.cropped();
        let [ship, other] = inputs.load_two()?;
        let mut collider = Collider::new(ship.document.pattern(), other.document.pattern());
        for name in self.makes.iter().flat_map(|makes| split_names(makes, '+')) {
            collider = collider.making(inputs.load_object(&name, &ship)?.document.pattern());
        }
        if self.clean {
            collider = collider.cleanly();
        }
        let (settings, limits) = (self.common.resources.settings()?, begin_work(&ship.limits, "collision"));
        let found = collider.run(&settings, &limits)?;
        let columns =
            "pattern other rule collisions.placing collisions.lifespan collisions.objects collisions.rle complete";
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
        printer.print(&json, || text(&ship.label, &other.label, &found, self.makes.is_some()))?;
        if found.unsettled > 0 {
            say(
                "note",
                format_args!("{} of the ways had not settled when they were given up", grouped(found.unsettled)),
            );
        }
        Ok(Exit::explained(found.stop, "before all collisions were run"))
    }
}

fn text(ship: &Label, other: &Label, found: &Collisions, is_filtered: bool) -> Text {
    let mut text = ship.text();
    text.line("meets", &other.title);
    text.line("ways", grouped(found.ways));
    text.line_if_any("run", found.stop.map(|_| grouped(found.tried)));
    text.line_if_any("wanted", is_filtered.then(|| grouped(found.collisions.len())));
    if !found.collisions.is_empty() {
        text.table(&["placing", "lifespan", "leaves"], found.collisions.iter().map(row).collect());
    }
    text
}

fn row(collision: &Collision) -> Vec<String> {
    let placing = format!("@{}", collision.placing);
    match &collision.lifespan {
        Some(lifespan) => vec![placing, grouped(lifespan), counted_names(&collision.objects)],
        None => vec![placing, String::new(), "unsettled".into()],
    }
}
