//! `life combine`: merges patterns with a set operation.

use super::product::ProductOptions;
use crate::exit::{Exit, Outcome};
use crate::inputs::Inputs;
use crate::options::{CommonOptions, PATTERN_HELP, begin_work, give_up_help};
use crate::printer::Style;
use life::Pattern;
use life::analysis::{Operation, combine};
use life::format::Document;
use std::path::PathBuf;

/// Combine several patterns into one, and write the result
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", give_up_help),
    after_help = "\
Each pattern lies where its file or its placing puts it. A grid and a window apply to the result.

Examples:
  life combine glider eater@12,13 | life census -
  life combine gosper gosper@flipx,60,0 -o duel.rle
  life combine r-pentomino@gen10 r-pentomino@gen11 --op xor"
)]
pub struct Combine {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    /// How to combine the patterns' cells, from left to right: or, and, xor or minus
    #[arg(long, default_value = "or")]
    op: Operation,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    style: Style,
}

impl Combine {
    pub fn execute(self) -> Outcome {
        let mut product = self.product.or_stdout()?;
        let parts = Inputs::new(&self.patterns, &self.common)?.into_parts().load_all()?;
        parts.iter().for_each(|part| part.label.note_drawn_seed());
        let patterns: Vec<Pattern> = parts.iter().map(|part| part.document.pattern().clone()).collect();
        let (settings, limits) = (self.common.resources.settings()?, begin_work(&parts[0].limits, "pattern"));
        let mut whole = combine(&patterns, self.op, &settings, &limits)?;
        let options = self.common.pattern.read_options()?.with_memory(self.common.resources.memory_left());
        if options.chooses_grid() {
            parts.iter().try_for_each(|part| {
                part.document.check_fit_for_a_later_grid().map_err(|error| part.label.name_in_error(error))
            })?;
            // Write the result and read it back, so that it is put on the grid exactly as a file would be.
            whole =
                Document::read(whole.to_string().as_bytes(), &options.with_limits(limits.clone()))?.pattern().clone();
        }
        let document = Document::from(self.common.pattern.within_window(whole)?);
        let document = parts.iter().fold(document, |document, part| document.with_comments_of(&part.document));
        let format = product.write(&document, &settings, &limits)?;
        product.report(&self.style, &document, format, ())?;
        Ok(Exit::Complete)
    }
}
