//! Pictures of patterns, and plots of runs. The cost follows the pixels, not the cells.
//!
//! All but [`Raster`] needs the Cargo feature `pictures`.

#[cfg(feature = "pictures")]
mod canvas;
#[cfg(feature = "pictures")]
mod counter;
#[cfg(feature = "pictures")]
mod dots;
#[cfg(feature = "pictures")]
mod encode;
#[cfg(feature = "pictures")]
mod picture;
#[cfg(feature = "pictures")]
mod plot;
mod raster;
#[cfg(feature = "pictures")]
mod state_colours;
#[cfg(feature = "pictures")]
mod theme;

pub use raster::Raster;
#[cfg(feature = "pictures")]
pub use {
    canvas::Canvas,
    encode::write_gif,
    picture::{Picture, PictureFormat},
    plot::{Axes, plot},
    theme::Theme,
};
#[cfg(feature = "pictures")]
pub(crate) use {counter::Counter, encode::write_gif_within};
