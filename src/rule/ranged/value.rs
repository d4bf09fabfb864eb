//! What a ranged rule does.
//!
//! A cell's *total* is the sum, over its mask, of each weight times the *value* of the state there. The mask may
//! hold the cell itself.

use super::counts::Counts;
use super::mask::Mask;
use crate::geometry::Point;

#[derive(PartialEq, Eq)]
pub(crate) struct RangedRule {
    /// One for all cells. On triangles there are two, if they differ: for cells whose x+y is even, and odd.
    pub masks: Vec<Mask>,
    /// For each state. That of state 0 is 0.
    pub values: Vec<i8>,
    /// The least and the greatest total that a cell can have.
    pub totals: [i64; 2],
    /// The totals at which a cell in state 0, and one in state 1, is in state 1 next.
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

    /// Whether state 1 has the value 1, and no other has any.
    pub fn counts_live_cells(&self) -> bool {
        self.values[1] == 1 && self.values[2..].iter().all(|&value| value == 0)
    }

    /// Whether a table of the live cells in the 3x3 square does the same.
    pub fn fits_a_table(&self) -> bool {
        self.reach() == 1 && !self.is_triangular() && self.values[2..].iter().all(|&value| value == 0)
    }

    /// What a state at an offset from a cell adds to its total.
    #[inline]
    pub fn count(&self, [x, y]: Point, offset: Point, state: u8) -> i64 {
        let mask = &self.masks[usize::from(self.is_triangular() && (x ^ y) & 1 == 1)];
        mask.weight(offset) * i64::from(self.values[usize::from(state)])
    }

    /// The least and the greatest total, if only weights with these [`sums`](Mask::sums) see any cells.
    pub fn totals_of_part(&self, sums: [i64; 2]) -> [i64; 2] {
        total_bounds(sums, &self.values)
    }

    /// With two states, one bound is what the negative weights give, and the other what the positive ones do.
    fn total_among_live_cells(&self) -> i64 {
        debug_assert_eq!(self.states(), 2, "only a rule of two states has B0");
        self.totals.iter().sum()
    }

    pub fn has_b0(&self) -> bool {
        self.lives[0].contains(0)
    }

    /// Whether a cell survives among nothing but live ones.
    pub fn keeps_full_plane(&self) -> bool {
        self.lives[1].contains(self.total_among_live_cells())
    }

    /// The totals of births and of survivals, where state 1 is that of the cells that differ from the background.
    /// That is alive or not in this generation, and in the next.
    pub fn lives(&self, [is_alive, will_be_alive]: [bool; 2]) -> [Counts; 2] {
        [0, 1].map(|state| {
            let alive_next = match is_alive {
                true => self.lives[1 - state].taken_from(self.total_among_live_cells()),
                false => self.lives[state].clone(),
            };
            if will_be_alive { alive_next.all_others_within(self.totals) } else { alive_next }
        })
    }

    /// Whether some cell has a neighbour at this offset.
    pub fn sees(&self, offset: Point) -> bool {
        self.masks.iter().any(|mask| mask.weight(offset) != 0)
    }

    /// A shear takes triangles of one kind to both kinds, which no mask survives.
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
