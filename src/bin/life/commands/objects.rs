//! `life objects`: splits patterns into objects, and lists each with its position.

use crate::exit::{Exit, Outcome};
use crate::formatting::grouped;
use crate::inputs::{Inputs, Label};
use crate::options::{BackendOption, CommonOptions, PATTERN_HELP, begin_work, give_up_help};
use crate::printer::Style;
use crate::text::Text;
use crate::{progress, values};
use life::BigUint;
use life::analysis::{Inventory, PlacedObject, objects};
use std::path::PathBuf;

/// Split patterns into objects, and list each object with its position
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", give_up_help),
    after_help = "\
An object is APGCODE@genPHASE,ORIENTATION,X,Y. What is not periodic is listed as active.

Examples:
  life objects r-pentomino --gens 500
  life objects gosper --gens 3e12 --window 0,0,100x100 --json"
)]
pub struct Objects {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    /// Advance this many generations first
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    style: Style,
}

impl Objects {
    pub fn execute(self) -> Outcome {
        let keys = ["apgcode", "name", "x", "y", "orientation", "phase", "width", "height", "population"];
        let columns = format!("pattern rule generation objects.{} seed error", keys.join(" objects."));
        let mut printer = self.style.printer(&columns).with_a_row_for_each("objects");
        let inputs = Inputs::new(&self.patterns, &self.common)?;
        inputs.for_each(&mut printer, |input, printer| {
            let (settings, limits) = (self.backend.settings(&self.common)?, begin_work(&input.limits, "generation"));
            let window = self.common.pattern.window.as_ref();
            let found = objects(input.document.pattern(), self.gens.clone(), window, &settings, &limits);
            progress::clear();
            let mut found = found.map_err(|error| input.label.name_in_error(error))?;
            let (text, objects) = (text(&input.label, &found), std::mem::take(&mut found.objects));
            let header = ["x", "y", "size", "object", "apgcode and placing"];
            printer.print_list(&input.label.on(&found), &objects, text, &header, row, &limits)?;
            Ok(Exit::Complete)
        })
    }
}

fn text(label: &Label, found: &Inventory) -> Text {
    let mut text = label.text();
    text.line("generation", grouped(&found.generation));
    text.line("objects", grouped(found.objects.len()));

    text
}

fn row(object: &PlacedObject) -> Vec<String> {
    let code = match object.placing() {
        Some(placing) => format!("{}@{placing}", object.apgcode),
        None if object.name == Some(&object.apgcode) => String::new(),
        None => object.apgcode.clone(),
    };
    let size = format!("{}x{}", object.width, object.height);
    vec![object.x.to_string(), object.y.to_string(), size, object.name.unwrap_or_default().into(), code]
}
