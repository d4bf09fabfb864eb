//! The files of MCell (Mirek's Cellebration).

mod games;
mod read;

pub(super) use read::read;
