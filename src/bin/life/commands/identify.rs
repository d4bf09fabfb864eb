use crate::exit::{Exit, Failure, Outcome, explain};
use crate::options::{Engine, PATTERN_HELP, PatternOptions, Timeout};
use crate::printer::Style;
use crate::progress::{self, Bar};
use crate::report::{Report, abridged, grouped};
use crate::source::{Loaded, Sources};
use life::BigUint;
use life::analysis::{Identity, Kind, identify};
use std::path::PathBuf;

/// Say what patterns are: kind, period, speed, heat and apgcode
#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.default_value("10s")), after_help = "\
Examples:
  life identify lwss gosper
  life identify '56o$56o!' --rule B36/S125 --timeout 1m --json")]
pub struct Identify {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

impl Identify {
    pub fn execute(self) -> Outcome {
        let mut printer = self.style.printer("pattern rule kind since period dx dy mod speed apgcode name heat volatility population_period proved checked_to seed error");
        Sources::new(&self.patterns, &self.pattern, &self.engine.resources.memory)?.for_each(
            &mut printer,
            |loaded, printer| {
                let pattern = self.pattern.windowed(loaded.document.pattern().clone())?;
                let limits = Bar::new("generation").watching(self.timeout.start(), [0.0, 1.0]);
                let identity = identify(&pattern, &self.engine.settings()?, &limits)
                    .map_err(|error| Failure::from(error).about(&loaded.label))?;
                progress::clear();
                printer.print(&report(&loaded, &identity))?;
                Ok(exit_after(identity.stop, identity.checked_to.as_ref()))
            },
        )
    }
}

pub(super) fn exit_after(stop: Option<life::Stop>, checked_to: Option<&BigUint>) -> Exit {
    stop.zip(checked_to)
        .into_iter()
        .for_each(|(stop, generation)| explain(stop, format_args!("at generation {}", abridged(generation))));
    Exit::after(stop)
}

/// The kind in words, with what it rests on.
pub(super) fn describe(kind: Kind, checked_to: Option<&BigUint>) -> String {
    let words = kind.to_string().replace('_', " ");
    match (kind, checked_to.map(grouped)) {
        (Kind::Unknown, Some(generation)) => format!("unknown; nothing showed up to generation {generation}"),
        (_, Some(generation)) => format!("{words}, on evidence up to generation {generation}; not proved"),
        (_, None) => words,
    }
}

fn report(loaded: &Loaded, identity: &Identity) -> Report {
    let mut report = Report::on(loaded);
    let hint =
        if identity.kind == Kind::Settles { " into objects that fly apart; `life census` counts them" } else { "" };
    report
        .key("kind", identity.kind.to_string())
        .line("kind", describe(identity.kind, identity.checked_to.as_ref()) + hint);
    report.number("since", "since", identity.since.as_ref()).number("period", "period", identity.period.as_ref());
    let (dx, dy) = identity.displacement.as_ref().map(|(dx, dy)| (dx.to_string(), dy.to_string())).unzip();
    if let Some((dx, dy)) = dx.as_ref().zip(dy.as_ref()).filter(|(dx, dy)| *dx != "0" || *dy != "0") {
        report.line("displacement", format_args!("({dx}, {dy})"));
    }
    report.key("dx", dx).key("dy", dy).number("mod", "mod", identity.modulus.as_ref()).text(
        "speed",
        "speed",
        identity.speed.as_ref(),
    );
    report.text("apgcode", "apgcode", identity.apgcode.as_ref()).text("name", "name", identity.name);
    for (key, value) in [("heat", identity.heat), ("volatility", identity.volatility)] {
        report.text(key, key, value.map(|value| format!("{value:.2}"))).key(key, value);
    }
    report.key("population_period", identity.population_period.as_ref().map(ToString::to_string));
    if let Some(period) = identity.population_period.as_ref().filter(|&period| identity.period.as_ref() != Some(period))
    {
        report.line("population", format_args!("gains repeat every {} generations", grouped(period)));
    }
    report.key("proved", identity.proved).key("checked_to", identity.checked_to.as_ref().map(ToString::to_string));
    report
}
