use super::product::{ProductOptions, report_product};
use crate::exit::{Exit, Outcome};
use crate::inputs::Inputs;
use crate::options::{PATTERN_HELP, PatternOptions, Resources, Timeout, at_work, give_up_help};
use crate::printer::Style;
use life::Pattern;
use life::analysis::{Operation, combine};
use std::path::PathBuf;

/// Put patterns together, and write the result
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", give_up_help),
    after_help = "\
Each pattern lies where its file or its placing puts it.

Examples:
  life combine glider eater@12,13 | life census -
  life combine gosper gosper@flipx,60,0 -o duel.rle
  life combine r-pentomino@gen10 r-pentomino@gen11 --op xor"
)]
pub struct Combine {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    /// or, and, xor or minus, from left to right
    #[arg(long, default_value = "or")]
    op: Operation,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

impl Combine {
    pub fn execute(self) -> Outcome {
        let mut product = self.product.or_stdout()?;
        let inputs = Inputs::new(&self.patterns, &self.pattern, &self.resources, self.timeout)?.cropped().load_all()?;
        inputs.iter().for_each(|input| input.label.note_drawn_seed(&self.pattern));
        let patterns: Vec<Pattern> = inputs.iter().map(|input| input.document.pattern().clone()).collect();
        let (settings, limits) = (self.resources.settings()?, at_work(&inputs[0].limits, "pattern"));
        let document = combine(&patterns, self.op, &settings, &limits)?.into();
        let format = product.write(&document, &settings, &limits)?;
        report_product(&self.style, &product, &document, format, ())?;
        Ok(Exit::Complete)
    }
}
