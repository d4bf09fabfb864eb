//! Pictures of patterns, and plots of runs. Drawing time depends on the number of pixels, not of cells.
//!
//! Everything except [`Raster`] and [`Theme`] needs the Cargo feature `pictures`.

#[cfg(feature = "pictures")]
mod animation;
#[cfg(feature = "pictures")]
mod canvas;
#[cfg(feature = "pictures")]
mod counter;
#[cfg(feature = "pictures")]
mod dots;
#[cfg(feature = "pictures")]
mod encode;
mod icons;
#[cfg(feature = "pictures")]
mod lzw;
#[cfg(feature = "pictures")]
mod picture;
#[cfg(feature = "pictures")]
mod plot;
mod raster;
mod screen_colours;
#[cfg_attr(not(feature = "pictures"), allow(dead_code, reason = "a screen needs only part of what pictures do"))]
mod state_colours;
#[cfg_attr(not(feature = "pictures"), allow(dead_code, reason = "as above"))]
mod theme;

pub(crate) use icons::{CellIcons, LEAST_CELL_FOR_ICONS};
pub use raster::Raster;
pub(crate) use screen_colours::{ScreenColours, opaque};
pub use theme::Theme;
#[cfg(feature = "pictures")]
pub(crate) use {animation::write_gif, counter::Counter};
#[cfg(feature = "pictures")]
pub use {
    canvas::Canvas,
    picture::{Picture, PictureFormat},
    plot::{Axes, plot},
};
