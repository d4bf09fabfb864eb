//! The `apgcode` function, which names a whole pattern without the other figures of `identify`.

use super::identity::{Identity, has_apgcode, identify};
use crate::analysis::census::short_cycle::short_period;
use crate::analysis::census::small::{Settled, apgcode_if_periodic, settle_small};
use crate::analysis::objects::apgcode::{ApgcodeBuilder, EMPTY_APGCODE};
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::Area;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Returns the apgcode that [`identify`] reports: the code of the one object that the whole pattern is or becomes, or
/// `None` if there is none. A small pattern takes microseconds. An early stop is an error, and so is a periodic pattern
/// that is too large for a code. Some patterns can never be classified, so set a timeout.
///
/// ```
/// let code = |cells: &str| life::analysis::apgcode(&cells.parse()?, &Default::default(), &Default::default());
/// assert_eq!(code("bo$2bo$3o!")?.as_deref(), Some("xq4_153"));
/// assert_eq!(code("b2o$2o$bo!")?, None);
/// # Ok::<(), life::Error>(())
/// ```
pub fn apgcode(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<String>> {
    let pattern = &pattern.without_marks()?;
    if !has_apgcode(pattern) {
        return Ok(None);
    } else if let Some(code) = apgcode_if_periodic(pattern, settings, limits)? {
        return Ok(Some(code));
    }
    match settle_small(pattern, settings, &limits.without_progress())? {
        Some(settled) if settled.ash.flies_apart() => return Ok(None),
        Some(settled) => {
            if let Some(code) = apgcode_of_ash(&settled, pattern.rule(), limits)? {
                return Ok(Some(code));
            }
        }
        None => {}
    }
    let identity = identify(pattern, settings, limits)?;
    match identity {
        Identity { stop: Some(stop), .. } => Err(stop.into()),
        // `None` would say that the pattern is not one object.
        Identity { proved: true, period: Some(_), apgcode: None, .. } => {
            limits.check()?;
            Err(Error::TooLarge("the pattern is periodic, but too large or too slow to list for its apgcode".into()))
        }
        _ => Ok(identity.apgcode),
    }
}

/// Returns the apgcode of all of an ash as one object, or `None` unless it has a short period.
fn apgcode_of_ash(settled: &Settled, rule: &Rule, limits: &Limits) -> Result<Option<String>> {
    let Settled { ash, lifespan } = settled;
    match &ash.clusters[..] {
        [] => return Ok(Some(EMPTY_APGCODE.into())),
        [only] if only.cluster.parts.is_empty() => return Ok(Some(only.cluster.objects[0].to_string())),
        _ => {}
    }
    let Some((period, displacement)) = short_period(settled, rule) else {
        return Ok(None);
    };
    let orientations = rule.symmetries();
    let mut code = ApgcodeBuilder::new(rule, &orientations);
    for generation in *lifespan..lifespan + period {
        limits.check()?;
        let bounds = Area::around(ash.cells_at(generation).map(|(cell, _)| cell));
        code.add_phase(bounds, || ash.phase_at(generation, rule));
    }
    Ok(Some(code.finish(ash.listed_cells_at(*lifespan) as u64, period, displacement != [0, 0])))
}
