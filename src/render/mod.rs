//! Pictures of patterns, and plots of runs. The cost follows the pixels, not the cells.
//!
//! ```
//! use life::render::Canvas;
//!
//! let glider: life::Pattern = "bo$2bo$3o!".parse()?;
//! let picture = Canvas::default().with_cell_size(10).draw(&glider)?;
//! assert_eq!(picture.size(), (30, 30));
//! let mut png = Vec::new();
//! picture.write_png(&mut png)?;
//! # Ok::<(), life::Error>(())
//! ```

mod canvas;
mod picture;
mod plot;
mod raster;
mod theme;

pub use canvas::Canvas;
pub use picture::{Picture, write_gif};
pub use plot::{Axes, plot};
pub use raster::Raster;
pub use theme::Theme;
