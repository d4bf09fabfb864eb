//! [`RangedRule`], the definition of a ranged rule apart from its notation.
//!
//! A cell's *total* is the sum, over its mask, of each weight times the *value* of the state there. The mask may
//! include the cell itself.

use super::counts::Counts;
use super::mask::Mask;
use crate::geometry::Point;

#[derive(PartialEq, Eq)]
pub(crate) struct RangedRule {
    /// The neighbourhood, usually as one mask for all cells. On triangles there are two if they differ: one for cells
    /// whose x+y is even, and one for those where it is odd.
    pub masks: Vec<Mask>,
    /// The value of each state. State 0 has the value 0.
    pub values: Vec<i8>,
    /// The least and the greatest total that a cell can have.
    pub totals: [i64; 2],
    /// The totals at which a cell in state 0 is born, and those at which a cell in state 1 survives.
    lives: [Counts; 2],
}

impl RangedRule {
    pub fn new(mask: Mask, is_triangular: bool, values: Vec<i8>, lives: [Counts; 2]) -> Self {
        let totals = total_bounds(mask.sums(), &values);
        let for_odd_cells = is_triangular.then(|| mask.upside_down()).filter(|flipped| *flipped != mask);
        let masks = std::iter::once(mask).chain(for_odd_cells).collect();
        Self { masks, values, totals, lives: lives.map(|counts| counts.within(totals)) }
    }

    pub fn reach(&self) -> i64 {
        self.masks[0].reach
    }

    pub fn states(&self) -> u32 {
        self.values.len() as u32
    }

    pub fn is_triangular(&self) -> bool {
        self.masks.len() > 1
    }

    /// Returns whether only live cells count: state 1 has the value 1, and all others have 0.
    pub fn counts_live_cells(&self) -> bool {
        self.values[1] == 1 && self.values[2..].iter().all(|&value| value == 0)
    }

    /// Returns whether the rule can be expressed as a truth table of the live cells in the 3x3 square.
    pub fn fits_a_table(&self) -> bool {
        self.reach() == 1 && !self.is_triangular() && self.values[2..].iter().all(|&value| value == 0)
    }

    /// Returns the amount that a neighbour in `state`, at `offset` from the cell `[x, y]`, adds to that cell's total.
    #[inline]
    pub fn count(&self, [x, y]: Point, offset: Point, state: u8) -> i64 {
        let mask = &self.masks[usize::from(self.is_triangular() && (x ^ y) & 1 == 1)];
        mask.weight(offset) * i64::from(self.values[usize::from(state)])
    }

    /// Returns the least and the greatest total if only a part of the mask, with these [`sums`](Mask::sums), covers any
    /// non-empty cells.
    pub fn totals_of_part(&self, sums: [i64; 2]) -> [i64; 2] {
        total_bounds(sums, &self.values)
    }

    /// Returns the total of a cell when all cells are alive, under a two-state rule. One bound of `totals` is then what
    /// the negative weights give and the other what the positive ones give, so this is their sum.
    fn total_among_live_cells(&self) -> i64 {
        debug_assert_eq!(self.states(), 2, "only a rule of two states has B0");
        self.totals.iter().sum()
    }

    pub fn has_b0(&self) -> bool {
        self.lives[0].contains(0)
    }

    /// Returns whether a cell survives when all cells are alive.
    pub fn keeps_full_plane(&self) -> bool {
        self.lives[1].contains(self.total_among_live_cells())
    }

    /// Returns the totals of births and of survivals, for a pattern stored so that state 1 means "differs from the
    /// background". The arguments say whether the background is alive in this generation and in the next.
    pub fn lives(&self, [is_alive, will_be_alive]: [bool; 2]) -> [Counts; 2] {
        [0, 1].map(|state| {
            let alive_next = match is_alive {
                true => self.lives[1 - state].taken_from(self.total_among_live_cells()),
                false => self.lives[state].clone(),
            };
            if will_be_alive { alive_next.all_others_within(self.totals) } else { alive_next }
        })
    }

    /// Returns whether any of the masks has a neighbour at this offset.
    pub fn sees(&self, offset: Point) -> bool {
        self.masks.iter().any(|mask| mask.weight(offset) != 0)
    }

    /// Returns whether the linear map `turn` leaves the neighbourhood unchanged. On triangles it must also keep the
    /// parity of x+y: a shear maps triangles of one kind to both kinds, which no mask survives.
    pub fn is_symmetric_under(&self, turn: impl Fn(Point) -> Point) -> bool {
        let keeps_parity = [[1, 0], [0, 1]].into_iter().all(|step| turn(step).iter().sum::<i64>() % 2 != 0);
        let keeps = |mask: &Mask| mask.neighbours().all(|(offset, weight)| mask.weight(turn(offset)) == weight);
        (keeps_parity || !self.is_triangular()) && self.masks.iter().all(keeps)
    }
}

fn total_bounds([negative, positive]: [i64; 2], values: &[i8]) -> [i64; 2] {
    let [lowest, highest] = [values.iter().min(), values.iter().max()].map(|value| i64::from(*value.unwrap_or(&0)));
    [positive * lowest + negative * highest, positive * highest + negative * lowest]
}
