//! Taking the terminal over for the viewer, and giving it back however the program ends.

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use ratatui::crossterm::{cursor, execute};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Takes over the terminal captures the mouse, and has pasted text arrive whole and not as keys. Installs a panic hook that restores the terminal.
pub fn take() -> io::Result<DefaultTerminal> {
    let earlier_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        earlier_hook(panic);
    }));
    IS_TAKEN.store(true, SeqCst);
    let terminal = ratatui::try_init()
        .and_then(|terminal| execute!(io::stdout(), EnableMouseCapture, EnableBracketedPaste).map(|()| terminal));
    terminal.inspect_err(|_| restore())
}

/// Returns the terminal to its normal state. Does nothing unless [`take`] was called.
pub fn restore() {
    if IS_TAKEN.swap(false, SeqCst) {
        let _ = execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste, cursor::Show);
        let _ = ratatui::try_restore();
    }
}
