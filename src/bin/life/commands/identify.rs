use super::examine::{Examine, add_start, describe, explain_end, timeout_help};
use crate::exit::Outcome;
use crate::inputs::Label;
use crate::printer::Printer;
use crate::spelling::grouped;
use crate::text::Text;
use life::BigInt;
use life::analysis::{Identity, Kind, identify};
use std::time::Duration;

/// Enough for all but giant ships and very long periods.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Say what patterns are: kind, period, speed, heat and apgcode
#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.help(timeout_help(DEFAULT_TIMEOUT))), after_help = "\
Examples:
  life identify lwss gosper
  life identify '56o$56o!' --rule B36/S125 --timeout 1m --json")]
pub struct Identify {
    #[command(flatten)]
    arguments: Examine,
}

impl Identify {
    pub fn execute(self) -> Outcome {
        let columns = "pattern rule kind since period dx dy mod speed apgcode name heat volatility population_period \
                       proved checked_to seed error start";
        self.arguments.each(self.arguments.style.printer(columns), DEFAULT_TIMEOUT, identify, report)
    }
}

fn report(printer: &mut Printer, label: &Label, identity: &Identity) -> Outcome {
    printer.print(&label.on(identity), || text(label, identity))?;
    Ok(explain_end(identity.stop, identity.checked_to.as_ref()))
}

fn text(label: &Label, identity: &Identity) -> Text {
    let mut text = label.text();
    add_start(&mut text, &identity.start, "`since` counts from generation 0");
    let hint =
        if identity.kind == Kind::Settles { " into objects that fly apart; `life census` counts them" } else { "" };
    text.line("kind", describe(identity.kind, identity.checked_to.as_ref()) + hint);
    text.line_if_any("since", identity.since.as_ref().map(grouped));
    text.line_if_any("period", identity.period.as_ref().map(grouped));
    let displacement = identity.displacement.as_ref().filter(|(dx, dy)| *dx != BigInt::ZERO || *dy != BigInt::ZERO);
    text.line_if_any("displacement", displacement.map(|(dx, dy)| format!("({dx}, {dy})")));
    text.line_if_any("mod", identity.modulus.as_ref().map(grouped));
    text.line_if_any("speed", identity.speed.as_ref());
    text.line_if_any("apgcode", identity.apgcode.as_ref());
    text.line_if_any("name", identity.name);
    text.line_if_any("heat", identity.heat.map(|heat| format!("{heat:.2}")));
    text.line_if_any("volatility", identity.volatility.map(|volatility| format!("{volatility:.2}")));
    if let Some(period) = &identity.population_period
        && identity.population_period != identity.period
    {
        text.line("population", format_args!("gains repeat every {} generations", grouped(period)));
    }
    text
}
