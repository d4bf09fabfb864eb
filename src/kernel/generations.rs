//! Steps Generations rules, bit-sliced: the two-state rule decides which cells live, and a counter ages the others.
//!
//! A *plane* holds one bit of every cell's state. Cells keep their positions in the block, so a plane is made just by
//! shifting some of the block's rows. At scale 1:
//!
//! ~~~text
//! block    a0 a1 b0 b1        plane 0    a0 .. b0 ..      The dots are bits that mean nothing. Neighbours are
//!          a2 a3 b2 b3        plane 1    a1 .. b1 ..      a whole cell apart, so those bits never mix with
//!                             plane 2    a2 .. b2 ..      the cells, and are cleared at the end.
//! ~~~
#![allow(clippy::needless_range_loop)]

use super::bits::Block;
use super::circuit::{BAND_ROWS, RuleCircuit};
use super::logic::{Logic, RowSum, Total, common_first};
#[cfg(target_arch = "x86_64")]
use super::machine_code::MachineCode;
use super::program::Interpreted;
use super::scale::Scale;
use super::simd::Machine;
use super::step::{BitSliced, Registers, Span};
use super::vector::Vector;
use crate::rule::Rule;

/// The kernel for a Generations rule.
pub(super) struct Generations {
    /// The two-state rule that decides births and survivals.
    base: Interpreted,
    /// The compiled form of `base`, if that is a circuit and the machine can run one.
    #[cfg(target_arch = "x86_64")]
    code: Option<MachineCode>,
    /// The highest state, after which a dying cell becomes empty.
    last_state: u8,
}

/// One bit plane of a block: for each group of lanes, a vector for each row of cells in a band.
type Plane<V, const GROUPS: usize, const ROWS: usize> = [[V; ROWS]; GROUPS];

impl Generations {
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only x86-64 gets machine code"))]
    pub fn new(rule: &Rule, machine: Machine) -> Self {
        let base = Interpreted::new(&rule.tables()[0]);
        Self {
            #[cfg(target_arch = "x86_64")]
            code: match (&base, Scale::of(rule).side()) {
                (Interpreted::Circuit(circuit), side) => {
                    MachineCode::for_arrays(&circuit.band(BAND_ROWS / side), side as u32, machine)
                }
                _ => None,
            },
            base,
            last_state: (rule.states() - 1) as u8,
        }
    }

    /// Steps a band of the plane of live cells by the base's `circuit`, compiled if it can be.
    #[inline(always)]
    fn step_band<V: Vector, const ROWS: usize>(
        &self,
        circuit: &RuleCircuit,
        rows: &[V],
        values: &mut Vec<[V; ROWS]>,
    ) -> [V; ROWS] {
        #[cfg(target_arch = "x86_64")]
        if let Some(code) = &self.code {
            return code.step_band(rows);
        }
        circuit.step_band(rows, (BAND_ROWS / ROWS) as u32, values)
    }
}

impl BitSliced for Generations {
    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize>(
        &self,
        block: Registers<V, GROUPS>,
        Span { generations, .. }: Span,
        clip: Option<&Block>,
    ) -> Registers<V, GROUPS> {
        match self.last_state {
            ..4 => Planes::<V, GROUPS, 4, 2>::run(self, block, generations, clip),
            4..16 => Planes::<V, GROUPS, 4, 4>::run(self, block, generations, clip),
            _ => Planes::<V, GROUPS, 2, 8>::run(self, block, generations, clip),
        }
    }
}

/// A block as `BITS` bit planes, the lowest bit of the states first. A band of the block has `ROWS` rows of cells.
struct Planes<V, const GROUPS: usize, const ROWS: usize, const BITS: usize>([Plane<V, GROUPS, ROWS>; BITS]);

impl<V: Vector, const GROUPS: usize, const ROWS: usize, const BITS: usize> Planes<V, GROUPS, ROWS, BITS> {
    /// The side of a cell, in bits.
    const SIDE: usize = 8 / ROWS;

    #[inline(always)]
    fn run(
        rule: &Generations,
        block: Registers<V, GROUPS>,
        generations: u32,
        clip: Option<&Block>,
    ) -> Registers<V, GROUPS> {
        let mut planes = Self::of(&block);
        let mut values = Vec::new();
        for _ in 0..generations {
            let lives = match &rule.base {
                Interpreted::Totalistic(outcomes) => Self::lives_by_count(&planes.alive(), outcomes),
                Interpreted::Circuit(circuit) => Self::lives_by_circuit(&planes.alive(), rule, circuit, &mut values),
            };
            planes.age(&lives, rule.last_state);
            if let Some(clip) = clip {
                let Self(allowed) = Self::of(&Registers::load(clip));
                planes.0 = planes.0.and(allowed);
            }
        }
        planes.to_block()
    }

    /// Splits a block into its planes.
    #[inline(always)]
    fn of(Registers(block): &Registers<V, GROUPS>) -> Self {
        let mut planes = [[[V::splat(0); ROWS]; GROUPS]; BITS];
        for bit in 0..BITS {
            for group in 0..GROUPS {
                for row in 0..ROWS {
                    let bits = block[group][row * Self::SIDE + bit / Self::SIDE];
                    planes[bit][group][row] = bits.shift_right((bit % Self::SIDE) as u32);
                }
            }
        }
        Self(planes)
    }

    #[inline(always)]
    fn to_block(&self) -> Registers<V, GROUPS> {
        let cells = V::splat(Scale(Self::SIDE.ilog2()).first_bits());
        let mut block = [[V::splat(0); 8]; GROUPS];
        for bit in 0..BITS {
            for group in 0..GROUPS {
                for row in 0..ROWS {
                    let bits = &mut block[group][row * Self::SIDE + bit / Self::SIDE];
                    *bits = bits.or(self.0[bit][group][row].and(cells).shift_left((bit % Self::SIDE) as u32));
                }
            }
        }
        Registers(block)
    }

    /// Returns a plane of the cells that are in state 1.
    #[inline(always)]
    fn alive(&self) -> Plane<V, GROUPS, ROWS> {
        let mut alive = self.0[0];
        for bit in 1..BITS {
            alive = alive.and_not(self.0[bit]);
        }
        alive
    }

    /// Returns one row of a group's bands. `row` 0 is the row above the band.
    #[inline(always)]
    fn row(plane: &Plane<V, GROUPS, ROWS>, group: usize, row: usize) -> V {
        match row {
            0 => plane[group][ROWS - 1].lanes_before(plane[(group + GROUPS - 1) % GROUPS][ROWS - 1]),
            _ if row > ROWS => plane[group][0].lanes_after(plane[(group + 1) % GROUPS][0]),
            _ => plane[group][row - 1],
        }
    }

    #[inline(always)]
    fn row_sum(plane: &Plane<V, GROUPS, ROWS>, group: usize, row: usize) -> RowSum<V> {
        let cells = Self::row(plane, group, row);
        RowSum::of(cells.shift_left(Self::SIDE as u32), cells, cells.shift_right(Self::SIDE as u32))
    }

    /// Applies a totalistic two-state rule to the plane of live cells.
    #[inline(always)]
    fn lives_by_count(alive: &Plane<V, GROUPS, ROWS>, outcomes: &[[u64; 2]; 10]) -> Plane<V, GROUPS, ROWS> {
        let outcomes = V::splat_each(outcomes);
        let mut lives = *alive;
        for group in 0..GROUPS {
            let (mut above, mut middle) = (Self::row_sum(alive, group, 0), Self::row_sum(alive, group, 1));
            for row in 0..ROWS {
                let below = Self::row_sum(alive, group, row + 2);
                lives[group][row] =
                    Total::of(common_first(row, above, middle, below)).choose(alive[group][row], &outcomes);
                (above, middle) = (middle, below);
            }
        }
        lives
    }

    /// Applies any two-state rule to the plane of live cells, by running its circuit. `values` is scratch space.
    #[inline(always)]
    fn lives_by_circuit(
        alive: &Plane<V, GROUPS, ROWS>,
        rule: &Generations,
        circuit: &RuleCircuit,
        values: &mut Vec<[V; ROWS]>,
    ) -> Plane<V, GROUPS, ROWS> {
        let mut lives = *alive;
        for group in 0..GROUPS {
            let mut rows = [V::splat(0); BAND_ROWS];
            for row in 0..ROWS + 2 {
                rows[row] = Self::row(alive, group, row);
            }
            lives[group] = rule.step_band(circuit, &rows[..ROWS + 2], values);
        }
        lives
    }

    /// Advances every cell's state by a generation. `lives` is the two-state rule's result for each cell, and is
    /// ignored for cells that are dying.
    #[inline(always)]
    fn age(&mut self, lives: &Plane<V, GROUPS, ROWS>, last_state: u8) {
        let mut last = [V::splat(0); BITS];
        for bit in 0..BITS {
            last[bit] = V::splat(if last_state >> bit & 1 != 0 { u64::MAX } else { 0 });
        }
        for group in 0..GROUPS {
            for row in 0..ROWS {
                let (mut dying, mut not_last) = (V::splat(0), self.0[0][group][row].xor(last[0]));
                for bit in 1..BITS {
                    dying = dying.or(self.0[bit][group][row]);
                    not_last = not_last.or(self.0[bit][group][row].xor(last[bit]));
                }
                // Increment the state of each cell that is born, starts to die or is dying already. The last wraps to
                // 0.
                let mut carry = self.0[0][group][row].xor(lives[group][row]).or(dying);
                for bit in 0..BITS {
                    let old = self.0[bit][group][row];
                    self.0[bit][group][row] = old.xor(carry).and(not_last);
                    carry = carry.and(old);
                }
            }
        }
    }
}
