//! Stepping a block whose cells have more than two states. They are unpacked to a byte each for that.
//!
//! Under Generations all cells are stepped at once, in vectors. Under any other rule they are stepped one by one,
//! and only those that can change: at first the cells near any cell, and then those near a change.
#![allow(clippy::needless_range_loop)]

use super::bits::{Block, set_bits};
use super::scale::Scale;
use super::vector::{Job, Vector};
use crate::rule::states::{Definition, Diagram, StateRule, place};
use crate::rule::{Neighbourhood, Rule, TruthTable};
use std::sync::Arc;

/// The cells of a block at the least scale.
const MOST_CELLS: usize = 32 * 32;
/// More than a row, so that every cell has bytes all around it, and a whole vector, so that the cells are aligned.
const MARGIN: usize = 64;

/// A block's rows, one after another between two margins.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bytes([u8; MARGIN + MOST_CELLS + MARGIN]);

impl Bytes {
    const EMPTY: Self = Self([0; MARGIN + MOST_CELLS + MARGIN]);
}

pub(super) struct StateProgram {
    pub scale: Scale,
    rule: Arc<StateRule>,
    base: TruthTable,
    generations: Option<GenerationsProgram>,
}

/// A cell's *key* is the sum of the weights of its live neighbours.
struct GenerationsProgram {
    /// By place: 1 or 0 if only their number matters, and else a bit for each.
    weights: [u8; 9],
    is_totalistic: bool,
    /// By key: [`BORN`], [`SURVIVES`], both or neither.
    outcomes: [u8; 256],
    /// The state after the last, which is 0 if there are 256.
    end: u8,
}

const BORN: u8 = 1;
const SURVIVES: u8 = 2;

impl StateProgram {
    /// `None` for two states.
    pub fn new(rule: &Rule) -> Option<Self> {
        let more = rule.state_rule().filter(|_| rule.states() > 2)?;
        let [base, _] = rule.tables();
        let generations =
            rule.is_generations().then(|| GenerationsProgram::new(&base, rule.neighbourhood(), more.states));
        Some(Self { scale: Scale::of(rule), rule: more.clone(), base, generations })
    }
}

impl GenerationsProgram {
    fn new(base: &TruthTable, counted: Option<Neighbourhood>, states: u32) -> Self {
        let mut weights = [0; 9];
        for (number, place) in place::RING.into_iter().enumerate() {
            weights[place] = counted.map_or(1 << number, |neighbourhood| neighbourhood.has(place).into());
        }
        let mut outcomes = [0; 256];
        for index in 0..512 {
            let is_alive = |place: &usize| index >> (8 - place) & 1 != 0;
            let key: u8 = (0..9).filter(is_alive).map(|place| weights[place]).sum();
            let outcome = if is_alive(&place::CENTRE) { SURVIVES } else { BORN };
            outcomes[usize::from(key)] |= outcome * u8::from(base.get(index));
        }
        Self { weights, is_totalistic: counted.is_some(), outcomes, end: states as u8 }
    }
}

pub(super) struct StepStates<'a> {
    pub program: &'a StateProgram,
    pub block: &'a Block,
    pub generations: u32,
    /// The cells that it lacks are held empty.
    pub clip: Option<&'a Block>,
}

impl Job for StepStates<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Block {
        match self.program.scale.0 {
            1 => Cells::<32>::run(self),
            2 => Cells::<16>::run(self),
            _ => Cells::<8>::run(self),
        }
    }
}

/// A block that is `SIDE` cells wide.
struct Cells<const SIDE: usize>(Bytes);

impl<const SIDE: usize> Cells<SIDE> {
    const SCALE: Scale = Scale((64 / SIDE).ilog2());
    /// How many cells have their first bit in each byte of a row of bits.
    const PER_BYTE: usize = SIDE / 8;
    /// Of the first of those in each byte.
    const OWN_BITS: u64 = u64::MAX / 255 * ((1 << Self::SCALE.side()) - 1);

    #[inline(always)]
    fn run(StepStates { program, block, generations, clip }: StepStates<'_>) -> Block {
        let mut cells = Self::unpacked(block);
        match (&program.generations, &program.rule.definition) {
            (Some(rule), _) => {
                let clip = clip.map(Self::unpacked);
                (0..generations).for_each(
                    #[inline(always)]
                    |_| cells.step_all(rule, clip.as_ref()),
                );
            }
            (_, Definition::Diagram(diagram)) if diagram.inputs.len() == 5 => {
                cells.step_changes(block, generations, clip, Self::reader::<5>(diagram));
            }
            (_, Definition::Diagram(diagram)) if diagram.inputs.len() == 9 => {
                cells.step_changes(block, generations, clip, Self::reader::<9>(diagram));
            }
            _ => cells.step_changes(block, generations, clip, |bytes, at| {
                program.rule.next_state(&program.base, &std::array::from_fn(|place| bytes.0[at + Self::offset(place)]))
            }),
        }
        cells.packed()
    }

    /// From a cell's number to the byte of a place around it.
    #[inline(always)]
    const fn offset(place: usize) -> usize {
        MARGIN - SIDE - 1 + place / 3 * SIDE + place % 3
    }

    #[inline(always)]
    fn unpacked(block: &Block) -> Self {
        let (mut bytes, scale) = (Bytes::EMPTY, Self::SCALE);
        for y in 0..SIDE {
            for first in 0..Self::PER_BYTE {
                let mut states = 0;
                for number in 0..scale.rows_used() {
                    let bit_row = (y << scale.0) + number;
                    let parts = block[bit_row % 8][bit_row / 8] >> (first << scale.0) & Self::OWN_BITS;
                    states |= parts << (number << scale.0);
                }
                for (byte, state) in states.to_le_bytes().into_iter().enumerate() {
                    bytes.0[MARGIN + y * SIDE + byte * Self::PER_BYTE + first] = state;
                }
            }
        }
        Self(bytes)
    }

    #[inline(always)]
    fn packed(&self) -> Block {
        let (mut block, scale) = (Block::default(), Self::SCALE);
        for y in 0..SIDE {
            for first in 0..Self::PER_BYTE {
                let mut states = [0; 8];
                for byte in 0..8 {
                    states[byte] = self.0.0[MARGIN + y * SIDE + byte * Self::PER_BYTE + first];
                }
                for number in 0..scale.rows_used() {
                    let bit_row = (y << scale.0) + number;
                    let parts = u64::from_le_bytes(states) >> (number << scale.0) & Self::OWN_BITS;
                    block[bit_row % 8][bit_row / 8] |= parts << (first << scale.0);
                }
            }
        }
        block
    }

    /// One generation. The rows run into each other, which spoils only the rim.
    #[inline(always)]
    fn step_all(&mut self, rule: &GenerationsProgram, clip: Option<&Self>) {
        let all_if = |condition: bool| if condition { u8::MAX } else { 0 };
        let mut keys = [0u8; MOST_CELLS];
        for at in 0..SIDE * SIDE {
            for place in place::RING {
                keys[at] = keys[at].wrapping_add(all_if(self.0.0[at + Self::offset(place)] == 1) & rule.weights[place]);
            }
        }
        let mut outcomes = [0; MOST_CELLS];
        if rule.is_totalistic {
            for at in 0..SIDE * SIDE {
                for count in 0..=8 {
                    outcomes[at] |= all_if(keys[at] == count) & rule.outcomes[usize::from(count)];
                }
            }
        } else {
            for at in 0..SIDE * SIDE {
                outcomes[at] = rule.outcomes[usize::from(keys[at])];
            }
        }
        for at in 0..SIDE * SIDE {
            let state = &mut self.0.0[MARGIN + at];
            let older = state.wrapping_add(1) & all_if(*state != 0) & all_if(state.wrapping_add(1) != rule.end);
            let wanted = BORN & all_if(*state == 0) | SURVIVES & all_if(*state == 1);
            *state = if outcomes[at] & wanted != 0 { 1 } else { older };
        }
        if let Some(clip) = clip {
            for at in MARGIN..MARGIN + SIDE * SIDE {
                self.0.0[at] &= clip.0.0[at];
            }
        }
    }

    /// A cell's next state by its number.
    #[inline(always)]
    fn reader<const INPUTS: usize>(diagram: &Diagram) -> impl Fn(&Bytes, usize) -> u8 {
        let offsets: [usize; INPUTS] = std::array::from_fn(|input| Self::offset(diagram.inputs[input].min(place::SE)));
        let (entries, root) = (&*diagram.entries, diagram.root);
        let mask = entries.len().checked_sub(1).expect("a diagram has a root");
        #[inline(always)]
        move |bytes, at| {
            let mut node = root;
            for offset in offsets {
                node = entries[(node as usize + usize::from(bytes.0[at + offset])) & mask];
            }
            node as u8
        }
    }

    /// A row of cells is a word here, with the first bit of each cell as in the block.
    #[inline(always)]
    fn step_changes(
        &mut self,
        block: &Block,
        generations: u32,
        clip: Option<&Block>,
        next: impl Fn(&Bytes, usize) -> u8,
    ) {
        let scale = Self::SCALE;
        let occupied = |block: &Block, y: usize| scale.occupied(|y| block[y % 8][y / 8], y);
        let (mut changed, mut allowed) = ([0; SIDE], [u64::MAX; SIDE]);
        for y in 0..SIDE {
            changed[y] = occupied(block, y);
        }
        if let Some(clip) = clip {
            allowed = std::array::from_fn(|y| occupied(clip, y));
        }
        // Each is a cell's number, and its next state in the lowest byte.
        let mut changes = [0u32; MOST_CELLS];
        for rim in 1..=(generations as usize).min(SIDE / 2) {
            let unspoilt = u64::MAX << (rim << scale.0) & u64::MAX >> (rim << scale.0);
            let mut count = 0;
            for y in rim..SIDE - rim {
                let in_column = changed[y - 1] | changed[y] | changed[y + 1];
                let near = in_column | in_column << scale.side() | in_column >> scale.side();
                for bit in set_bits(near & unspoilt & allowed[y]) {
                    let at = (y * SIDE + (bit as usize >> scale.0)) % (SIDE * SIDE);
                    let state = next(&self.0, at);
                    // Written, and kept only if the count moves on: a branch would often be guessed wrong.
                    changes[count % MOST_CELLS] = (at as u32) << 8 | u32::from(state);
                    count += usize::from(state != self.0.0[MARGIN + at]);
                }
            }
            if count == 0 {
                break;
            }
            changed = [0; SIDE];
            for &change in &changes[..count] {
                let at = (change >> 8) as usize % (SIDE * SIDE);
                self.0.0[MARGIN + at] = change as u8;
                changed[at / SIDE] |= 1 << ((at % SIDE) << scale.0);
            }
        }
    }
}
