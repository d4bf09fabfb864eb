//! Records the population in every generation of a span.
//!
//! A square's record is how its population changes in each generation. That list is a binary tree over time in which
//! equal stretches are stored once, so a stream of gliders takes a few nodes for each doubling of the span.
//!
//! ~~~text
//!          c              a = +2 -2
//!       /     \           b = a a
//!      b       0          c = b 0      which is  +2 -2 +2 -2 0 0 0 0
//! ~~~
//!
//! Recording only each square's greatest population would not work: the sum of those counts a glider once in every
//! square that it crosses.

use super::recorder::Recorder;
use crate::allowance::Allowance;
use crate::collections::{Container, Map, Set};
use crate::engine::stepper::Stepper;
use crate::error::{Error, Result, Stop};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::memory::Capped;
use crate::pattern::square::{Level, Squares};
use crate::pattern::tree::Builder;
use crate::platform::stack::deeper;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::hash::Hash;

/// The largest gain that can be listed. It leaves room in 64 bits for differences of the fourth order.
const MAX_LISTED_GAIN: u64 = 1 << 58;

/// The change of population in each of 2^k consecutive generations, as a node of the binary tree over time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Changes {
    /// The change in one generation. Zero also stands for a stretch of any length without a change.
    Small(i32),
    /// A change in one generation that does not fit an `i32`, as an index into `Populations::large`.
    Large(u32),
    /// A longer stretch, as the index of its two halves in `Populations::halves`.
    Halves(u32),
}

impl Default for Changes {
    fn default() -> Self {
        Self::NONE
    }
}

impl Changes {
    const NONE: Self = Self::Small(0);
}

/// Stores each distinct value once, and identifies it by its index.
struct Interner<T> {
    values: Vec<T>,
    numbers: Map<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: Map::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    /// Returns the index of `value`, adding it if it is new.
    fn intern(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            u32::try_from(self.values.len() - 1).expect("memory ends before the numbers do")
        })
    }
}

/// The populations of a span as *gains*: each generation's population minus that at the start of the span.
#[derive(Clone, Default)]
pub(crate) struct Gains {
    pub least: BigInt,
    pub most: BigInt,
    /// The gain in the span's last generation.
    last: BigInt,
    /// The gain in each generation, if the recorder [lists](Populations::listed) them or a stepper ran the span.
    pub list: Vec<i64>,
    /// The tree of changes, which is used when `list` is empty.
    changes: Changes,
}

/// A periodic sequence of population changes, with a current position in it.
#[derive(Clone, Copy)]
pub(crate) struct Rhythm<'a> {
    /// The change in each generation of one period.
    pub changes: &'a [i64],
    /// The index in `changes` of the next change.
    pub phase: usize,
}

impl Rhythm<'_> {
    /// Returns the rhythm as it stands `generations` later.
    pub fn after(self, generations: &BigUint) -> Self {
        let phase = ((generations + self.phase) % self.changes.len()).to_usize().expect("it is below the period");
        Self { phase, ..self }
    }

    /// Returns the endless sequence of changes from the current phase on.
    fn iter(self) -> impl Iterator<Item = i64> {
        self.changes[self.phase..].iter().chain(self.changes.iter().cycle()).copied()
    }
}

/// The recorder of populations. It owns the nodes of all trees of [`Changes`].
#[derive(Default)]
pub(crate) struct Populations {
    /// Whether summaries list the gain of every generation.
    is_listed: bool,
    /// The values of [`Changes::Large`].
    large: Interner<BigInt>,
    /// An estimate of the memory that `large` takes.
    large_bytes: usize,
    /// The children of [`Changes::Halves`].
    halves: Interner<[Changes; 2]>,
    /// A cache of the sums of two stretches, keyed with the lesser stretch first.
    sums: Map<[Changes; 2], Changes>,
}

impl Populations {
    /// Creates a recorder whose summaries list every generation. Its spans therefore have to be short.
    pub fn listed() -> Self {
        Self { is_listed: true, ..Self::default() }
    }

    /// Returns the stretch that consists of two equally long halves.
    fn joined(&mut self, halves: [Changes; 2]) -> Changes {
        if halves == [Changes::NONE; 2] { Changes::NONE } else { Changes::Halves(self.halves.intern(halves)) }
    }

    /// Returns the change in a single generation as a number.
    fn value(&self, change: Changes) -> BigInt {
        match change {
            Changes::Small(value) => value.into(),
            Changes::Large(number) => self.large.values[number as usize].clone(),
            Changes::Halves(_) => unreachable!("stretches that are added are equally long"),
        }
    }

    /// Returns the node for a change of `value` in a single generation.
    fn of_value(&mut self, value: BigInt) -> Changes {
        value.to_i32().map(Changes::Small).unwrap_or_else(|| {
            // The value is held twice: in the list and in the map.
            self.large_bytes += 2 * (value.bits() as usize / 8 + 4 * size_of::<BigInt>());
            Changes::Large(self.large.intern(value))
        })
    }

    /// Adds two equally long stretches, generation by generation.
    fn sum(&mut self, a: Changes, b: Changes, allowance: &Allowance) -> Result<Changes> {
        let (ours, theirs) = match (a, b) {
            (Changes::NONE, other) | (other, Changes::NONE) => return Ok(other),
            (Changes::Halves(ours), Changes::Halves(theirs)) => (ours, theirs),
            (Changes::Small(a), Changes::Small(b)) if a.checked_add(b).is_some() => return Ok(Changes::Small(a + b)),
            _ => return Ok(self.of_value(self.value(a) + self.value(b))),
        };
        let pair = [a.min(b), a.max(b)];
        if let Some(&sum) = self.sums.get(&pair) {
            return Ok(sum);
        }
        allowance.step()?;
        allowance.check_memory(self.bytes())?;
        let mut halves = self.halves.values[ours as usize];
        for (half, other) in halves.iter_mut().zip(self.halves.values[theirs as usize]) {
            *half = deeper(|| self.sum(*half, other, allowance))?;
        }
        let sum = self.joined(halves);
        self.sums.insert(pair, sum);
        Ok(sum)
    }

    /// Returns the least, greatest and last gain of a stretch. `known` caches them by the index of the stretch.
    fn gains(&self, changes: Changes, known: &mut Map<u32, Gains>) -> Gains {
        let Changes::Halves(number) = changes else {
            let last = self.value(changes);
            return Gains { least: last.clone(), most: last.clone(), last, list: Vec::new(), changes };
        };
        if let Some(gains) = known.get(&number) {
            return gains.clone();
        }
        let [first, second] = self.halves.values[number as usize].map(|half| deeper(|| self.gains(half, known)));
        let gains = Gains {
            least: first.least.min(second.least + &first.last),
            most: first.most.max(second.most + &first.last),
            last: first.last + second.last,
            list: Vec::new(),
            changes,
        };
        known.insert(number, gains.clone());
        gains
    }

    /// Returns how many generations of the latest span follow `rhythm` before the first that does not, or `None` if all
    /// do. `generations` is the length of the span.
    pub fn first_exception(&self, gains: &Gains, generations: &BigUint, rhythm: Rhythm<'_>) -> Option<BigUint> {
        if gains.list.is_empty() {
            return self.exception_in(gains.changes, generations, rhythm, &mut Set::default());
        }
        let changes = gains.list.iter().zip([&0].into_iter().chain(&gains.list)).map(|(now, before)| now - before);
        changes.zip(rhythm.iter()).position(|(change, expected)| change != expected).map(BigUint::from)
    }

    /// Returns the offset of the first change in a stretch that differs from `rhythm`, if any. `kept` holds the pairs
    /// of stretch and phase that are known to follow the rhythm.
    fn exception_in(
        &self,
        changes: Changes,
        generations: &BigUint,
        rhythm: Rhythm<'_>,
        kept: &mut Set<(u32, usize)>,
    ) -> Option<BigUint> {
        let Changes::Halves(number) = changes else {
            let length = generations.to_usize().unwrap_or(usize::MAX).min(rhythm.changes.len());
            let change = self.value(changes).to_i64();
            return rhythm.iter().take(length).position(|expected| Some(expected) != change).map(BigUint::from);
        };
        if !kept.insert((number, rhythm.phase)) {
            return None;
        }
        let ([first, second], half) = (self.halves.values[number as usize], generations >> 1u8);
        deeper(|| {
            let in_second = |kept: &mut _| Some(self.exception_in(second, &half, rhythm.after(&half), kept)? + &half);
            self.exception_in(first, &half, rhythm, kept).or_else(|| in_second(kept))
        })
    }

    /// Appends the gain of each generation of a stretch to `list`. The gains must have passed [`check_gain`].
    fn add_to_list(&self, changes: Changes, generations: usize, list: &mut Vec<i64>) {
        let change = match changes {
            Changes::Halves(number) => {
                let halves = self.halves.values[number as usize];
                return halves.into_iter().for_each(|half| self.add_to_list(half, generations / 2, list));
            }
            Changes::Small(change) => change.into(),
            Changes::Large(_) => self.value(changes).to_i64().expect("the gains fit"),
        };
        list.extend(std::iter::repeat_n(list.last().unwrap_or(&0) + change, generations));
    }

    /// Builds the tree for a list of changes, whose length is a power of two.
    fn of_changes(&mut self, changes: &[i32]) -> Changes {
        if let [change] = changes {
            return Changes::Small(*change);
        }
        let halves = <[_; 2]>::from(changes.split_at(changes.len() / 2)).map(|half| self.of_changes(half));
        self.joined(halves)
    }
}

/// Refuses a gain that is too large to be listed.
pub(crate) fn check_gain(gain: &BigInt) -> Result<()> {
    if *gain.magnitude() > MAX_LISTED_GAIN.into() {
        return Err(Error::TooLarge("a population that changes by more than 2^58 cannot be fitted".into()));
    }
    Ok(())
}

impl Recorder for Populations {
    type Record = Changes;
    type Accumulator = Vec<u64>;
    type Summary = Gains;

    fn record_from_frames(&mut self, store: &mut Builder, frames: &[Leaf]) -> Result<Changes> {
        let populations: Vec<i32> = frames.iter().map(|frame| frame.population(store.scale()) as i32).collect();
        Ok(self.of_changes(&populations.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()))
    }

    fn merge_quarters(
        &mut self,
        _: &mut Builder,
        [nw, ne, sw, se]: [Changes; 4],
        allowance: &Allowance,
    ) -> Result<Changes> {
        let (north, south) = (self.sum(nw, ne, allowance)?, self.sum(sw, se, allowance)?);
        self.sum(north, south, allowance)
    }

    fn merge_halves(&mut self, _: &mut Builder, halves: [Changes; 2], _: &Allowance) -> Result<Changes> {
        Ok(self.joined(halves))
    }

    fn summarise(&mut self, _: &mut Builder, changes: Changes, _: Level, exponent: u32) -> Result<Gains> {
        let mut gains = self.gains(changes, &mut Map::default());
        if self.is_listed {
            check_gain(&gains.least).and(check_gain(&gains.most))?;
            self.add_to_list(changes, 1 << exponent, &mut gains.list);
        }
        Ok(gains)
    }

    fn bytes(&self) -> u64 {
        let halves = self.halves.numbers.peak_bytes() + self.halves.values.peak_bytes();
        self.sums.peak_bytes() + halves + self.large_bytes as u64
    }

    fn clear(&mut self) {
        *self = Self { is_listed: self.is_listed, ..Self::default() };
    }

    fn accumulate(accumulator: &mut Capped<Vec<u64>>, stepper: &mut dyn Stepper) -> Result<(), Stop> {
        accumulator.push(stepper.population())
    }

    fn summarise_accumulated(
        &self,
        accumulator: Vec<u64>,
        first_population: u64,
        _: Scale,
        _: &Allowance,
    ) -> Result<Gains> {
        let list: Vec<i64> =
            accumulator.into_iter().map(|population| population as i64 - first_population as i64).collect();
        let [least, most, last] =
            [list.iter().min(), list.iter().max(), list.last()].map(|gain| gain.copied().unwrap_or_default().into());
        Ok(Gains { least, most, last, list, changes: Changes::NONE })
    }
}
