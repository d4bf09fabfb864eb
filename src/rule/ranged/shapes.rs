//! Parses the neighbourhood of a ranged rule, which is the text after the `N`, into a mask.

use super::mask::Mask;
use crate::geometry::Point;

/// The greatest range of most neighbourhoods.
const MAX_RANGE: i64 = 500;
/// The greatest range on triangles. It is half of `MAX_RANGE`, since their masks reach twice as far sideways.
const MAX_TRIANGULAR_RANGE: i64 = 250;
/// The greatest range of the Gaussian neighbourhood, as in Golly.
const MAX_GAUSSIAN_RANGE: i64 = 50;

/// A function that says whether an offset is in the neighbourhood of a given range.
type Shape = fn(Point, i64) -> bool;

/// The unweighted neighbourhoods, by the character that names each.
const SHAPES: [(&str, Shape); 13] = [
    ("m", |_, _| true),
    ("n", |[x, y], range| x.abs() + y.abs() <= range),
    ("c", |[x, y], range| x * x + y * y <= range * range + range),
    ("2", |[x, y], range| x * x + y * y <= range * range),
    ("+", |[x, y], _| x == 0 || y == 0),
    ("x", |[x, y], _| x.abs() == y.abs()),
    ("*", |[x, y], _| x == 0 || y == 0 || x.abs() == y.abs()),
    ("#", |[x, y], _| x.abs() == 1 || y.abs() == 1),
    ("b", |[x, y], _| (x + y) % 2 != 0),
    ("d", |[x, y], _| (x + y) % 2 == 0),
    ("h", |[x, y], range| (x - y).abs() <= range),
    ("a", |[x, y], _| x == 0 || y == 0 || x == y),
    ("3", |[x, y], _| (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0)),
];

/// A parsed neighbourhood.
pub(super) struct Neighbours {
    /// The weights. They include the cell itself if the shape passes through it, since unbroken lines are faster to
    /// count.
    pub mask: Mask,
    pub is_triangular: bool,
    /// The weight that the rule string gives the cell itself, which can differ from its weight in `mask`.
    pub own_weight: i64,
    /// The weight of each state, if the rule string lists them.
    pub multipliers: Option<Vec<i8>>,
    /// Whether `M1` adds to the cell's own weight.
    pub m_applies: bool,
}

/// Parses the text after the `N`, which is in lower case.
pub(super) fn neighbours(text: &str, range: i64, states: u32) -> Result<Neighbours, String> {
    let (most, of_what) = match text {
        "l" => (MAX_TRIANGULAR_RANGE, " of NL"),
        "g" => (MAX_GAUSSIAN_RANGE, " of NG"),
        _ => (MAX_RANGE, ""),
    };
    if !(1..=most).contains(&range) {
        return Err(format!("the range R{of_what} must be from 1 to {most}, not {range}"));
    }
    let plain = |mask| Neighbours { mask, is_triangular: false, own_weight: 0, multipliers: None, m_applies: true };
    if let Some((_, holds)) = SHAPES.iter().find(|shape| shape.0 == text) {
        return Ok(plain(Mask::from_fn(range, |offset| holds(offset, range).into())));
    }
    // An `H` after the digits only asks for a hexagonal display, and is ignored. An `L` means triangles.
    let is_triangular = text.split(',').any(|part| part.ends_with('l'));
    let mut parts = text.split(',').map(|part| part.strip_suffix(['h', 'l']).unwrap_or(part));
    let (first, second, third) = (parts.next().unwrap_or_default(), parts.next(), parts.next());
    match (first.split_at_checked(1), second, third) {
        _ if text == "l" => Ok(Neighbours { is_triangular, ..plain(triangles(range)) }),
        _ if text == "g" => {
            let mask = Mask::from_fn(range, |[x, y]| ((range + 1 - x.abs()) * (range + 1 - y.abs())) as i16);
            Ok(Neighbours { own_weight: mask.weight([0, 0]), ..plain(mask) })
        }
        (Some(("@", digits)), None, _) => Ok(Neighbours { is_triangular, ..plain(custom(digits, range)?) }),
        (Some(("w", digits)), multipliers, None) => {
            let mask = weighted(digits, range)?;
            let multipliers = multipliers.map(|digits| state_multipliers(digits, states)).transpose()?;
            Ok(Neighbours { own_weight: mask.weight([0, 0]), mask, is_triangular, multipliers, m_applies: false })
        }
        _ => {
            Err("the last part must be N and one of M N C 2 + X * # B D H A 3 L G, or N@ or NW with hex digits".into())
        }
    }
}

/// Returns the triangular neighbourhood of a cell whose x+y is even.
fn triangles(range: i64) -> Mask {
    let half_width = |y: i64| if y < 0 { 2 * range + 1 + y } else { 2 * range - y };
    Mask::from_fn(2 * range, |[x, y]| (y.abs() <= range && x.abs() <= half_width(y)).into())
}

fn hex_digits(text: &str, what: &str) -> Result<Vec<u8>, String> {
    let digit = |c: char| c.to_digit(16).ok_or_else(|| format!("{what} takes the digits 0 to 9 and A to F, not {c:?}"));
    text.chars().map(|c| Ok(digit(c)? as u8)).collect()
}

/// Parses the hex digits of `N@`, which have one bit for each cell but the centre, in reading order.
fn custom(text: &str, range: i64) -> Result<Mask, String> {
    let (digits, expected) = (hex_digits(text, "N@")?, range * (range + 1));
    if digits.len() as i64 != expected {
        return Err(format!("at range {range}, N@ takes {expected} hex digits, not {}", digits.len()));
    }
    let mut bits = digits.iter().flat_map(|digit| (0..4).rev().map(move |bit| digit >> bit & 1));
    Ok(Mask::from_fn(range, |offset| if offset == [0, 0] { 0 } else { bits.next().unwrap_or(0).into() }))
}

/// Parses the hex digits of `NW`: a weight of one or two digits for each cell, whose highest bit is its sign.
fn weighted(text: &str, range: i64) -> Result<Mask, String> {
    let (digits, cells) = (hex_digits(text, "NW")?, (2 * range as usize + 1).pow(2));
    let Some(digits_each) = [1, 2].into_iter().find(|each| each * cells == digits.len()) else {
        return Err(format!("at range {range}, NW takes {cells} or {} hex digits, not {}", 2 * cells, digits.len()));
    };
    let sign_bit = 1 << (4 * digits_each - 1);
    let mut weights = digits.chunks(digits_each).map(|digits| {
        let number = digits.iter().fold(0, |number, &digit| number << 4 | i16::from(digit));
        if number & sign_bit == 0 { number } else { sign_bit - number }
    });
    Ok(Mask::from_fn(range, |_| weights.next().unwrap_or(0)))
}

fn state_multipliers(text: &str, states: u32) -> Result<Vec<i8>, String> {
    let digits = hex_digits(text, "the list of state weights")?;
    if digits.len() != states as usize {
        return Err(format!("the state weights take a digit for each of the {states} states, not {}", digits.len()));
    }
    Ok(digits.into_iter().map(|digit| digit as i8).collect())
}
