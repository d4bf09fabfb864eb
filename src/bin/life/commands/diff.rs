//! `life diff`: compares the cells of two patterns.

use super::product::ProductOptions;
use crate::exit::{Exit, Failure, Outcome};
use crate::formatting::grouped;
use crate::inputs::{Inputs, Label};
use crate::options::{CommonOptions, PATTERN_HELP, begin_work};
use crate::printer::Style;
use crate::text::{Text, describe_box};
use crate::{progress, values};
use life::analysis::{self, UpTo, diff};
use life::format::Destination;
use life::render::{Canvas, PictureFormat};
use life::run::Drawing;
use serde::Serialize;
use std::path::PathBuf;

/// Say whether two patterns have the same cells; exit with 4 if not
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", |it| it.help(format!(
        "Give up after this long, like 30s or 10m [default: {} with --up-to phase]",
        values::format_duration(UpTo::Phase.default_timeout())
    ))),
    mut_arg("output", |it| it.help("Save the cells that differ, or draw them as .png, .svg or .gif: \
        orange in the first, blue in the second, grey in both, green in different states")),
    after_help = "\
Examples:
  life diff glider@gen4 glider@1,1
  life diff glider xq4_153 --up-to phase
  life diff gosper gosper@gen60 -o change.png || echo they differ"
)]
pub struct Diff {
    #[arg(value_name = "FIRST", help = PATTERN_HELP)]
    first: PathBuf,
    /// The pattern to compare FIRST with
    #[arg(value_name = "SECOND")]
    second: PathBuf,
    /// Which differences to ignore: nothing, shift (position), symmetry (also rotation and reflection) or phase (also
    /// the phase of a periodic pattern)
    #[arg(long, value_name = "LEVEL", default_value = "nothing")]
    up_to: UpTo,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Report<'a> {
    first: &'a str,
    second: &'a str,
    #[serde(flatten)]
    found: &'a analysis::Diff,
}

impl Diff {
    pub fn execute(self) -> Outcome {
        let as_picture = self.product.output.as_ref().and_then(|path| Some((PictureFormat::for_path(path)?, path)));
        let picture =
            as_picture.map(|(format, path)| Destination::file(path).map(|file| (format, file))).transpose()?;
        let product = if picture.is_some() { None } else { self.product.if_asked()? };
        let inputs = Inputs::new(&[self.first, self.second], &self.common)?.cropped();
        let [first, second] = inputs.load_two()?;
        let limits = begin_work(&first.limits, "generation").with_default_timeout(self.up_to.default_timeout());
        let settings = self.common.resources.settings()?;
        let found = diff(first.document.pattern(), second.document.pattern(), self.up_to, &settings, &limits)?;
        let mut printer =
            self.style.printer("first second same only_in_first only_in_second placing only_marks_differ");
        if let Some((format, mut file)) = picture {
            let cells = found.for_drawing(&settings, &limits)?;
            Drawing::new(Canvas::default().with_grid_lines()).write(&cells, format, &mut file, &settings, &limits)?;
        } else if let Some(mut product) = product {
            product.redirect_report(&mut printer);
            product.write(&found.difference.clone().into(), &settings, &limits)?;
        }
        progress::clear();
        let report = Report { first: &first.label.pattern, second: &second.label.pattern, found: &found };
        match printer.print(&report, || text([&first.label, &second.label], &found, self.up_to)) {
            // The exit code is the answer, even if nobody reads the report.
            Ok(()) | Err(Failure::ClosedPipe) => Ok(if found.same { Exit::Complete } else { Exit::Difference }),
            Err(failure) => Err(failure),
        }
    }
}

fn text([first, second]: [&Label; 2], found: &analysis::Diff, up_to: UpTo) -> Text {
    let mut text = Text::default();
    text.line("first", &first.title);
    text.line("second", &second.title);
    text.line(
        "same",
        if found.same {
            "yes"
        } else if found.only_marks_differ {
            "no; only their marks differ"
        } else {
            "no"
        },
    );
    if found.same {
        text.line_if_any("placing", found.placing.as_ref().filter(|_| up_to != UpTo::Nothing));
        return text;
    }
    if up_to != UpTo::Nothing && !found.only_marks_differ {
        text.line("compared", "with their top-left corners together");
    }
    text.line("first only", grouped(&found.only_in_first));
    text.line("second only", grouped(&found.only_in_second));
    text.line_if_any("within", found.difference.bounding_box().as_ref().map(describe_box));
    text
}
