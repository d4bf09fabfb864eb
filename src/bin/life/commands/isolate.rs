//! `life isolate`: finds the part of a run that makes an object.

use super::product::ProductOptions;
use crate::exit::{Exit, Outcome, say};
use crate::formatting::grouped;
use crate::inputs::{Inputs, check_one_stdin};
use crate::options::{CommonOptions, PATTERN_HELP, begin_work, give_up_help};
use crate::printer::Style;
use crate::{progress, values};
use life::BigUint;
use life::analysis::Isolator;
use std::path::PathBuf;

/// Find the smallest part of a run that still makes an object, as the start of a synthesis
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", give_up_help),
    mut_arg("output", |it| it.help("Save the part to this file [default: stdout, and the report goes to stderr]")),
    after_help = "\
The part is some of the cells of one generation. Run alone, they make the object where and when the whole first does.
The exit code is 4 if the object does not appear.

Examples:
  life isolate soup:k_bench42 integral-sign
  life isolate acorn mango --lead 20 -o reaction.rle"
)]
pub struct Isolate {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// The object to wait for, in any phase and orientation
    object: PathBuf,
    /// The fewest generations by which the part comes before the object; the 128 before those are tried
    #[arg(long, value_name = "N", default_value_t = Isolator::DEFAULT_LEAD)]
    lead: u32,
    /// Wait at most this many generations for the object
    #[arg(long, value_name = "N", default_value_t = Isolator::DEFAULT_GENERATIONS.into(), value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    style: Style,
}

impl Isolate {
    pub fn execute(self) -> Outcome {
        check_one_stdin([&self.source, &self.object])?;
        let mut printer = self.style.printer("pattern rule generation population appears placing rle seed");
        let product = if printer.is_text() { Some(self.product.or_stdout()?) } else { self.product.if_asked()? };
        let inputs = Inputs::new(&[self.source], &self.common)?.cropped();
        let input = inputs.load_one()?;
        let object = inputs.load_object(&self.object, &input)?;
        let isolator = Isolator::new(object.document.pattern()).with_lead(self.lead).within(self.gens.clone());
        let (settings, limits) = (self.common.resources.settings()?, begin_work(&input.limits, "generation"));
        let found = isolator.run(input.document.pattern(), &settings, &limits);
        progress::clear();
        let Some(part) = found.map_err(|error| input.label.name_in_error(error))? else {
            say(
                "note",
                format_args!("{} does not appear within {} generations", object.label.pattern, grouped(self.gens)),
            );
            return Ok(Exit::Difference);
        };
        if let Some(mut product) = product {
            product.redirect_report(&mut printer);
            product.write(&part.pattern.clone().into(), &settings, &limits)?;
        }
        printer.print(&input.label.on(&part), || {
            let mut text = input.label.text();
            text.line("object", format_args!("{}@{}", object.label.pattern, part.pose.placing()));
            text.line("appears at", grouped(&part.appears));
            text.line(
                "made by",
                format_args!("{} cells of generation {}", grouped(part.population), grouped(&part.generation)),
            );
            text
        })?;
        Ok(Exit::Complete)
    }
}
