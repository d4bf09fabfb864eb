//! Cycle detection for a whole pattern, in a run so long that even HashLife's steps add up.
//!
//! HashLife takes a step for about every other bit of the distance, and each step goes through as many levels as the
//! distance has bits. So the pattern's fingerprint is sampled between steps. Two samples with the same fingerprint are
//! most likely a multiple of the period apart, and any multiple will do.

use super::interface::Engine;
use crate::collections::Map;
use crate::error::Result;
use crate::pattern::fingerprint::Fingerprint;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::time::Duration;

/// A distance of up to this many bits is not watched. HashLife takes a periodic pattern that far in a few milliseconds.
const LEAST_BITS: u64 = 256;
/// The time between the first samples.
const FIRST_GAP: Duration = Duration::from_micros(200);
/// Each gap is this many times the last, so that a pattern that never repeats is soon sampled only rarely.
const GAP_RATIO: f64 = 1.05;
/// A gap is also at least this many times as long as a sample takes.
const GAP_PER_LOOK: u32 = 16;

/// Samples an engine's fingerprint at growing intervals, to find a repeat.
pub(super) struct PeriodWatch {
    /// The last generation at which each fingerprint was seen. The key is the hash of the shape, with the size of its
    /// bounding box. The hash alone would match whenever two parts have drawn apart by a multiple of the hash's period,
    /// which steps of powers of two do reach.
    seen: Map<(u64, Option<[BigUint; 2]>), BigUint>,
    gap: Duration,
    /// When the next sample is due.
    pub next_look: Instant,
}

impl PeriodWatch {
    /// Starts watching a run of `distance` generations. Returns `None` if that is too short to gain from it.
    pub fn for_distance(distance: &BigUint) -> Option<Self> {
        (distance.bits() > LEAST_BITS).then(|| Self {
            seen: Map::default(),
            gap: FIRST_GAP,
            next_look: Instant::now() + FIRST_GAP,
        })
    }

    /// Takes a sample, if one is due. If its fingerprint was seen before, returns a likely multiple of the period. The
    /// multiple is always even, since B0 rules need that.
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
