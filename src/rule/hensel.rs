//! Hensel's letters, which name the shapes that a number of live neighbours can form, and their hexagonal equivalents.

use super::table::{Neighbourhood, oriented};
use crate::geometry::Orientation;
use std::sync::LazyLock;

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

/// Examples like those of `EXAMPLES` for the hexagonal ring N, E, SE, S, W, NW. The letters stand for ortho, meta and
/// para, as chemists name the positions on a benzene ring.
const HEXAGONAL_EXAMPLES: [(char, [usize; 4]); 3] =
    [('o', [0, N | E, N | E | SE, 0]), ('m', [0, N | SE, N | E | S, 0]), ('p', [0, N | S, N | SE | W, 0])];

/// Lists the letters for `count` live neighbours in their usual order, each with the table index of an example.
pub(super) fn shapes(neighbours: Neighbourhood, count: usize) -> impl Iterator<Item = (char, usize)> {
    let examples: &[_] = if neighbours == Neighbourhood::Hexagonal { &HEXAGONAL_EXAMPLES } else { &EXAMPLES };
    let dead = neighbours.mask().count_ones() as usize - count;
    examples.iter().filter_map(move |&(letter, examples)| {
        // Where most neighbours live, the letter is that of the dead ones.
        let example = examples[count.min(dead).checked_sub(1)?];
        (example != 0).then_some((letter, if count > dead { neighbours.mask() ^ example } else { example }))
    })
}

/// Returns all rotations and reflections of the live neighbours in a table index.
fn images(neighbours: Neighbourhood, index: usize) -> Vec<usize> {
    let image = |map: Orientation| oriented(index & neighbours.mask(), |cell| map.apply(cell));
    match neighbours {
        Neighbourhood::Hexagonal => Orientation::all_hexagonal().map(image).collect(),
        _ => Orientation::all().map(image).collect(),
    }
}

/// The letter for the live neighbours in each table index, or `None` where their count has only one shape.
pub(super) type Letters = [Option<char>; 512];

/// Returns the letters of a neighbourhood, which are worked out once. Only the bits of that neighbourhood may be set in
/// an index.
pub(super) fn letters(neighbours: Neighbourhood) -> &'static Letters {
    fn of(neighbours: Neighbourhood) -> Letters {
        let mut letters = [None; 512];
        for (letter, example) in
            (0..=neighbours.mask().count_ones()).flat_map(|count| shapes(neighbours, count as usize))
        {
            images(neighbours, example).into_iter().for_each(|image| letters[image] = Some(letter));
        }
        letters
    }
    static MOORE: LazyLock<Letters> = LazyLock::new(|| of(Neighbourhood::Moore));
    static HEXAGONAL: LazyLock<Letters> = LazyLock::new(|| of(Neighbourhood::Hexagonal));
    match neighbours {
        Neighbourhood::Moore => &MOORE,
        Neighbourhood::Hexagonal => &HEXAGONAL,
        Neighbourhood::VonNeumann => &[None; 512],
    }
}

#[test]
fn the_classes_are_disjoint_and_cover_every_neighbourhood() {
    for (neighbours, counts) in [(Neighbourhood::Moore, 1..=7), (Neighbourhood::Hexagonal, 2..=4)] {
        let has_letter = |index: &usize| index & !neighbours.mask() == 0 && counts.contains(&index.count_ones());
        for index in (0..512).filter(has_letter) {
            let classes = shapes(neighbours, index.count_ones() as usize);
            assert_eq!(classes.filter(|shape| images(neighbours, shape.1).contains(&index)).count(), 1, "{index:09b}");
        }
    }
}
