//! The population in every generation of a span.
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
//! The greatest population of each square would not do: their sum counts a glider in every square that it crosses.

use super::topic::Topic;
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

/// A listed gain leaves room in 64 bits for differences of the fourth order.
const MAX_LISTED_GAIN: u64 = 1 << 58;

/// The changes in a stretch of 2^k generations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Changes {
    /// That of one generation. Zero stands for a stretch of any length without a change.
    Small(i32),
    /// The same, by its number among those that are too large for that.
    Large(u32),
    /// By the number of its two halves.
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

/// Values by number, each stored once.
struct Numbered<T> {
    values: Vec<T>,
    numbers: Map<T, u32>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: Map::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn number_of(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            u32::try_from(self.values.len() - 1).expect("memory ends before the numbers do")
        })
    }
}

/// How far the population is above that at the start of a span.
#[derive(Clone, Default)]
pub(crate) struct Gains {
    pub least: BigInt,
    pub most: BigInt,
    last: BigInt,
    /// For each generation, if the topic [lists](Populations::listed) them.
    pub list: Vec<i64>,
    /// Where there is no list.
    changes: Changes,
}

/// Changes of the population that repeat, as seen from some generation.
#[derive(Clone, Copy)]
pub(crate) struct Rhythm<'a> {
    pub changes: &'a [i64],
    /// The number of the next one.
    pub phase: usize,
}

impl Rhythm<'_> {
    pub fn after(self, generations: &BigUint) -> Self {
        let phase = ((generations + self.phase) % self.changes.len()).to_usize().expect("it is below the period");
        Self { phase, ..self }
    }

    fn iter(self) -> impl Iterator<Item = i64> {
        self.changes[self.phase..].iter().chain(self.changes.iter().cycle()).copied()
    }
}

#[derive(Default)]
pub(crate) struct Populations {
    is_listed: bool,
    large: Numbered<BigInt>,
    large_bytes: usize,
    halves: Numbered<[Changes; 2]>,
    /// By two stretches, the lesser first.
    sums: Map<[Changes; 2], Changes>,
}

impl Populations {
    /// Its accounts list every generation, so spans have to be short.
    pub fn listed() -> Self {
        Self { is_listed: true, ..Self::default() }
    }

    fn joined(&mut self, halves: [Changes; 2]) -> Changes {
        if halves == [Changes::NONE; 2] { Changes::NONE } else { Changes::Halves(self.halves.number_of(halves)) }
    }

    /// Of one generation.
    fn value(&self, change: Changes) -> BigInt {
        match change {
            Changes::Small(value) => value.into(),
            Changes::Large(number) => self.large.values[number as usize].clone(),
            Changes::Halves(_) => unreachable!("stretches that are added are equally long"),
        }
    }

    fn of_value(&mut self, value: BigInt) -> Changes {
        value.to_i32().map(Changes::Small).unwrap_or_else(|| {
            // It is held in the list and in the map.
            self.large_bytes += 2 * (value.bits() as usize / 8 + 4 * size_of::<BigInt>());
            Changes::Large(self.large.number_of(value))
        })
    }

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

    /// For how many of its `generations` the last span has kept to a rhythm, if not for all.
    pub fn first_exception(&self, gains: &Gains, generations: &BigUint, rhythm: Rhythm<'_>) -> Option<BigUint> {
        if gains.list.is_empty() {
            return self.exception_in(gains.changes, generations, rhythm, &mut Set::default());
        }
        let changes = gains.list.iter().zip([&0].into_iter().chain(&gains.list)).map(|(now, before)| now - before);
        changes.zip(rhythm.iter()).position(|(change, expected)| change != expected).map(BigUint::from)
    }

    /// `kept` has the stretches that are known to keep to it from a phase.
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

    /// For gains that have been seen to fit.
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

impl Topic for Populations {
    type Record = Changes;
    type Notes = Vec<u64>;
    type Account = Gains;

    fn of_frames(&mut self, store: &mut Builder, frames: &[Leaf]) -> Result<Changes> {
        let populations: Vec<i32> = frames.iter().map(|frame| frame.population(store.scale()) as i32).collect();
        Ok(self.of_changes(&populations.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()))
    }

    fn beside(&mut self, _: &mut Builder, [nw, ne, sw, se]: [Changes; 4], allowance: &Allowance) -> Result<Changes> {
        let (north, south) = (self.sum(nw, ne, allowance)?, self.sum(sw, se, allowance)?);
        self.sum(north, south, allowance)
    }

    fn then(&mut self, _: &mut Builder, halves: [Changes; 2], _: &Allowance) -> Result<Changes> {
        Ok(self.joined(halves))
    }

    fn account(&mut self, _: &mut Builder, changes: Changes, _: Level, exponent: u32) -> Result<Gains> {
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

    fn forget(&mut self) {
        *self = Self { is_listed: self.is_listed, ..Self::default() };
    }

    fn note(notes: &mut Capped<Vec<u64>>, stepper: &mut dyn Stepper) -> Result<(), Stop> {
        notes.push(stepper.population())
    }

    fn account_of_notes(&self, notes: Vec<u64>, first_population: u64, _: Scale, _: &Allowance) -> Result<Gains> {
        let list: Vec<i64> = notes.into_iter().map(|population| population as i64 - first_population as i64).collect();
        let [least, most, last] =
            [list.iter().min(), list.iter().max(), list.last()].map(|gain| gain.copied().unwrap_or_default().into());
        Ok(Gains { least, most, last, list, changes: Changes::NONE })
    }
}
