//! Von Neumann's rule of 29 states, Nobili's variant with wire crossings, and Hutton's with easier construction.
//!
//! ~~~text
//! 0        empty
//! 1-8      under construction
//! 9-12     ordinary arrows      13-16  the same, excited      Arrows point east, north, west and
//! 17-20    special arrows       21-24  the same, excited      south, which are directions 0 to 3.
//! 25-28    junctions: quiet, loaded, firing, both
//! 29-31    crossings that fire sideways, vertically, both ways (not in JvN29)
//! ~~~
//!
//! In the literature, arrows are called transmission states, junctions are confluent states, and cells under
//! construction are sensitized states.
//!
//! An *input* is a neighbouring arrow that points at the cell, and an *output* is any other neighbouring arrow. An
//! arrow's *target* is the cell that it points at.

use super::colours::Rgb;
use super::diagram::{Diagram, Square, place};
use super::icons::{IconSet, in_circle, in_diamond};
use super::value::{Definition, StateRule};

const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
/// The amount that is added to an arrow's state when it is excited.
const EXCITED: u8 = 4;
const JUNCTION: u8 = 25;
const CROSSING: u8 = 29;
/// The index in a [`Square`] of the neighbour in each direction.
const PLACES: [usize; 4] = [place::E, place::N, place::W, place::S];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rule) enum Variant {
    JvN29,
    Nobili32,
    Hutton32,
}

impl Variant {
    pub fn rule(self) -> StateRule {
        let (name, states) = match self {
            Self::JvN29 => ("JvN29", CROSSING),
            Self::Nobili32 => ("Nobili32", CROSSING + 3),
            Self::Hutton32 => ("Hutton32", CROSSING + 3),
        };
        let class_of = |centre: u8, place: usize, state: u8| {
            let side = PLACES.iter().position(|&other| other == place).unwrap_or_default();
            let is_target = Arrow::in_state(centre).is_some_and(|arrow| arrow.direction == side);
            (Neighbour::on(side, state), (self == Self::Hutton32 && is_target).then_some(state))
        };
        let diagram = Diagram::from_fn(states, &PLACES, class_of, |square| self.next_state(square));
        StateRule {
            colours: (1..states).map(|state| (state, colour(state))).collect(),
            names: (1..states).map(|state| (state, state_name(state))).collect(),
            icons: vec![IconSet::of_shapes(states - 1, is_in_icon)],
            ..StateRule::new(name.into(), states.into(), Definition::Diagram(diagram))
        }
    }

    fn next_state(self, square: &Square) -> u8 {
        let state = square[place::CENTRE];
        let neighbours = Neighbours(std::array::from_fn(|side| Neighbour::on(side, square[PLACES[side]])));
        match (self, Arrow::in_state(state)) {
            (Self::Hutton32, Some(arrow)) => neighbours.hutton_arrow(arrow, square[PLACES[arrow.direction]]),
            (Self::Hutton32, None) if state < ORDINARY => neighbours.hutton_construction(state),
            (_, Some(arrow)) if neighbours.is_excited_by(arrow.kind.other()) => 0,
            (_, Some(arrow)) => arrow.state(neighbours.drives(arrow)),
            (_, None) if state < ORDINARY => neighbours.construction(state),
            (_, None) if neighbours.is_excited_by(Kind::Special) => 0,
            (Self::JvN29, None) => neighbours.next_junction(state),
            (Self::Nobili32, None) => neighbours.nobili_junction(state),
            (Self::Hutton32, None) => neighbours.hutton_junction(state),
        }
    }
}

fn colour(state: u8) -> Rgb {
    match Arrow::in_state(state).map(|arrow| (arrow.kind, arrow.is_excited)) {
        Some((Kind::Ordinary, false)) => [0x50, 0x68, 0xe8],
        Some((Kind::Ordinary, true)) => [0x40, 0xe8, 0x60],
        Some((Kind::Special, false)) => [0xe0, 0x48, 0x48],
        Some((Kind::Special, true)) => [0xd8, 0x58, 0xf0],
        None if state < ORDINARY => [0xf0; 3],
        None if state == JUNCTION => [0xc0, 0x80, 0x30],
        None => [0xff, 0xe8, 0x50],
    }
}

fn state_name(state: u8) -> String {
    const JUNCTIONS: [&str; 4] = ["junction", "loaded junction", "firing junction", "loaded, firing junction"];
    const CROSSINGS: [&str; 3] = ["sideways", "vertically", "both ways"];
    match (Arrow::in_state(state), state) {
        (Some(Arrow { kind, direction, is_excited }), _) => {
            let kind = if kind == Kind::Ordinary { "ordinary" } else { "special" };
            format!(
                "{}{kind} arrow {}",
                if is_excited { "excited " } else { "" },
                ["east", "north", "west", "south"][direction]
            )
        }
        (None, CROSSING..) => format!("crossing that fires {}", CROSSINGS[usize::from(state - CROSSING)]),
        (None, JUNCTION..) => JUNCTIONS[usize::from(state - JUNCTION)].into(),
        // The bits that the cell has read so far follow a leading 1.
        (None, _) => format!("under construction, S{}", &format!("{state:b}")[1..]),
    }
}

/// Returns whether a point is in a state's icon: an arrow, a diamond for a junction, or else a circle.
fn is_in_icon(state: u8, [x, y]: [f64; 2]) -> bool {
    /// Half the thickness of an arrow's shaft, and half the width of its head, which starts in the middle of the cell.
    const SHAFT: f64 = 0.25;
    const HEAD: f64 = 0.9;
    match Arrow::in_state(state) {
        Some(arrow) => {
            let (along, across) = [(x, y), (-y, x), (-x, y), (y, x)][arrow.direction];
            across.abs() < if along < 0.0 { SHAFT } else { HEAD * (1.0 - along) }
        }
        None if state >= JUNCTION => in_diamond([x, y]),
        None => in_circle([x, y]),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Ordinary,
    Special,
}

impl Kind {
    fn other(self) -> Self {
        if self == Self::Ordinary { Self::Special } else { Self::Ordinary }
    }

    /// Returns the state of a quiet arrow of this kind that points in `direction`, taken modulo 4.
    fn pointing(self, direction: usize) -> u8 {
        (direction % 4) as u8 + if self == Self::Ordinary { ORDINARY } else { SPECIAL }
    }
}

#[derive(Clone, Copy)]
struct Arrow {
    kind: Kind,
    direction: usize,
    is_excited: bool,
}

impl Arrow {
    /// Decodes a state. Returns `None` if it is not an arrow.
    fn in_state(state: u8) -> Option<Self> {
        (ORDINARY..JUNCTION).contains(&state).then(|| Self {
            kind: if state < SPECIAL { Kind::Ordinary } else { Kind::Special },
            direction: usize::from((state - ORDINARY) % 4),
            is_excited: (state - ORDINARY) & EXCITED != 0,
        })
    }

    fn state(self, is_excited: bool) -> u8 {
        self.kind.pointing(self.direction) + EXCITED * u8::from(is_excited)
    }

    fn of_other_kind(self) -> Self {
        Self { kind: self.kind.other(), ..self }
    }
}

/// The role that a neighbour plays for a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighbour {
    QuietInput(Kind),
    ExcitedInput(Kind),
    Output,
    /// A junction that fires towards the cell.
    Firing,
    Nothing,
}

impl Neighbour {
    /// Classifies the neighbour in `state` that lies in the direction `side` from the cell.
    fn on(side: usize, state: u8) -> Self {
        let crossing_towards_cell = CROSSING + (side % 2) as u8;
        match Arrow::in_state(state) {
            Some(arrow) if arrow.direction != (side + 2) % 4 => Self::Output,
            Some(arrow) if arrow.is_excited => Self::ExcitedInput(arrow.kind),
            Some(arrow) => Self::QuietInput(arrow.kind),
            None if matches!(state, 27 | 28 | 31) || state == crossing_towards_cell => Self::Firing,
            None => Self::Nothing,
        }
    }

    fn input(self) -> Option<Kind> {
        match self {
            Self::QuietInput(kind) | Self::ExcitedInput(kind) => Some(kind),
            _ => None,
        }
    }
}

/// The roles of a cell's four neighbours, indexed by their direction from the cell.
#[derive(Clone, Copy)]
struct Neighbours([Neighbour; 4]);

impl Neighbours {
    fn is_excited_by(self, kind: Kind) -> bool {
        self.0.contains(&Neighbour::ExcitedInput(kind))
    }

    fn without(mut self, side: usize) -> Self {
        self.0[side] = Neighbour::Nothing;
        self
    }

    /// Returns whether `arrow` is excited next: by an excited input of its own kind or by a firing junction, on any
    /// side but the one that it points at.
    fn drives(self, arrow: Arrow) -> bool {
        let behind = self.without(arrow.direction);
        behind.is_excited_by(arrow.kind) || behind.0.contains(&Neighbour::Firing)
    }

    /// Returns the two neighbours on an axis: 0 is east and west, and 1 is north and south.
    fn on_axis(self, axis: usize) -> [Neighbour; 2] {
        [self.0[axis], self.0[axis + 2]]
    }

    /// Returns the next state of a cell that is empty or under construction. Such a cell reads one bit in each
    /// generation, until the bits select its final state.
    fn construction(self, state: u8) -> u8 {
        const FINISHED: [u8; 9] = [11, 12, 17, 18, 19, 20, 25, 9, 10];
        let bit = self.is_excited_by(Kind::Ordinary) || self.is_excited_by(Kind::Special);
        let longer = 2 * state + u8::from(bit);
        longer.checked_sub(ORDINARY).map_or(longer, |number| FINISHED[usize::from(number)])
    }

    /// Returns whether a junction here gets loaded: it has an ordinary input, and all such inputs are excited.
    fn fills_junction(self) -> bool {
        self.is_excited_by(Kind::Ordinary) && !self.0.contains(&Neighbour::QuietInput(Kind::Ordinary))
    }

    /// Returns a junction's next state. It is loaded when its inputs fill it, and fires a generation later.
    fn next_junction(self, junction: u8) -> u8 {
        let was_loaded = matches!(junction, 26 | 28);
        JUNCTION + u8::from(self.fills_junction()) + 2 * u8::from(was_loaded)
    }

    /// Returns the next state of a crossing, which fires along each axis that has an excited ordinary input.
    fn crossing(self) -> u8 {
        match [0, 1].map(|axis| self.on_axis(axis).contains(&Neighbour::ExcitedInput(Kind::Ordinary))) {
            [false, false] => JUNCTION,
            [true, false] => CROSSING,
            [false, true] => CROSSING + 1,
            [true, true] => CROSSING + 2,
        }
    }

    fn nobili_junction(self, state: u8) -> u8 {
        let runs_through = |axis: usize| {
            let ends = self.on_axis(axis);
            ends.iter().any(|end| end.input() == Some(Kind::Ordinary)) && ends.contains(&Neighbour::Output)
        };
        if runs_through(0) && runs_through(1) {
            return self.crossing();
        }
        let junction = if state >= CROSSING { JUNCTION } else { state };
        let is_memory = !self.0.contains(&Neighbour::Output) && !self.fills_junction();
        if is_memory { junction } else { self.next_junction(junction) }
    }

    fn hutton_junction(self, state: u8) -> u8 {
        let inputs = self.0.iter().filter_map(|neighbour| neighbour.input()).count();
        let outputs = self.0.iter().filter(|&&neighbour| neighbour == Neighbour::Output).count();
        let is_crossing = state >= CROSSING || (state == JUNCTION && inputs == 2 && outputs == 2);
        if is_crossing { self.crossing() } else { self.next_junction(state) }
    }

    /// Returns the next state of a cell that is empty or under construction in Hutton32. The arrow that is built points
    /// relative to the *lead*, which is the excited input with the lowest direction.
    fn hutton_construction(self, state: u8) -> u8 {
        use Kind::{Ordinary, Special};
        let lead = (0..4).find_map(|direction| match self.0[(direction + 2) % 4] {
            Neighbour::ExcitedInput(kind) => Some((kind, direction)),
            _ => None,
        });
        let (lead_kind, direction) = lead.unwrap_or((Ordinary, 0));
        let signal = [Ordinary, Special].into_iter().find(|&kind| self.is_excited_by(kind));
        match (state, signal) {
            (0 | 8, Some(Special)) => Ordinary.pointing(direction),
            (0..=3, _) => 2 * state + u8::from(signal == Some(Ordinary)),
            (4, Some(Ordinary)) => Ordinary.pointing(direction + 2),
            (5, Some(Ordinary)) if lead_kind == Ordinary => Special.pointing(direction),
            (5, Some(Ordinary)) => JUNCTION + direction as u8,
            (5, Some(Special)) => Ordinary.pointing(direction + 3),
            (5, None) => 7,
            (6, Some(Ordinary)) => Special.pointing(direction + 2),
            (6, Some(Special)) => Special.pointing(direction + 1),
            (6, None) => SPECIAL,
            (7, Some(Ordinary)) => JUNCTION,
            (7, Some(Special)) => Special.pointing(direction + 3),
            (7, None) => 15,
            (8, Some(Ordinary)) => Ordinary.pointing(direction + 1),
            _ => 8,
        }
    }

    fn hutton_arrow(self, arrow: Arrow, target: u8) -> u8 {
        let faces_own_kind = self.0[arrow.direction].input() == Some(arrow.kind);
        let neighbours = if faces_own_kind { self.without(arrow.direction) } else { self };
        let is_building = match target {
            0 => arrow.is_excited,
            4 => arrow.kind == Kind::Special,
            _ => target < 4,
        };
        match arrow.kind {
            Kind::Ordinary => neighbours.hutton_ordinary_arrow(arrow, target, is_building),
            Kind::Special => neighbours.hutton_special_arrow(arrow, target, is_building),
        }
    }

    fn hutton_ordinary_arrow(self, arrow: Arrow, target: u8, is_building: bool) -> u8 {
        if self.is_excited_by(Kind::Special) {
            return 0;
        }
        match (self.drives(arrow), arrow.is_excited, target) {
            (true, _, 8 | 17..=20) | (true, true, 4) | (true, false, 5) => 0,
            (true, true, 7) => 1,
            (true, ..) => arrow.state(true),
            (false, true, 7) => 0,
            (false, true, _) if is_building => arrow.of_other_kind().state(true),
            _ => arrow.state(false),
        }
    }

    fn hutton_special_arrow(self, arrow: Arrow, target: u8, is_building: bool) -> u8 {
        let has_ordinary_input = self.0.iter().any(|neighbour| neighbour.input() == Some(Kind::Ordinary));
        let has_signal = self.is_excited_by(Kind::Ordinary);
        match target {
            1..ORDINARY if arrow.is_excited && has_ordinary_input => match (is_building, has_signal) {
                (true, true) => arrow.of_other_kind().state(true),
                (true, false) => arrow.state(true),
                (false, true) => 0,
                (false, false) => arrow.of_other_kind().state(false),
            },
            0 if arrow.is_excited => arrow.state(self.is_excited_by(Kind::Special)),
            _ if has_signal => 0,
            _ => arrow.state(self.drives(arrow)),
        }
    }
}
