//! `life rule`: describes rules, or draws some from a range.

use crate::exit::{Exit, Failure, Outcome, say};
use crate::options::{RangeOptions, Resources, Timeout, begin_work, find_rule, give_up_help};
use crate::printer::Style;
use crate::text::Text;
use crate::{progress, values};
use life::Rule;
use life::analysis::{RuleSurvey, SoupFate, SoupFates, survey};

/// Show a rule's names, spellings and transitions, and whether its soups die, settle or explode
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", give_up_help),
    after_help = "\
The fate rests on evidence: 16 fixed random soups, run for up to 15,360 generations.

Examples:
  life rule HighLife B2/S B2-a/S12
  life rule --sample 20 --min-rule B3/S23 --max-rule B3678/S0235678 --totalistic --csv"
)]
pub struct RuleCommand {
    /// A rule string, a name such as HighLife, or a rule file's name or path
    #[arg(value_name = "RULE", required_unless_present = "sample", conflicts_with_all = ["sample", "seed", "min_rule", "max_rule", "totalistic"])]
    rules: Vec<String>,
    /// Draw this many rules at random from a range instead
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>)]
    sample: Option<usize>,
    /// The seed of the draw [default: chosen at random, and reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    range: RangeOptions,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

impl RuleCommand {
    pub fn execute(self) -> Outcome {
        let limits = self.timeout.start();
        let find = |text: &String| {
            let found = find_rule(text, &self.resources, &limits).map_err(Failure::while_reading)?;
            if found.grid.is_some() {
                say(
                    "note",
                    format_args!("the soups of {} run on the unbounded plane, and not on its grid", found.rule),
                );
            }
            Ok(found.rule)
        };
        let given = self.rules.iter().map(find).collect::<Outcome<Vec<Rule>>>()?;
        let seed = self.seed.unwrap_or_else(life::fresh_seed);
        if self.sample.is_some() && self.seed.is_none() {
            say("note", format_args!("the seed is {seed}"));
        }
        let drawn = self.range.range()?.samples(seed).take(self.sample.unwrap_or(0));
        let columns = "rule names states fate soups.dies soups.settles soups.chaotic soups.explodes births survivals";
        let (mut printer, settings) = (self.style.printer(columns), self.resources.settings()?);
        for rule in given.into_iter().chain(drawn) {
            let found = survey(&rule, &settings, &begin_work(&limits, "soups"))?;
            progress::clear();
            printer.print(&found, || text(&found))?;
        }
        Ok(Exit::Complete)
    }
}

fn text(found: &RuleSurvey) -> Text {
    /// The transitions that fit a line.
    const PER_LINE: usize = 26;
    let mut text = Text::default();
    text.line("rule", &found.rule);
    text.line_if_any("known as", Some(found.names.join(", ")).filter(|names| !names.is_empty()));
    found.spellings.iter().for_each(|spelling| text.line(spelling.notation, &spelling.text));
    text.line("states", found.states);
    for (label, names) in [("births", &found.births), ("survivals", &found.survivals)] {
        text.line_if_any(label, names.as_ref().filter(|names| names.is_empty()).map(|_| "none"));
        for (number, line) in names.iter().flat_map(|names| names.chunks(PER_LINE)).enumerate() {
            text.line(if number == 0 { label } else { "" }, line.join(" "));
        }
    }
    let verdict = match found.fate {
        SoupFate::Dies => "die",
        SoupFate::Settles => "settle",
        SoupFate::Chaotic => "stay chaotic",
        SoupFate::Explodes => "explode",
    };
    let SoupFates { dies, settles, chaotic, explodes } = found.soups;
    text.line(
        "soups",
        format_args!("{verdict}: {dies} died, {settles} settled, {chaotic} stayed chaotic and {explodes} exploded"),
    );
    text
}
