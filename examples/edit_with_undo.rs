//! Puts a block in a glider's way, watches both vanish, and takes the block back.
//!
//! `cargo run --example edit_with_undo`

use life::edit::{Action, Editor};
use life::source::Loader;
use life::{Limits, Settings};

fn main() -> life::Result<()> {
    let glider = Loader::default().load("glider")?.document;
    let block = Loader::default().load("block")?.document.pattern().shifted(8, 6)?;
    let mut editor = Editor::new(glider, &Settings::default())?;

    let actions = [
        ("stamp a block", Action::Stamp(block)),
        ("run", Action::Advance(100u8.into())),
        ("step back", Action::StepBack),
        ("undo the run", Action::Undo),
        ("undo the stamp", Action::Undo),
        ("run", Action::Advance(100u8.into())),
    ];
    for (what, action) in actions {
        editor.apply(action, &Limits::default())?;
        let summary = &editor.state().summary;
        println!("{what:15} generation {:3}, population {}", summary.generation, summary.population);
    }
    println!("{}", editor.state().pattern());
    Ok(())
}
