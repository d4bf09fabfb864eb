//! `life identify`: classifies patterns and reports their properties.

use super::examine::{Examine, add_start, describe, explain_end, timeout_help};
use super::formula::format_polynomial;
use crate::exit::{Exit, Outcome};
use crate::formatting::grouped;
use crate::inputs::Label;
use crate::printer::Printer;
use crate::text::{Text, counted_codes, counted_names, describe_size};
use crate::values;
use life::BigInt;
use life::analysis::{Identity, Kind, identify, identify_with_period};
use serde_json::json;
use std::num::NonZeroU64;

/// Classify patterns (oscillator, spaceship, ...) and report period, speed, apgcode and more
#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.help(timeout_help(Identity::DEFAULT_TIMEOUT))), after_help = "\
Examples:
  life identify lwss gosper
  life identify '56o$56o!' --rule B36/S125 --timeout 1m --json
  life identify weekender --period 7")]
pub struct Identify {
    /// Only test whether the pattern repeats after N generations, which is quicker for a huge one; exit with 4 if not
    #[arg(long, value_name = "N", value_parser = values::positive::<u64>)]
    period: Option<u64>,
    #[command(flatten)]
    arguments: Examine,
}

impl Identify {
    pub fn execute(self) -> Outcome {
        let columns = "pattern rule kind since period dx dy mod speed apgcode name heat volatility population_period \
                       proved checked_to seed error start min_population max_population bounding_box.width \
                       bounding_box.height rotor stator strict_volatility symmetry min_rule max_rule emits leading \
                       no_period_up_to";
        let analyse = |pattern: &_, settings: &_, limits: &_| match self.period.and_then(NonZeroU64::new) {
            Some(period) => identify_with_period(pattern, period, settings, limits),
            None => identify(pattern, settings, limits),
        };
        self.arguments.each(self.arguments.style.printer(columns), Identity::DEFAULT_TIMEOUT, analyse, report)
    }
}

fn report(printer: &mut Printer, label: &Label, identity: &Identity) -> Outcome {
    let mut json = json!(label.on(identity));
    if printer.is_csv() {
        json["emits"] = json!(identity.emits.as_deref().map(counted_codes));
    }
    printer.print(&json, || text(label, identity))?;
    if lacks_the_period(identity) {
        return Ok(Exit::Difference);
    }
    Ok(explain_end(identity.stop, identity.checked_to.as_ref()))
}

/// Returns whether the answer is that the pattern does not have the period of --period.
fn lacks_the_period(identity: &Identity) -> bool {
    identity.kind == Kind::Unknown && identity.stop.is_none()
}

fn text(label: &Label, identity: &Identity) -> Text {
    let mut text = label.text();
    add_start(&mut text, &identity.start, "`since` counts from generation 0");
    let kind = describe(identity.kind, identity.checked_to.as_ref());
    let later_start = identity.since.as_ref().filter(|&since| *since > identity.start).map(grouped);
    text.line(
        "kind",
        match (identity.kind, later_start) {
            _ if lacks_the_period(identity) => "unknown; it does not repeat after that many generations".into(),
            (Kind::Settles, _) => kind + " into objects that fly apart; `life census` counts them",
            (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(since)) => {
                format!(
                    "becomes {} {kind} at generation {since}, which the rest describes",
                    if identity.kind == Kind::Oscillator { "an" } else { "a" }
                )
            }
            _ => kind,
        },
    );
    text.line_if_any(
        "ruled out",
        identity
            .no_period_up_to
            .filter(|&period| period > 0)
            .map(|period| format!("periods up to {}", grouped(period))),
    );
    text.line_if_any("since", identity.since.as_ref().map(grouped));
    text.line_if_any("period", identity.period.as_ref().map(grouped));
    let displacement = identity.displacement.as_ref().filter(|(dx, dy)| *dx != BigInt::ZERO || *dy != BigInt::ZERO);
    text.line_if_any("displacement", displacement.map(|(dx, dy)| format!("({dx}, {dy})")));
    text.line_if_any("mod", identity.modulus.as_ref().map(grouped));
    text.line_if_any("speed", identity.speed.as_ref());
    text.line_if_any("apgcode", identity.apgcode.as_ref());
    text.line_if_any("name", identity.name);
    text.line_if_any("heat", identity.heat.map(|heat| format!("{heat:.2}")));
    add_infobox(&mut text, identity);
    add_growth(&mut text, identity);
    text
}

/// Adds the statistics that a LifeWiki infobox lists: volatility, rotor, population, box, symmetry and rule range.
fn add_infobox(text: &mut Text, identity: &Identity) {
    if identity.kind != Kind::StillLife {
        let strict = identity.strict_volatility.map(|strict| format!(", strict {strict:.2}")).unwrap_or_default();
        text.line_if_any("volatility", identity.volatility.map(|volatility| format!("{volatility:.2}{strict}")));
        let parts = identity.rotor.as_ref().zip(identity.stator.as_ref());
        text.line_if_any(
            "rotor",
            parts.map(|(rotor, stator)| format!("{}, stator {}", grouped(rotor), grouped(stator))),
        );
    }
    if let (Some(least), Some(most)) = (&identity.min_population, &identity.max_population) {
        let upwards = if least == most { String::new() } else { format!(" to {}", grouped(most)) };
        text.line("population", grouped(least) + &upwards);
    }
    text.line_if_any("bounding box", identity.bounding_box.as_ref().map(describe_size));
    text.line_if_any("symmetry", identity.symmetry);
    text.line_if_any("min rule", identity.min_rule.as_ref());
    text.line_if_any("max rule", identity.max_rule.as_ref());
}

fn add_growth(text: &mut Text, identity: &Identity) {
    let (Some(period), Some(leading)) = (&identity.population_period, &identity.leading) else {
        return;
    };
    if let Some(emits) = &identity.emits {
        let period = grouped(identity.period.as_ref().unwrap_or(period));
        text.line("emits", format_args!("{} every {period} generations", counted_names(emits)));
    }
    let mut coefficients = vec!["0".into(); if identity.kind == Kind::LinearGrowth { 1 } else { 2 }];
    coefficients.push(leading.clone());
    let about = format!(
        "on average about {} at generation g, by a formula of period {}",
        format_polynomial(&coefficients),
        grouped(period)
    );
    text.line("population", about);
}
