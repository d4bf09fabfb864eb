//! What a constraint on ten variables implies, for each way in which they can be partly known.
//!
//! Such a *partial assignment* is a number in base 3, with a digit for each place. The places are the cells of a 3x3
//! square in reading order, and then one more, such as the centre's next state.
//!
//! ~~~text
//! weight   3^0 3^1 3^2      digit   0 unknown
//!          3^3 3^4 3^5              1 off
//!          3^6 3^7 3^8   3^9        2 on
//! ~~~

use crate::rule::TruthTable;

pub(in crate::search) const PLACES: usize = 10;
/// The number of partial assignments.
pub(in crate::search) const ASSIGNMENTS: usize = 3usize.pow(PLACES as u32);
pub(in crate::search) const WEIGHTS: [u32; PLACES] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];

/// What is known of a variable. The numbers are the digits of a partial assignment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) enum Value {
    Unknown = 0,
    Off = 1,
    On = 2,
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}

/// Returns the digit of a place in a partial assignment.
pub(in crate::search) fn digit(assignment: usize, place: usize) -> usize {
    assignment / WEIGHTS[place] as usize % 3
}

/// Computes a value for every partial assignment. `complete` gets an assignment without unknowns, as the index of its
/// square in a truth table and its last place. `partial` gets the first unknown place, and the values with that off and on.
pub(in crate::search) fn tabulate<T: Copy + Default>(
    complete: impl Fn(usize, bool) -> T,
    partial: impl Fn(usize, [T; 2]) -> T,
) -> Vec<T> {
    let mut table = vec![T::default(); ASSIGNMENTS];
    // The digits are counted down beside the assignment, since dividing it takes longer than all else here.
    let mut digits = [Value::On as u8; PLACES];
    for assignment in (0..ASSIGNMENTS).rev() {
        let is_on = |place: usize| digits[place] == Value::On as u8;
        table[assignment] = match digits.iter().position(|&digit| digit == Value::Unknown as u8) {
            Some(place) => partial(place, [1, 2].map(|digit| table[assignment + digit * WEIGHTS[place] as usize])),
            None => complete((0..9).fold(0, |square, place| square << 1 | usize::from(is_on(place))), is_on(9)),
        };
        for digit in &mut digits {
            *digit = digit.checked_sub(1).unwrap_or(Value::On as u8);
            if *digit != Value::On as u8 {
                break;
            }
        }
    }
    table
}

/// What a partial assignment implies. Nearly always that is nothing, which is 0.
///
/// ~~~text
/// bit    20        19 ... 10          9 ... 0
///     conflict   places forced on   places forced off
/// ~~~
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::search) struct Implication(pub u32);

impl Implication {
    pub const NOTHING: Self = Self(0);
    pub const CONFLICT: Self = Self(1 << (2 * PLACES));

    /// Tabulates the constraint that `is_allowed` defines on the index of a square and the last place.
    pub fn table(is_allowed: impl Fn(usize, bool) -> bool) -> Vec<Self> {
        let complete = |square, last| if is_allowed(square, last) { Self::NOTHING } else { Self::CONFLICT };
        tabulate(complete, |place, by_value| match by_value {
            [Self::CONFLICT, Self::CONFLICT] => Self::CONFLICT,
            [Self::CONFLICT, if_on] => Self(if_on.0 | 1 << (PLACES + place)),
            [if_off, Self::CONFLICT] => Self(if_off.0 | 1 << place),
            [if_off, if_on] => Self(if_off.0 & if_on.0),
        })
    }

    /// Tabulates the constraint that the last place is the next state of the square's centre.
    pub fn of_step(table: &TruthTable) -> Vec<Self> {
        Self::table(|square, next| table.get(square) == next)
    }
}
