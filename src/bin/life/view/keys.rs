//! What each key and click means.

use super::controls::Controls;
use super::mode::{Mode, Prompt, Purpose, Quit};
use super::scale::Scale;
use life::Orientation;
use life::edit::Action;
use life::source::Builtin;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

/// How many times `}` doubles the speed and `{` halves it: about a thousandfold.
const MANY_DOUBLINGS: i32 = 10;
const ROWS_PER_PAGE: usize = 10;

pub fn on_key(controls: &mut Controls, key: KeyEvent) {
    controls.message = None;
    // Windows reports AltGr as both Ctrl and Alt.
    if key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT) {
        match (key.code, &controls.mode) {
            (KeyCode::Char('c'), Mode::ConfirmingQuit) => controls.quit = Quit::Now,
            (KeyCode::Char('c'), _) => controls.ask_to_quit(),
            _ => {}
        }
        return;
    }
    // Any key returns to `Mode::Normal`, unless its handler sets another mode.
    match (std::mem::replace(&mut controls.mode, Mode::Normal), key.code) {
        (Mode::Normal, _) if controls.view.stamp.is_some() => on_stamp_key(controls, key),
        (Mode::Normal, _) => on_normal_key(controls, key),
        (_, KeyCode::Esc) | (Mode::Help, _) => {}
        (Mode::Choosing { selected, purpose }, code) => on_list_key(controls, code, selected, purpose),
        (Mode::Typing { prompt, text, .. }, KeyCode::Enter) => controls.answer(prompt, text),
        (Mode::Typing { prompt, mut text, is_suggestion }, code) => {
            match code {
                KeyCode::Char(typed) if is_suggestion => text = typed.into(),
                KeyCode::Char(typed) => text.push(typed),
                KeyCode::Backspace => drop(text.pop()),
                _ => {}
            }
            controls.mode = Mode::Typing { prompt, text, is_suggestion: false };
        }
        (Mode::ConfirmingOverwrite { path, then_quit }, KeyCode::Char('y')) => controls.save(path, then_quit),
        (Mode::ConfirmingQuit, KeyCode::Char('y')) => controls.quit = Quit::Now,
        (Mode::ConfirmingQuit, KeyCode::Char('s')) => controls.ask(Prompt::Save { then_quit: true }),
        (Mode::ConfirmingOverwrite { .. } | Mode::ConfirmingQuit, _) => {}
    }
}

/// Takes pasted text: into the prompt if there is one, and otherwise as the stamp.
pub fn on_paste(controls: &mut Controls, pasted: &str) {
    controls.message = None;
    match &mut controls.mode {
        Mode::Typing { text, is_suggestion, .. } => {
            if std::mem::take(is_suggestion) {
                text.clear();
            }
            *text += &life::printable(pasted.trim());
        }
        Mode::Normal => controls.take_pasted(pasted),
        _ => {}
    }
}

pub fn on_mouse(controls: &mut Controls, mouse: MouseEvent) {
    let scale = controls.scale();
    let (column, row) = scale.first_dot(mouse.column, mouse.row);
    let (columns, rows) = controls.view.camera.dots();
    if column >= columns || row >= rows || !matches!(controls.mode, Mode::Normal) {
        return;
    }
    match mouse.kind {
        MouseEventKind::ScrollUp => controls.view.zoom(1),
        MouseEventKind::ScrollDown => controls.view.zoom(-1),
        MouseEventKind::Down(button) => {
            // A terminal cannot say which half of a character was hit.
            let is_lower_half = button == MouseButton::Right && scale == Scale::HalfBlocks;
            controls.view.cursor = controls.view.camera.cell_at(column, row + u32::from(is_lower_half));
            if controls.view.stamp.is_some() {
                controls.place_stamp();
            } else if controls.view.anchor.is_none() && !matches!(scale, Scale::Braille(_)) {
                controls.toggle_cell();
            }
        }
        _ => {}
    }
}

fn on_normal_key(controls: &mut Controls, key: KeyEvent) {
    match key.code {
        KeyCode::Char(' ') => controls.is_playing = !controls.is_playing,
        KeyCode::Char('n' | '.') => controls.apply(Action::Advance(1u8.into())),
        KeyCode::Char('b' | ',') => controls.apply(Action::StepBack),
        KeyCode::Char('r') => controls.apply_in_sight(Action::Reset),
        KeyCode::Char(']') => controls.pace = controls.pace.doubled(1),
        KeyCode::Char('[') => controls.pace = controls.pace.doubled(-1),
        KeyCode::Char('}') => controls.pace = controls.pace.doubled(MANY_DOUBLINGS),
        KeyCode::Char('{') => controls.pace = controls.pace.doubled(-MANY_DOUBLINGS),
        KeyCode::Char('f') => controls.fit(),
        KeyCode::Char('t') | KeyCode::Enter => controls.toggle_cell(),
        KeyCode::Char('>') => controls.change_pen(1),
        KeyCode::Char('<') => controls.change_pen(-1),
        KeyCode::Char('i') => controls.pick_pen(),
        KeyCode::Char('v') if controls.view.anchor.is_none() => {
            controls.view.anchor = Some(controls.view.cursor.clone())
        }
        KeyCode::Char('v') | KeyCode::Esc => controls.view.anchor = None,
        KeyCode::Char('y') => controls.copy_selection(),
        KeyCode::Char('x') => controls.cut_selection(),
        KeyCode::Char('c') => controls.clear(),
        KeyCode::Char('C') => controls.apply_to_selection(Action::EraseOutside),
        KeyCode::Char('~') => controls.apply_to_selection(Action::Invert),
        KeyCode::Char('u') => controls.apply_in_sight(Action::Undo),
        KeyCode::Char('U') => controls.apply_in_sight(Action::Redo),
        KeyCode::Char('o') => controls.mode = Mode::Choosing { selected: 0, purpose: Purpose::Open },
        KeyCode::Char('p') => controls.mode = Mode::Choosing { selected: 0, purpose: Purpose::Stamp },
        KeyCode::Char('g') => controls.ask(Prompt::Generation),
        KeyCode::Char('O') => controls.ask(Prompt::Open),
        KeyCode::Char('I') => controls.identify(),
        KeyCode::Char('d') => controls.ask(Prompt::Density),
        KeyCode::Char('R') => controls.ask(Prompt::Rule),
        KeyCode::Char('s') => controls.ask(Prompt::Save { then_quit: false }),
        KeyCode::Char('?') => controls.mode = Mode::Help,
        KeyCode::Char('q') => controls.ask_to_quit(),
        _ => on_camera_key(controls, key),
    }
}

fn on_stamp_key(controls: &mut Controls, key: KeyEvent) {
    match key.code {
        KeyCode::Char('r') => controls.view.turn_stamp(Orientation::ROT_90),
        KeyCode::Char('f') => controls.view.turn_stamp(Orientation::FLIP_X),
        KeyCode::Char('n' | '.') => controls.step_stamp(1),
        KeyCode::Char('b' | ',') => controls.step_stamp(-1),
        KeyCode::Enter => {
            controls.place_stamp();
            controls.view.stamp = None;
        }
        KeyCode::Char('q') | KeyCode::Esc => controls.view.stamp = None,
        _ => on_camera_key(controls, key),
    }
}

fn on_camera_key(controls: &mut Controls, key: KeyEvent) {
    let (right, down) = match key.code {
        KeyCode::Char('+' | '=') => return controls.view.zoom(1),
        KeyCode::Char('-' | '_') => return controls.view.zoom(-1),
        KeyCode::Left | KeyCode::Char('h' | 'H') => (-1, 0),
        KeyCode::Right | KeyCode::Char('l' | 'L') => (1, 0),
        KeyCode::Up | KeyCode::Char('k' | 'K') => (0, -1),
        KeyCode::Down | KeyCode::Char('j' | 'J') => (0, 1),
        _ => return,
    };
    let has_shift = key.modifiers.contains(KeyModifiers::SHIFT) || matches!(key.code, KeyCode::Char('A'..='Z'));
    if has_shift {
        let (columns, rows) = controls.view.camera.dots();
        controls.view.pan(right * i64::from(columns / 4), down * i64::from(rows / 4));
        return;
    }
    // Where single cells cannot be told apart, the cursor moves by whole characters.
    let scale = controls.scale();
    let (across, along) = if scale.shows_single_cells() { (1, 1) } else { scale.dots_per_character() };
    controls.view.move_cursor(right * i64::from(across), down * i64::from(along));
}

fn on_list_key(controls: &mut Controls, code: KeyCode, selected: usize, purpose: Purpose) {
    let builtins = Builtin::all();
    let count = builtins.len();
    let selected = match code {
        KeyCode::Enter => {
            let document = builtins[selected].document();
            match purpose {
                Purpose::Open => controls.open(document),
                Purpose::Stamp => controls.view.stamp = Some(document.pattern().clone()),
            }
            return;
        }
        KeyCode::Char('q') => return,
        KeyCode::Up => (selected + count - 1) % count,
        KeyCode::Down => (selected + 1) % count,
        KeyCode::PageUp => selected.saturating_sub(ROWS_PER_PAGE),
        KeyCode::PageDown => (selected + ROWS_PER_PAGE).min(count - 1),
        KeyCode::Char(letter) => {
            let mut following = (1..=count).map(|step| (selected + step) % count);
            following.find(|&number| builtins[number].name().starts_with(letter)).unwrap_or(selected)
        }
        _ => selected,
    };
    controls.mode = Mode::Choosing { selected, purpose };
}
