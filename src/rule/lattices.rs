//! LifeViewer's suffixes for triangles and for the tripod, as in `B456/S34L`. Such a rule runs as a ranged one.

/// Each suffix, with its range and its neighbourhood in the notation of ranged rules. The hex digits have a bit for each
/// offset within a range of 2, for a triangle whose x + y is even:
///
/// ~~~text
/// L            LE           LV           LI           LO           LB           LR
/// o o o o o    . . o . .    o o . o o    o . o . o    . o . o .    . o o o .    o . . . o
/// o o C o o    . o C o .    o . C . o    . o C o .    o . C . o    o o C o o    . . C . .
/// . o o o .    . . . . .    . o o o .    . . o . .    . o . o .    . o . o .    . . o . .
/// ~~~
const SUFFIXES: [(&str, u8, &str); 8] = [
    ("LE", 2, "@011800l"),
    ("LV", 2, "@06e5c0l"),
    ("LI", 2, "@055880l"),
    ("LO", 2, "@02a540l"),
    ("LB", 2, "@03bd40l"),
    ("LR", 2, "@044080l"),
    ("L", 1, "l"),
    ("HT", 1, "3"),
];

/// The digits of the counts from 0 to 12.
const DIGITS: &str = "0123456789XYZ";

/// A neighbourhood that a suffix names.
pub(super) struct Lattice(&'static str, u8, &'static str);

impl Lattice {
    /// Splits the suffix off a rule string in lower case.
    pub fn split(text: &str) -> Option<(&str, Self)> {
        SUFFIXES.into_iter().find_map(|(suffix, range, shape)| {
            Some((text.strip_suffix(&suffix.to_ascii_lowercase())?, Self(suffix, range, shape)))
        })
    }

    /// Returns the rule with these births and survivals in HROT notation, and as LifeViewer spells it. Returns `None` if
    /// either has a character that is no count.
    pub fn spellings(&self, sides: [&str; 2], states: &str) -> Option<[String; 2]> {
        let Self(suffix, range, shape) = self;
        let sides = sides.map(str::to_ascii_uppercase);
        sides.concat().chars().all(|digit| DIGITS.contains(digit)).then_some(())?;
        let counts =
            |side: usize| DIGITS.char_indices().filter(|digit| sides[side].contains(digit.1)).collect::<Vec<_>>();
        let [births, survivals] =
            [0, 1].map(|side| counts(side).iter().map(|it| it.0.to_string()).collect::<Vec<_>>().join(","));
        let hrot = format!("r{range},c{states},s{survivals},b{births},n{shape}");
        let [births, survivals] = [0, 1].map(|side| counts(side).iter().map(|it| it.1).collect::<String>());
        Some(match states {
            "2" => [hrot, format!("B{births}/S{survivals}{suffix}")],
            _ => [hrot, format!("{survivals}/{births}/{states}{suffix}")],
        })
    }
}
