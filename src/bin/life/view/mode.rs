//! The viewer's input modes, prompts and messages.

use std::path::PathBuf;

/// The input mode, which decides what a key does.
#[derive(Clone, Debug)]
pub enum Mode {
    /// No dialog is open. There may be a selection or a stamp.
    Normal,
    Help,
    /// The list of built-in patterns is open.
    Choosing {
        selected: usize,
        purpose: Purpose,
    },
    /// A prompt is open. `is_suggestion` is true while `text` is a suggestion, which typing replaces.
    Typing {
        prompt: Prompt,
        text: String,
        is_suggestion: bool,
    },
    ConfirmingOverwrite {
        path: PathBuf,
        then_quit: bool,
    },
    ConfirmingQuit,
}

/// What to do with the built-in pattern that the user chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Density,
    Generation,
    /// A file to open, or any other name of a pattern.
    Open,
    Rule,
    Save {
        then_quit: bool,
    },
}

/// Whether the user has asked to quit. `IfSaved` waits for pending requests, and asks first if edits are unsaved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quit {
    No,
    IfSaved,
    Now,
}

/// A message that is shown until the next key press.
#[derive(Clone, Debug)]
pub enum Message {
    Note(String),
    Failure(String),
}
