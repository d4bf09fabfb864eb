//! Brian Silverman's WireWorld.

use super::diagram::{Diagram, Square, place};
use super::value::{Definition, StateRule};

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

pub(in crate::rule) fn wireworld() -> StateRule {
    let next = |square: &Square| {
        let heads = place::RING.iter().filter(|&&place| square[place] == HEAD).count();
        match square[place::CENTRE] {
            HEAD => TAIL,
            TAIL => WIRE,
            WIRE if matches!(heads, 1 | 2) => HEAD,
            unchanged => unchanged,
        }
    };
    let diagram = Diagram::from_fn(WIRE + 1, &place::RING, |_, _, state| state == HEAD, next);
    StateRule {
        colours: [(HEAD, [0x38, 0x98, 0xff]), (TAIL, [0xf4; 3]), (WIRE, [0xd8, 0x78, 0x20])].into(),
        names: [(HEAD, "electron head"), (TAIL, "electron tail"), (WIRE, "wire")]
            .map(|(state, name)| (state, name.into()))
            .into(),
        is_isotropic: true,
        ..StateRule::new("WireWorld".into(), u32::from(WIRE) + 1, Definition::Diagram(diagram))
    }
}
