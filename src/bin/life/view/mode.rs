//! What the viewer is waiting for.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub enum Mode {
    /// Also while there is a selection or a stamp.
    Normal,
    Help,
    /// Among the built-ins.
    Choosing {
        selected: usize,
        purpose: Purpose,
    },
    /// `is_offered` while the text is a suggestion, which typing replaces.
    Typing {
        prompt: Prompt,
        text: String,
        is_offered: bool,
    },
    ConfirmingOverwrite {
        path: PathBuf,
        then_quit: bool,
    },
    ConfirmingQuit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Density,
    Rule,
    Save { then_quit: bool },
}

/// How far quitting has come. It waits for the requests that are under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quit {
    No,
    IfSaved,
    Now,
}

/// What the viewer has to say, until the next key.
#[derive(Clone, Debug)]
pub enum Message {
    Note(String),
    Failure(String),
}
