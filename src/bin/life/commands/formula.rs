//! `life formula`: fits polynomials to a pattern's population.

use super::examine::{Examine, timeout_help};
use crate::exit::{Exit, Outcome, say};
use crate::formatting::{abridged, grouped};
use crate::inputs::Label;
use crate::printer::Printer;
use crate::text::Text;
use life::analysis::{self, formula};
use serde_json::json;

/// Find an exact polynomial formula for the population over time; exit with 3 if none fits
#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.help(timeout_help(analysis::Formula::DEFAULT_TIMEOUT))), after_help = "\
There is a polynomial for each value of g mod the period, where g is the generation. They are \
 fitted to some generations and \
confirmed on far later ones, which is evidence and no proof.

Examples:
  life formula max
  life formula gosper --json")]
pub struct Formula {
    #[command(flatten)]
    arguments: Examine,
}

impl Formula {
    pub fn execute(self) -> Outcome {
        let columns = "pattern rule degree period since leading checked_to polynomials.remainder polynomials.polynomial seed error every_generation_to";
        let printer = self.arguments.style.printer(columns).with_a_row_for_each("polynomials");
        self.arguments.each(printer, analysis::Formula::DEFAULT_TIMEOUT, formula, report)
    }
}

fn report(printer: &mut Printer, label: &Label, formula: &analysis::Formula) -> Outcome {
    let mut json = json!(label.on(formula));
    if printer.is_csv() {
        let rows = formula.polynomials.iter().enumerate();
        json["polynomials"] =
            rows.map(|(remainder, it)| json!({"remainder": remainder, "polynomial": format_polynomial(it)})).collect();
    }
    printer.print(&json, || text(label, formula))?;
    let how_far = format!("at generation {}", abridged(&formula.checked_to));
    if formula.degree.is_none() && formula.stop.is_none() {
        say("note", format_args!("the search ends {how_far}; PATTERN@genN starts it later"));
        return Ok(Exit::Limit);
    }
    Ok(Exit::explained(formula.stop, how_far))
}

/// Formats a polynomial as in `g^2/4 - 3g + 7/2`, given its coefficients from the constant term up.
pub fn format_polynomial(coefficients: &[String]) -> String {
    let mut text = String::new();
    for (power, coefficient) in coefficients.iter().enumerate().rev().filter(|(_, it)| *it != "0") {
        let magnitude = coefficient.trim_start_matches('-');
        let (numerator, denominator) = magnitude.split_at(magnitude.find('/').unwrap_or(magnitude.len()));
        let sign = match (text.is_empty(), coefficient.starts_with('-')) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let factor = if numerator == "1" && power > 0 { "" } else { numerator };
        let variable = if power > 1 { format!("g^{power}") } else { "g".repeat(power) };
        text += &format!("{sign}{factor}{variable}{denominator}");
    }
    if text.is_empty() { "0".into() } else { text }
}

fn text(label: &Label, formula: &analysis::Formula) -> Text {
    /// The most polynomials that the text report lists: a screenful or two.
    const MOST_ROWS: usize = 64;
    let mut text = label.text();
    let checked_to = grouped(&formula.checked_to);
    let (Some(degree), Some(period)) = (formula.degree, &formula.period) else {
        text.line("formula", format_args!("none found; the search came to generation {checked_to}"));
        return text;
    };
    text.line("degree", degree);
    text.line("period", grouped(period));
    text.line_if_any("since", formula.since.as_ref().map(grouped));
    let is_shared = formula.polynomials.iter().all(|polynomial| polynomial.last() == formula.leading.as_ref());
    let of_which = if is_shared { "" } else { ", the mean of the polynomials" };
    text.line_if_any("leading", formula.leading.as_ref().map(|leading| format!("{leading}{of_which}")));
    let evidence = match formula.every_generation_to.as_ref().filter(|&last| *last != formula.checked_to) {
        Some(last) => format!("every generation up to {}, and generation {checked_to}", grouped(last)),
        None => format!("every generation up to {checked_to}"),
    };
    text.line("evidence", format_args!("{evidence}; not proved"));
    if let [polynomial] = &formula.polynomials[..] {
        text.line("population", format_polynomial(polynomial));
        return text;
    }
    let rows = formula.polynomials.iter().take(MOST_ROWS).enumerate();
    let rows = rows.map(|(remainder, polynomial)| vec![remainder.to_string(), format_polynomial(polynomial)]);
    text.table(&[&format!("g mod {period}"), "population at generation g"], rows.collect());
    if formula.polynomials.len() > MOST_ROWS {
        text.remark(format_args!("and {} more, which --csv and --json list", grouped(period - MOST_ROWS)));
    }
    text
}
