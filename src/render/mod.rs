//! Pictures of patterns, and plots of runs. The cost follows the pixels, not the cells.
//!
//! All but [`Raster`] needs the Cargo feature `pictures`.

#[cfg(feature = "pictures")]
mod canvas;
#[cfg(feature = "pictures")]
mod picture;
#[cfg(feature = "pictures")]
mod plot;
mod raster;
#[cfg(feature = "pictures")]
mod theme;

pub use raster::Raster;
#[cfg(feature = "pictures")]
pub use {
    canvas::Canvas,
    picture::{Picture, PictureFormat, write_gif},
    plot::{Axes, plot},
    theme::Theme,
};
