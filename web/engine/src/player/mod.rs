//! All that the page needs to open, run, edit and save a pattern.

mod catalogue;
mod edit;
mod export;
mod pace;
mod report;
mod session;
mod view_state;
mod viewport;
