//! What the formats that list every cell have in common: their limits, and what they lose.

use crate::error::{Error, Result};
use crate::format::document::Document;
use crate::format::kind::Format;
use crate::format::reading::rule_file::embedded_text;
use crate::geometry::{Area, Rect};
use crate::limits::MAX_COORDINATE;
use crate::pattern::Pattern;
use crate::rule::{Edges, Grid};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::io::Write;

/// The most cells that a listing holds: gigabytes of text.
const MAX_CELLS: u64 = 1 << 32;
/// The furthest position that Golly reads from anything but macrocell.
const GOLLY_REACH: u32 = 1_000_000_000;

fn too_large(format: Format, reason: &str) -> Error {
    Error::TooLarge(format!(
        "the pattern is too large for the format {format}: {reason}; save it as macrocell (.mc), or save a window of it"
    ))
}

/// Refuses to list more than [`MAX_CELLS`] cells.
pub(crate) fn check_count(cells: &BigUint, format: Format) -> Result<()> {
    if *cells > MAX_CELLS.into() { Err(too_large(format, "it would list more than 2^32 cells")) } else { Ok(()) }
}

/// Refuses a multi-state pattern if `format` has only two states. `has_states` is called only for such a format.
pub(crate) fn check_states(format: Format, has_states: impl FnOnce() -> bool) -> Result<()> {
    if format.has_states() || !has_states() {
        return Ok(());
    }
    Err(Error::Unsupported(format!("the format {format} has only dead and live cells; rle and mc keep all states")))
}

/// Refuses a pattern on a flashing background that is alive now, if `format` would make it read back as one on a dead
/// background, which has another future.
pub(crate) fn check_background(pattern: &Pattern, format: Format) -> Result<()> {
    let keeps_future =
        matches!(format, Format::Rle | Format::Macrocell) || format.is_board() && pattern.has_finite_grid();
    if keeps_future || !(pattern.rule().alternates() && pattern.background_is_alive()) {
        return Ok(());
    }
    Err(Error::Unsupported(format!(
        "the background is alive at this odd generation, which the format {format} cannot say; save rle or mc, or an even generation"
    )))
}

/// Refuses a pattern that is too far out or has too many cells for a format that writes absolute coordinates.
pub(crate) fn check_position(pattern: &Pattern, format: Format) -> Result<()> {
    if pattern.tree().check_listable().is_ok() {
        check_count(&pattern.occupied_count(), format)
    } else {
        Err(too_large(format, "it reaches past 2^62"))
    }
}

/// Returns the pattern, moved to the origin if it is too far out to list, and the area that `frame` then covers.
pub(crate) fn framed(pattern: &Pattern, frame: Option<&Rect>, format: Format) -> Result<(Pattern, Area)> {
    let Some(frame) = frame else {
        return Ok((pattern.clone(), Area::EMPTY));
    };
    let side = |axis: usize| frame.side(axis).to_i64().filter(|&side| side <= MAX_COORDINATE);
    let size = side(0).zip(side(1)).ok_or_else(|| too_large(format, "a side is longer than 2^62"))?.into();
    match frame.min[0].to_i32().zip(frame.min[1].to_i32()) {
        Some((x, y)) if pattern.tree().root.level < 60 => {
            Ok((pattern.clone(), Area::sized([x.into(), y.into()], size)))
        }
        _ => Ok((pattern.without_grid().seen_from(&frame.min)?, Area::sized([0, 0], size))),
    }
}

/// The symbols and separators of a format that writes every cell, dead ones included.
pub(crate) struct Spelling {
    pub dead: u8,
    pub alive: u8,
    pub between_cells: &'static str,
    pub between_rows: &'static str,
}

/// Calls `start` to write a header, and then writes every cell of `frame`. Too many cells are refused first.
pub(crate) fn write_matrix(
    pattern: &Pattern,
    frame: &Rect,
    format: Format,
    spelling: &Spelling,
    output: &mut dyn Write,
    start: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    check_count(&(frame.width() * frame.height()), format)?;
    let (pattern, area) = framed(pattern, Some(frame), format)?;
    start(output)?;
    let ([width, height], mut done) = (area.size(), 0);
    let mut fill_to = |end: i64, cell: u8| -> Result<()> {
        for at in std::mem::replace(&mut done, end)..end {
            let gap = if at % width == 0 { spelling.between_rows } else { spelling.between_cells };
            output.write_all(if at == 0 { b"" } else { gap.as_bytes() })?;
            output.write_all(&[cell])?;
        }
        Ok(())
    };
    pattern.tree().for_each_run(|[x, y], length, _| {
        let at = (y - area.start[1]) * width + x - area.start[0];
        fill_to(at, spelling.dead).and_then(|()| fill_to(at + length, spelling.alive))
    })?;
    fill_to(width * height, spelling.dead)
}

/// Returns warnings for what `format` does not keep of the document, and for what Golly cannot read.
pub(crate) fn losses(document: &Document, format: Format) -> Vec<String> {
    let pattern = document.pattern();
    let shape_only = matches!(format, Format::Plaintext | Format::Json);
    let losses = [
        ("comments", format == Format::Json && document.has_comments()),
        ("marks", !format.has_states() && pattern.rule().has_marks() && pattern.tree().highest_state() > 1),
        ("rule", shape_only && !pattern.rule().without_marks().is_life()),
        ("rule's file", matches!(format, Format::Life105 | Format::Life106) && embedded_text(pattern.rule()).is_some()),
        ("grid", shape_only && pattern.grid().is_some()),
        ("generation", !matches!(format, Format::Rle | Format::Macrocell) && !pattern.generation().is_zero()),
    ];
    let lost: Vec<&str> = losses.iter().filter(|loss| loss.1).map(|loss| loss.0).collect();
    let is_far = |bounds: Rect| bounds.min.iter().chain(&bounds.max).any(|at| *at.magnitude() > GOLLY_REACH.into());
    let mut warnings = Vec::new();
    if !lost.is_empty() {
        warnings.push(format!("the format {format} does not keep the {}; rle and mc do", lost.join(" or the ")));
    }
    if !shape_only && format != Format::Macrocell && pattern.occupied_box().is_some_and(is_far) {
        warnings.push("Golly cannot read positions beyond 10^9 in this format; for Golly, save macrocell (.mc)".into());
    }
    warnings
        .extend(beyond_golly(pattern, format).filter(|_| !shape_only).map(|what| format!("Golly cannot read {what}")));
    warnings
}

/// Names what Golly cannot read about the rule and the grid of a pattern in `format`, if anything.
fn beyond_golly(pattern: &Pattern, format: Format) -> Option<&'static str> {
    let (rule, edges) = (pattern.rule(), pattern.grid().map(Grid::edges));
    let (is_ranged, is_macrocell) = (rule.ranged().is_some(), format == Format::Macrocell);
    Some(match edges {
        Some(Edges::Mirror) => "a grid with mirror edges",
        _ if rule.is_spelt_for_lifeviewer() => "this rule, though LifeViewer can",
        Some(edges) if is_ranged && !matches!(edges, Edges::Dead | Edges::Torus) => {
            "a ranged rule on a grid with twisted edges"
        }
        _ if is_ranged && is_macrocell => "a macrocell file of a ranged rule; for Golly, save rle",
        _ if rule.alternates() && is_macrocell => {
            "a macrocell file of a rule with B0 and without S8; for Golly, save rle"
        }
        _ => return None,
    })
}
