//! Hensel's letters, which name the shapes that a number of neighbours can form.

use super::table::{Neighbourhood, oriented};
use crate::geometry::Orientation;

const NW: usize = 256;
const N: usize = 128;
const NE: usize = 64;
const W: usize = 32;
const E: usize = 8;
const SW: usize = 4;
const S: usize = 2;
const SE: usize = 1;

/// One example of each letter's shape with 1, 2, 3 and 4 neighbours, or 0 where it has none.
const EXAMPLES: [(char, [usize; 4]); 13] = [
    ('a', [0, N | NE, N | NE | E, N | NE | E | SE]),
    ('c', [NE, NE | SE, NE | SE | SW, NE | SE | SW | NW]),
    ('e', [N, N | E, N | E | S, N | E | S | W]),
    ('i', [0, N | S, N | NE | NW, N | NE | SE | S]),
    ('j', [0, 0, N | NE | W, N | NE | S | W]),
    ('k', [0, N | SE, N | E | SW, N | NE | SE | W]),
    ('n', [0, NE | SW, N | NE | SE, N | NE | SE | NW]),
    ('q', [0, 0, N | NE | SW, N | NE | E | SW]),
    ('r', [0, 0, N | NE | S, N | NE | E | S]),
    ('t', [0, 0, 0, N | NE | S | NW]),
    ('w', [0, 0, 0, N | NE | SW | W]),
    ('y', [0, 0, N | SE | SW, N | NE | SE | SW]),
    ('z', [0, 0, 0, N | NE | S | SW]),
];

/// The letters that `count` neighbours have, in alphabetical order, each with an example.
pub(super) fn shapes(count: usize) -> impl Iterator<Item = (char, usize)> {
    EXAMPLES.into_iter().filter_map(move |(letter, examples)| {
        let example = examples[count.min(8 - count).checked_sub(1)?];
        (example != 0).then_some((letter, if count > 4 { Neighbourhood::Moore.mask() ^ example } else { example }))
    })
}

/// The letter of the neighbours in a table index. None and all of them have no letter.
pub(super) fn letter(index: usize) -> Option<char> {
    let neighbours = index & Neighbourhood::Moore.mask();
    let images: Vec<usize> = Orientation::all().map(|turn| oriented(neighbours, |cell| turn.apply(cell))).collect();
    shapes(neighbours.count_ones() as usize).find(|(_, example)| images.contains(example)).map(|shape| shape.0)
}

#[test]
fn the_classes_are_disjoint_and_cover_every_neighbourhood() {
    let mut classes_of = [0; 512];
    for (_, example) in (0..=8).flat_map(shapes) {
        let images: std::collections::BTreeSet<_> =
            Orientation::all().map(|turn| oriented(example, |cell| turn.apply(cell))).collect();
        images.into_iter().for_each(|image| classes_of[image] += 1);
    }
    for index in (1..Neighbourhood::Moore.mask()).filter(|index| index & !Neighbourhood::Moore.mask() == 0) {
        assert_eq!(classes_of[index], 1, "{index:09b}");
    }
}
