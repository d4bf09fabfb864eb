//! Arrays as NumPy prints them, and as `numpy.save` writes them. What `numpy.savetxt` writes is a `table`.

use super::reading::builder::DocumentBuilder;
use super::reading::decode::ARRAY_START;
use super::reading::text::{Text, is_gap};
use super::table::{Matrix, cell_of, not_a_cell, state_of};
use crate::error::{Error, Result, quoted};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Returns whether a text that starts with `[` or `array(` is printed NumPy output, by looking for what JSON lacks.
pub(super) fn looks_printed(text: &str) -> bool {
    let has_several_cells = || text.split(['[', ']']).flat_map(words).nth(1).is_some();
    text.starts_with("array(")
        || ["True", "False", ".,", ".]"].iter().any(|spelling| text.contains(spelling))
        || !text.contains(',') && has_several_cells()
}

/// Reads an array as NumPy prints it, such as `[[0 1]\n [1 0]]`. A long row may span several lines.
pub(super) fn read_printed(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    const SHAPE: &str = "an array with two dimensions, like [[0 1] [1 0]]";
    let start = text.body.trim().trim_start_matches("array(");
    let mut rest = start.strip_prefix('[').ok_or_else(|| text.stray(start, SHAPE))?.trim_start_matches(is_gap);
    if let Some(at) = rest.find("...") {
        return Err(text.error(&rest[at..], "NumPy has left cells out here; save the array with numpy.save"));
    }
    let mut matrix = Matrix::new(builder)?;
    while !rest.starts_with(']') {
        let (row, after) =
            rest.strip_prefix('[').and_then(|row| row.split_once(']')).ok_or_else(|| text.stray(rest, SHAPE))?;
        words(row).try_for_each(|word| matrix.push(cell_of(word).ok_or_else(|| not_a_cell(text, word, word))?, 1))?;
        matrix.end_row();
        rest = after.trim_start_matches(is_gap);
    }
    if let Some(at) = rest.find('[') {
        return Err(text.error(&rest[at..], "a second array starts here; give one"));
    }
    // `repr` closes its bracket, perhaps after a `dtype`.
    let after = rest[1..].trim_start();
    if !after.is_empty() && !after.ends_with(')') {
        return Err(text.stray(after, "the end of the text after the array"));
    }
    matrix.warn_of_short_row(builder);
    matrix.finish(builder)
}

/// What the header of a `.npy` file says. The crate `npyz` would read it, but takes time that doubles with each nested
/// bracket in a damaged header.
///
/// ~~~text
/// \x93NUMPY  version  length  {'descr': '<i8', 'fortran_order': False, 'shape': (3, 4), }  elements
///  6 bytes      2     2 or 4
/// ~~~
struct Header<'a> {
    /// The NumPy dtype, such as `<i8`: the byte order, the kind and the size of an element.
    dtype: &'a str,
    /// Whether the elements are in column-major (Fortran) order.
    is_column_major: bool,
    shape: Vec<usize>,
    /// The array's data, which follows the header.
    elements: &'a [u8],
}

impl<'a> Header<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let (&[major_version, _], rest) = bytes.strip_prefix(ARRAY_START)?.split_first_chunk()?;
        let (length, rest) = rest.split_at_checked(if major_version == 1 { 2 } else { 4 })?;
        let length = length.iter().rfold(0, |high, &byte| high << 8 | usize::from(byte));
        let (header, elements) = rest.split_at_checked(length)?;
        let header = str::from_utf8(header).ok()?;
        let value = |key: &str| Some(header.split_once(key)?.1.split_once(':')?.1.trim_start());
        let shape = value("'shape'")?.strip_prefix('(')?.split_once(')')?.0;
        Some(Self {
            dtype: value("'descr'")?.split('\'').nth(1)?,
            is_column_major: value("'fortran_order'")?.starts_with("True"),
            shape: words(shape).map(|side| side.parse().ok()).collect::<Option<_>>()?,
            elements,
        })
    }

    /// Returns the size of an element in bytes, or `None` if the dtype is not supported.
    fn element_size(&self) -> Option<usize> {
        match self.dtype.get(1..)? {
            "b1" | "i1" | "u1" => Some(1),
            "i2" | "u2" => Some(2),
            "i4" | "u4" | "f4" => Some(4),
            "i8" | "u8" | "f8" => Some(8),
            _ => None,
        }
    }

    /// Returns the state that the bytes of an element hold, if they hold one.
    fn state_in(&self, bytes: &[u8]) -> Option<u8> {
        let (order, kind) = self.dtype.split_at(1);
        let append = |high: u64, &byte: &u8| high << 8 | u64::from(byte);
        let bits = if order == ">" { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        match kind {
            "f4" => state_of(f32::from_bits(bits as u32).into()),
            "f8" => state_of(f64::from_bits(bits)),
            "i1" => u8::try_from(bits as i8).ok(),
            _ => bits.try_into().ok(),
        }
    }
}

/// Reads a `.npy` file, which must hold a two-dimensional array of states.
pub(super) fn read_saved(bytes: &[u8], builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let invalid = |reason: String| Error::Invalid(format!("the NumPy array {reason}"));
    let damaged = || invalid("is cut short or damaged; fetch the file again".into());
    let header = Header::read(bytes).ok_or_else(damaged)?;
    let size = header
        .element_size()
        .ok_or_else(|| invalid(format!("has elements of type {}; use astype(bool)", quoted(header.dtype))))?;
    let [height, width] = header.shape[..] else {
        return Err(invalid(format!("needs 2 dimensions, not {}", header.shape.len())));
    };
    if width.checked_mul(height).and_then(|cells| cells.checked_mul(size)) != Some(header.elements.len()) {
        return Err(damaged());
    }
    builder.allowance = builder.allowance.less(bytes.len() as u64);
    let mut matrix = Matrix::new(builder)?;
    for y in (0..height).take_while(|_| width > 0) {
        for x in 0..width {
            let number = if header.is_column_major { x * height + y } else { y * width + x };
            let state = header.state_in(&header.elements[number * size..][..size]);
            matrix
                .push(state.ok_or_else(|| invalid(format!("has no whole number from 0 to 255 at [{y}, {x}]")))?, 1)?;
        }
        matrix.end_row();
    }
    matrix.finish(builder)
}
