//! Noticing that a whole pattern repeats, in a run so long that even HashLife's steps add up.
//!
//! HashLife takes a step for every other bit of the distance, each through as many levels. So the pattern is looked at
//! between steps. Two looks with one fingerprint are most likely a multiple of the period apart, and the least period
//! is not needed.

use super::interface::Engine;
use crate::collections::Map;
use crate::error::Result;
use crate::pattern::fingerprint::Fingerprint;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::time::Duration;

/// HashLife takes a periodic pattern through a distance of so many bits in a few milliseconds.
const LEAST_BITS: u64 = 256;
/// The time between the first looks.
const FIRST_GAP: Duration = Duration::from_micros(200);
/// Each gap is this much longer than the last, so that a pattern that never repeats is soon left in peace.
const GAP_RATIO: f64 = 1.05;
/// A gap is also this many times as long as a look takes.
const GAP_PER_LOOK: u32 = 16;

pub(super) struct PeriodWatch {
    /// The generation of each shape that was seen, with its size. Shapes alone match whenever two parts have drawn apart
    /// by a multiple of their hash's period, and powers of two come to that.
    seen: Map<(u64, Option<[BigUint; 2]>), BigUint>,
    gap: Duration,
    pub next_look: Instant,
}

impl PeriodWatch {
    /// `None` if the distance is too short to gain from it.
    pub fn for_distance(distance: &BigUint) -> Option<Self> {
        (distance.bits() > LEAST_BITS).then(|| Self {
            seen: Map::default(),
            gap: FIRST_GAP,
            next_look: Instant::now() + FIRST_GAP,
        })
    }

    /// Returns a likely multiple of the period, which is even, since B0 rules need that.
    pub fn look(&mut self, engine: &mut dyn Engine) -> Result<Option<BigUint>> {
        let began = Instant::now();
        if began < self.next_look {
            return Ok(None);
        }
        let Fingerprint { shape, bounding_box } = engine.fingerprint()?;
        let size = bounding_box.map(|bounds| [bounds.width(), bounds.height()]);
        let earlier = self.seen.insert((shape, size), engine.generation().clone());
        self.gap = self.gap.mul_f64(GAP_RATIO);
        self.next_look = Instant::now() + self.gap.max(GAP_PER_LOOK * began.elapsed());
        let now = engine.generation();
        Ok(earlier.filter(|earlier| earlier < now).map(|earlier| (now - earlier) * 2u8))
    }
}
