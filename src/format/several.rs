//! Reads a stream of many small patterns, such as another program prints.

use super::document::Document;
use super::read::read_text;
use super::reading::options::ReadOptions;
use crate::error::{Error, Result};
use std::io::Read;

/// Reads patterns that follow each other. Each is RLE up to its `!`, with or without a header, or an apgcode on a line of its
/// own. An error names the pattern by its number, from 0.
///
/// ```
/// let text = "x = 3, y = 1\n3o!\nxq4_153\n2o$2o! bo$2bo$3o!";
/// assert_eq!(life::format::read_several(text.as_bytes(), &Default::default())?.len(), 4);
/// # Ok::<(), life::Error>(())
/// ```
pub fn read_several(input: impl Read, options: &ReadOptions) -> Result<Vec<Document>> {
    let (text, allowance) = (read_text(input)?, options.allowance());
    let (mut documents, mut bytes) = (Vec::new(), text.len() as u64);
    let mut add = |piece: String| -> Result<()> {
        let about = |error: Error| error.about(format_args!("pattern {}", documents.len()));
        let document = Document::read(piece.as_bytes(), options).map_err(about)?;
        bytes += document.pattern().bytes() + 2 * size_of::<Document>() as u64;
        documents.push(document);
        allowance.check_memory(bytes)
    };
    let (mut piece, mut has_cells) = (String::new(), false);
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        if line.starts_with('#') {
            piece.extend([line, "\n"]);
        } else if !has_cells && line.starts_with('x') && line.contains('_') && !line.contains('=') {
            piece.clear();
            add(line.into())?;
        } else {
            // A file may lack a last line break, so that the next one's comments follow its `!`.
            let (cells, comment) = line.split_at(line.find("!#").map_or(line.len(), |at| at + 1));
            for part in cells.split_inclusive('!') {
                piece.extend([part, "\n"]);
                has_cells = !part.ends_with('!');
                if !has_cells {
                    add(std::mem::take(&mut piece))?;
                }
            }
            piece.extend([comment, "\n"].into_iter().filter(|_| !comment.is_empty()));
        }
    }
    if has_cells {
        add(piece)?;
    }
    Ok(documents)
}
