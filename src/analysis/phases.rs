//! What takes a look at every phase of a cycle: heat, volatility and the apgcode.

use super::apgcode::Canon;
use super::cycle::Cycle;
use crate::collections::Map;
use crate::engine::Settings;
use crate::engine::tiles::Field;
use crate::error::{Result, Stop};
use crate::geometry::Point;
use crate::kernel::bits::Tile;
use crate::limits::Limits;
use num_traits::Zero;
use std::time::{Duration, Instant};

pub(super) struct Survey {
    pub heat: f64,
    pub volatility: f64,
    pub apgcode: String,
}

/// One tile through the period.
struct History {
    latest: Tile,
    latest_time: u64,
    ever: Tile,
    /// Valid if the tile is seen in every generation.
    always: Tile,
    times_seen: u64,
}

/// Gives up early with a timeout if it would not finish within the limits.
pub(super) fn survey(cycle: &Cycle, settings: &Settings, limits: &Limits) -> Result<Survey> {
    let Cycle { first, period, displacement } = cycle;
    // Tiles have 64-bit coordinates, and the place makes no difference off a grid.
    let corner = first.bounding_box().filter(|_| first.grid().is_none()).map(|bounds| bounds.min).unwrap_or_default();
    let mut field = Field::new(first.rule(), first.grid(), settings.simd, settings.memory() / 4)?;
    field.load(&first.shifted(-&corner[0], -&corner[1])?)?;
    let (mut histories, mut canon, mut births) = (Map::<Point, History>::default(), Canon::new(first.rule()), 0u128);
    let began = Instant::now();
    for time in 0..=*period {
        for (place, tile) in field.occupied() {
            let unseen = || History { latest: Tile::EMPTY, latest_time: 0, ever: tile, always: tile, times_seen: 0 };
            let history = histories.entry(place).or_insert_with(unseen);
            let before = if history.latest_time + 1 == time { &history.latest } else { &Tile::EMPTY };
            births += u128::from(tile.merged(before, |now, before| now & !before).population()) * u128::from(time > 0);
            let (ever, always) = (history.ever.merged(&tile, |a, b| a | b), history.always.merged(&tile, |a, b| a & b));
            *history = History { latest: tile, latest_time: time, ever, always, times_seen: history.times_seen + 1 };
        }
        field.bounds().into_iter().for_each(|bounds| canon.consider(bounds, || field.cells()));
        // The second visit takes no time, and brings the tiles back to where they were.
        field.visit(1).and_then(|()| field.visit(0))?;
        limits.check()?;
        let (taken, to_come) = (began.elapsed(), (period - time) as f64 / (time + 1) as f64);
        if taken > Duration::from_millis(200) && taken.as_secs_f64() * to_come > limits.time_left().as_secs_f64() {
            return Err(Stop::Timeout.into());
        }
    }
    let ever: u64 = histories.values().map(|history| history.ever.population()).sum();
    let always: u64 = histories
        .values()
        .filter(|history| history.times_seen > *period)
        .map(|history| history.always.population())
        .sum();
    Ok(Survey {
        // Over a period as many cells die as are born.
        heat: 2.0 * births as f64 / *period as f64,
        volatility: (ever - always) as f64 / ever as f64,
        apgcode: canon.code(field.population(), *period, !displacement.iter().all(Zero::is_zero)),
    })
}
