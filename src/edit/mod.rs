//! The state of an interactive editor, with no terminal, window or disk in it.
//!
//! An [`Editor`] holds the pattern and its history, and changes only by an [`Action`]. An action can take
//! long, so a front end keeps the editor on another thread and draws from copies of its [`State`]. What
//! must answer at once stays with the front end: the [`View`], with its camera, cursor and selection,
//! and the [`Pace`] of play. Where a thread cannot be interrupted, the editor goes to a generation in
//! [time slices](Editor::approach). A [`Painter`] makes the picture for a screen of pixels.
//!
//! ```
//! use life::edit::{Action, Editor};
//! use life::{Limits, Pattern, Settings};
//!
//! let domino: Pattern = "2o!".parse()?;
//! let mut editor = Editor::new(domino.clone().into(), &Settings::default())?;
//! editor.apply(Action::Draw(2.into(), 0.into(), 1), &Limits::default())?;
//! assert_eq!(editor.state().summary.population, 3u8.into());
//! editor.apply(Action::Undo, &Limits::default())?;
//! assert_eq!(*editor.state().pattern(), domino);
//! # Ok::<(), life::Error>(())
//! ```

mod action;
mod camera;
mod editor;
mod excerpt;
mod fate;
mod history;
mod navigation;
mod pace;
mod painter;
mod paste_mode;
mod projection;
mod proposals;
mod script;
mod state;
mod tools;
mod view;

pub use action::Action;
#[doc(hidden)]
pub use camera::Camera;
pub use camera::Cell;
pub use editor::Editor;
pub use excerpt::Excerpt;
pub use fate::Fate;
pub use pace::Pace;
pub use painter::{Frame, Painter};
pub use paste_mode::PasteMode;
pub use projection::Pixel;
pub use proposals::{Proposal, Proposals, Question};
pub use script::Script;
pub use state::{State, Target};
#[doc(hidden)]
pub use view::View;
