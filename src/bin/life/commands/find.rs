//! `life find`: searches for copies of a small pattern, the needle.

use super::product::ProductOptions;
use crate::exit::{Exit, Outcome};
use crate::formatting::grouped;
use crate::inputs::{Inputs, Label, check_one_stdin, reads_stdin};
use crate::options::{BackendOption, CommonOptions, PATTERN_HELP, begin_work, give_up_help};
use crate::printer::Style;
use crate::text::Text;
use crate::{progress, values};
use life::analysis::{Found, Pose, Search};
use life::{BigUint, Pattern};
use std::path::PathBuf;

/// Find the copies of a small pattern in others, and count, list or replace them
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", give_up_help),
    mut_arg("output", |it| it.requires("replace").help("Save the pattern with its replacements \
        [default: stdout, and the report goes to stderr]")),
    mut_arg("format", |it| it.requires("replace")),
    after_help = "\
A copy counts if no other cell touches it, unless --touching is given. Each is reported as the placing
NEEDLE@genPHASE,ORIENTATION,X,Y.

Examples:
  life find glider r-pentomino --gens 1103
  life find glider gosper --gens 1e12 --count
  life find block queen-bee-shuttle --replace beehive -o changed.rle
  life find glider acorn --gens 6000 --replace '!' -o ash.rle"
)]
pub struct Find {
    /// The small pattern to look for, in any form that PATTERN accepts. It runs under the rule of the pattern being
    /// searched
    needle: PathBuf,
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    /// Advance each pattern this many generations first
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    /// Count the copies without listing them, so that there is no limit on their number
    #[arg(long)]
    count: bool,
    /// Match NEEDLE only as given, not in all its phases and orientations
    #[arg(long)]
    exact: bool,
    /// Let other cells touch a copy: only NEEDLE's own cells must match, as those of an electron on a wire do
    #[arg(long)]
    touching: bool,
    /// Replace each copy with the pattern NEW, in the copy's phase, orientation and position; '!' deletes the copies
    #[arg(long, value_name = "NEW")]
    replace: Option<PathBuf>,
    /// With --replace, keep NEW's offset from NEEDLE, instead of putting NEW at each copy's top-left corner
    #[arg(long, requires = "replace")]
    rigid: bool,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    style: Style,
}

impl Find {
    pub fn execute(self) -> Outcome {
        check_one_stdin(self.patterns.iter().chain([&self.needle]).chain(&self.replace))?;
        let inputs = Inputs::new(&self.patterns, &self.common)?;
        let columns =
            "pattern rule generation count phases matches.x matches.y matches.orientation matches.phase seed error";
        let mut printer = self.style.printer(columns).with_a_row_for_each("matches");
        let mut product = None;
        if self.replace.is_some() {
            inputs.require_one("--replace")?;
            product.insert(self.product.or_stdout()?).redirect_report(&mut printer);
        }
        if reads_stdin(&self.needle) {
            inputs.require_one("a needle from standard input")?;
        }
        inputs.for_each(&mut printer, |input, printer| {
            let needle = inputs.load_object(&self.needle, &input)?;
            let mut search = self.search(needle.document.pattern());
            if let Some(name) = &self.replace {
                search = search.replacing_with(inputs.load_object(name, &input)?.document.pattern());
            }
            let (settings, limits) = (self.backend.settings(&self.common)?, begin_work(&input.limits, "generation"));
            let found = search.run(input.document.pattern(), &settings, &limits);
            let mut found = found.map_err(|error| input.label.name_in_error(error))?;
            if let Some(product) = &mut product {
                product.write(&input.document.with_pattern(found.pattern.clone()), &settings, &limits)?;
            }
            progress::clear();
            let text = self.text(&input.label, &needle.label, &found);
            match found.matches.take() {
                Some(matches) => printer.print_list(
                    &input.label.on(&found),
                    &matches,
                    text,
                    &["x", "y", "orientation", "phase"],
                    row,
                    &limits,
                ),
                None => printer.print(&input.label.on(&found), || text),
            }?;
            Ok(Exit::Complete)
        })
    }

    fn search(&self, needle: &Pattern) -> Search {
        let mut search = Search::new(needle).after(self.gens.clone());
        if let Some(window) = &self.common.pattern.window {
            search = search.with_window(window.clone());
        }
        if self.count || self.replace.is_some() {
            search = search.counting_only();
        }
        if self.exact {
            search = search.exact();
        }
        if self.touching {
            search = search.touching();
        }
        if self.rigid { search.rigid() } else { search }
    }

    fn text(&self, label: &Label, needle: &Label, found: &Found) -> Text {
        let mut text = label.text();
        text.line("generation", grouped(&found.generation));
        let forms = match found.phases {
            _ if self.exact => "as given".into(),
            1 => "in any orientation".into(),
            phases => format!("in any orientation and {} phases", grouped(phases)),
        };
        text.line("needle", format_args!("{}, {forms}", needle.title));
        text.line(if self.replace.is_some() { "replaced" } else { "count" }, grouped(&found.count));
        text
    }
}

fn row(Pose { x, y, orientation, phase, .. }: &Pose) -> Vec<String> {
    vec![x.to_string(), y.to_string(), orientation.to_string(), phase.to_string()]
}
