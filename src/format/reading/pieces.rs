//! Reading a text a piece at a time, for the formats in which it can be many times as large as its tree.

use super::builder::DocumentBuilder;
use super::decode::Input;
use super::text::Text;
use crate::error::Result;

/// A streaming reader, which takes a text in *pieces*: chunks of whole lines.
pub(crate) trait PieceReader: Sized {
    fn read(&mut self, piece: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()>;

    /// Stores the result in `builder`. An error about the end of the text points into `last_piece`.
    fn finish(self, last_piece: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()>;

    /// Reads a text that is already in memory, as a single piece.
    fn read_whole(mut self, text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        self.read(text, builder)?;
        self.finish(text, builder)
    }

    /// Reads all of `input`, holding only a piece at a time.
    fn read_input(mut self, mut input: Input<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        let (mut piece, mut lines_above) = (String::new(), 0);
        while let Some(next) = input.next_piece(builder.allowance.memory())? {
            lines_above += piece.bytes().filter(|&byte| byte == b'\n').count();
            piece = next;
            self.read(Text::piece(&piece, lines_above), builder)?;
        }
        self.finish(Text::piece(&piece, lines_above), builder)
    }
}
