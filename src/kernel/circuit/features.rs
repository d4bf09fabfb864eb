//! The fixed first stage of a rule's circuit: the properties of the nine cells on which a family of rules can depend.
//!
//! A *feature* is a wire that the search may read. A family's features sort the 512 3x3 squares into a few classes, so
//! the search has fewer cases to distinguish. Features are redundant, and those that are never read cost nothing.
//!
//! Neighbouring rows of a band share gates: a gate that reads one row of the square serves three rows of the band, and
//! a gate that reads only the middle and the lower row serves two.

use crate::kernel::logic::Logic;

/// A 3x3 square of cells, indexed by row and then by column.
pub(super) type Square<L> = [[L; 3]; 3];

/// A family of rules that have the same features.
#[derive(Clone, Copy)]
pub(super) enum Family {
    Totalistic,
    Hexagonal,
    Isotropic,
    Any,
}

impl Family {
    /// All families, in the order in which the search tries them: narrowest first.
    pub const ALL: [Self; 4] = [Self::Totalistic, Self::Hexagonal, Self::Isotropic, Self::Any];

    pub fn features<L: Logic>(self, square: Square<L>) -> Vec<L> {
        let centre = vec![square[1][1]];
        let total = Count::of(square);
        match self {
            Self::Totalistic => [centre, total.features()].concat(),
            Self::Hexagonal => [centre, hexagonal(square)].concat(),
            Self::Isotropic => [centre, isotropic(square), total.low_bits()].concat(),
            Self::Any => [square.as_flattened().to_vec(), total.low_bits()].concat(),
        }
    }
}

/// The number of live cells among three.
#[derive(Clone, Copy)]
struct Triple<L> {
    odd: L,
    /// Set if one or two cells are alive.
    mixed: L,
    /// Set if two or three cells are alive.
    most: L,
}

impl<L: Logic> Triple<L> {
    fn of([a, b, c]: [L; 3]) -> Self {
        let odd = a.xor(b).xor(c);
        let mixed = a.xor(b).or(b.xor(c));
        Self { odd, mixed, most: odd.xor(mixed) }
    }
}

/// The sum of two 2-bit numbers (`one`, `two` and `four`), along with the adder's internal wires.
struct Sum<L> {
    one: L,
    /// The carry of the low bits, and the XOR of the high bits. Each weighs two.
    twos: [L; 2],
    /// Set if both numbers have their high bit set.
    both_twos: L,
    two: L,
    four: L,
}

impl<L: Logic> Sum<L> {
    fn of([a_one, a_two]: [L; 2], [b_one, b_two]: [L; 2]) -> Self {
        let twos = [a_one.and(b_one), a_two.xor(b_two)];
        let both_twos = a_two.and(b_two);
        let four = both_twos.or(twos[0].and(twos[1]));
        Self { one: a_one.xor(b_one), twos, both_twos, two: twos[0].xor(twos[1]), four }
    }

    fn features(&self) -> Vec<L> {
        vec![self.one, self.twos[0], self.twos[1], self.both_twos, self.two, self.four]
    }
}

/// The number of live cells among all nine, as two additions.
struct Count<L> {
    above: Triple<L>,
    /// The sum of the middle and the lower row.
    pair: Sum<L>,
    /// The sum of `above` and the two low bits of `pair`.
    rest: Sum<L>,
}

impl<L: Logic> Count<L> {
    fn of(square: Square<L>) -> Self {
        let [above, middle, below] = square.map(Triple::of);
        let pair = Sum::of([middle.odd, middle.most], [below.odd, below.most]);
        Self { above, rest: Sum::of([pair.one, pair.two], [above.odd, above.most]), pair }
    }

    /// Returns the three low bits of the count. Most rules of the wider families are close to a totalistic one, so
    /// these features help there too.
    fn low_bits(&self) -> Vec<L> {
        vec![self.rest.one, self.rest.two, self.rest.four.xor(self.pair.four)]
    }

    fn features(&self) -> Vec<L> {
        let Triple { odd, mixed, most } = self.above;
        [vec![odd, mixed, most, self.low_bits()[2]], self.pair.features(), self.rest.features()].concat()
    }
}

fn hexagonal<L: Logic>([[nw, n, _], [w, _, e], [_, s, se]]: Square<L>) -> Vec<L> {
    let [upper, lower] = [[nw, n, w], [s, se, e]].map(Triple::of);
    let sum = Sum::of([upper.odd, upper.most], [lower.odd, lower.most]);
    [vec![upper.odd, upper.mixed, upper.most, lower.odd, lower.mixed, lower.most], sum.features()].concat()
}

/// The arrangement of the four edge cells, or of the four corner cells, up to rotation and reflection.
struct Ring<L> {
    odd: L,
    /// Some live cell has a dead one opposite.
    is_lopsided: L,
    /// Two live cells are opposite each other.
    has_opposites: L,
    /// Exactly two are alive, and they are not opposite.
    is_bent: L,
    is_full: L,
}

impl<L: Logic> Ring<L> {
    /// Computes the arrangement from the two pairs of opposite cells.
    fn of([a, b]: [L; 2], [c, d]: [L; 2]) -> Self {
        Self {
            odd: a.xor(b).xor(c.xor(d)),
            is_lopsided: a.xor(b).or(c.xor(d)),
            has_opposites: a.and(b).or(c.and(d)),
            is_bent: a.xor(b).and(c.xor(d)),
            is_full: a.and(b).and(c.and(d)),
        }
    }

    fn features(&self) -> Vec<L> {
        vec![self.odd, self.is_lopsided, self.has_opposites, self.is_bent, self.is_full]
    }
}

/// Returns the features of an isotropic rule: those of the edge cells, those of the corner cells, and three that say
/// how the two rings lie relative to each other. Together they distinguish all of Hensel's letters.
fn isotropic<L: Logic>([[nw, n, ne], [w, _, e], [sw, s, se]]: Square<L>) -> Vec<L> {
    let edges = Ring::of([w, e], [n, s]);
    let corners = Ring::of([nw, se], [ne, sw]);

    // A touch is a live edge cell beside a live corner cell.
    let odd_touches_in_rows = n.and(nw.xor(ne)).xor(s.and(sw.xor(se)));
    let odd_touches_in_columns = w.xor(e).and(nw.xor(sw)).xor(e.and(corners.odd));
    let odd_touches = odd_touches_in_rows.xor(odd_touches_in_columns);
    let has_full_corner = n.and(w.and(nw).or(e.and(ne))).or(s.and(w.and(sw).or(e.and(se))));
    let has_full_row = n.and(nw.and(ne)).or(s.and(sw.and(se)));
    let has_full_side = has_full_row.or(w.and(nw).and(sw)).or(e.and(ne).and(se));

    let placing = vec![odd_touches, has_full_corner, has_full_side];
    [edges.features(), corners.features(), placing].concat()
}
