//! The viewer's state changes, without a terminal or a second thread.

use super::controls::Controls;
use super::keys::{on_key, on_mouse, on_paste};
use super::mode::Mode;
use super::scale::{self, Scale};
use super::screen;
use super::worker::serve;
use life::edit::{Action, Editor, Fate};
use life::format::{Document, ReadOptions};
use life::source::Builtin;
use life::{Limits, Pattern, Settings, parse_count};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

struct Session {
    editor: Editor,
    controls: Controls,
}

impl Session {
    fn on(text: &str) -> Self {
        let document = Builtin::named(text)
            .map_or_else(|| Document::read(text.as_bytes(), &ReadOptions::default()).unwrap(), Builtin::document);
        let editor = Editor::new(document, &Settings::default()).unwrap();
        Self { controls: Controls::new(editor.state().clone(), (52, 23).into()), editor }
    }

    fn serve_requests(&mut self) {
        for request in std::mem::take(&mut self.controls.requests) {
            self.controls.take_reply(serve(&mut self.editor, request, &Limits::default()));
        }
    }

    fn settle(&mut self) -> &mut Self {
        self.serve_requests();
        self.controls.run_deferred();
        self.serve_requests();
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            on_key(&mut self.controls, if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into());
            self.settle();
        }
        self
    }

    fn cells(&self) -> Vec<(i64, i64)> {
        self.controls.state.pattern().cells().unwrap()
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        let mut terminal = ratatui::Terminal::new(ratatui::backend::TestBackend::new(width, height)).unwrap();
        scale::resize(&mut self.controls.view.camera, screen::Areas::of(terminal.get_frame().area()).field.as_size());
        terminal.draw(|frame| screen::draw(frame, &self.controls, false)).unwrap();
        terminal.backend().to_string()
    }
}

#[test]
fn a_selection_is_cut_copied_cleared_and_filled() {
    assert_eq!(Session::on("3o!").press("vlxjj\n").cells(), [(0, 0), (2, 2), (3, 2)]);
    assert_eq!(Session::on("3o!").press("vlyrjjj\n").cells(), [(0, 0), (1, 0), (2, 0), (2, 3), (2, 4)]);
    assert_eq!(Session::on("3o!").press("vhc").cells(), [(2, 0)]);
    assert_eq!(Session::on(".").press("vljd1\n").cells(), [(0, 0), (1, 0), (0, 1), (1, 1)]);
    assert!(Session::on("3o!").press("jvly").screen(80, 24).contains("select some cells first"));
}

#[test]
fn a_cut_during_a_step_holds_the_cells_that_it_removes() {
    let mut session = Session::on("3o!");
    session.press("hkvlljj");
    for key in ['n', 'x'] {
        on_key(&mut session.controls, KeyCode::Char(key).into());
    }
    assert_eq!(session.settle().cells(), []);
    assert_eq!(session.controls.view.stamp.as_ref().unwrap().cells().unwrap(), [(1, -1), (1, 0), (1, 1)]);
}

#[test]
fn drawing_stepping_back_resetting_and_undoing() {
    let (mut session, row, column) = (Session::on("."), [(0, 0), (1, 0), (2, 0)], [(1, -1), (1, 0), (1, 1)]);
    assert_eq!(session.press("tltlt").cells(), row);
    assert_eq!(session.press("nnn").cells(), column);
    assert_eq!(session.controls.state.fate, Some(Fate::Oscillates(2u8.into())));
    assert_eq!(session.press("b").cells(), row);
    assert_eq!(session.press("b").cells(), column);
    assert_eq!(*session.press("r").controls.state.pattern(), "3o!".parse().unwrap());
    assert_eq!(session.press("c").cells(), []);
    assert_eq!(session.press("uu").cells(), column);
    assert_eq!(session.press("uu").cells(), row[..2]);
    assert_eq!(session.press("n").controls.state.fate, Some(Fate::Died));
}

#[test]
fn a_click_toggles_the_cell_under_it() {
    let mut session = Session::on(".");
    on_mouse(
        &mut session.controls,
        MouseEvent { kind: MouseEventKind::Down(MouseButton::Left), column: 31, row: 9, modifiers: KeyModifiers::NONE },
    );
    assert_eq!(session.settle().cells(), [(2, -2)]);
    assert_eq!(session.screen(80, 24).lines().nth(9).unwrap().chars().nth(1 + 31), Some('▓'));
}

#[test]
fn a_stamp_turns_and_wraps_on_a_torus() {
    let mut session = Session::on("x = 0, y = 0, rule = B3/S23:T10,10\n!");
    assert_eq!(session.press("pbbb\nrjjjj\n").cells(), [(0, -5), (0, 3), (0, 4)]);
    let glider = Builtin::named("glider").unwrap().document().pattern().oriented(life::Orientation::FLIP_X).unwrap();
    assert_eq!(Session::on(".").press("pgg\nf\n").cells(), glider.shifted(-1, -1).unwrap().cells().unwrap());
}

#[test]
fn a_stamp_is_stepped_and_a_selection_is_inverted_or_kept_alone() {
    assert_eq!(Session::on(".").press("pbbb\nnnb\n").cells(), [(0, -1), (0, 0), (0, 1)]);
    assert_eq!(Session::on("3o!").press("vlj~").cells(), [(0, 0), (1, 1), (2, 1)]);
    assert_eq!(Session::on("3o!").press("vlC").cells(), [(1, 0), (2, 0)]);
    assert_eq!(Session::on("3o!").press("g-40, 9\nt").cells(), [(0, 0), (1, 0), (2, 0), (-40, 9)]);
}

#[test]
fn a_script_starts_play_once_and_not_again_when_an_opening_fails() {
    let mut session = Session::on("#C [[ AUTOSTART ]]\nx = 3, y = 1\n3o!");
    assert!(session.controls.is_playing);
    assert!(!session.press("Onothing-of-that-name\n").controls.is_playing);
}

#[test]
fn the_rule_and_a_random_fill_are_asked_for() {
    let mut session = Session::on("x = 0, y = 0, rule = B3/S23:P8,5\n!");
    assert_eq!(session.press("d1\n").cells().len(), 40);
    assert_eq!(session.press("Rhighlife\n").controls.state.pattern().rule_string(), "B36/S23:P8,5");
    assert!(session.press("RB9\n").screen(80, 24).contains("not a valid rule"));
    assert_eq!(
        Session::on("x = 0, y = 0, rule = B3/S23:P8,5\n!").press("Rlife:\n").controls.state.pattern().grid(),
        None
    );
}

#[test]
fn unsaved_edits_are_not_lost_without_a_question() {
    assert!(Session::on("glider").press("nq").controls.is_done());
    let (mut session, folder) = (Session::on("glider"), tempfile::tempdir().unwrap());
    assert!(!session.press("tq").controls.is_done() && matches!(session.controls.mode, Mode::ConfirmingQuit));
    assert!(!session.press(&format!("s{}/absent/a.rle\n", folder.path().display())).controls.is_done());
    let path = folder.path().join("a.rle");
    std::fs::write(&path, "older").unwrap();
    assert!(session.press(&format!("s{}\n", path.display())).screen(200, 24).contains("Replace"));
    assert!(session.press("y").controls.is_done());
    assert_eq!(std::fs::read_to_string(path).unwrap().parse::<Pattern>().unwrap().cells().unwrap(), session.cells());
}

#[test]
fn boxes_are_as_wide_as_their_longest_line() {
    for (key, longest) in [("?", "a bare : after it drops the grid"), ("p", "whose inner corners blink.")] {
        let screen = Session::on("o!").press(key).screen(90, 24);
        assert!(screen.contains(longest), "{screen}");
    }
}

#[test]
fn fitting_shows_all_of_a_universe_of_any_size_on_a_screen_of_any_size() {
    let mut session = Session::on("gosper");
    assert_eq!(session.controls.scale(), Scale::HalfBlocks);
    session.controls.apply(Action::Advance(parse_count("4e100").unwrap()));
    let screen = session.settle().press("f").screen(80, 24);
    assert!(
        screen.contains("4.000e100")
            && screen.lines().filter(|line| line.contains(|c| ('⠁'..='⣿').contains(&c))).count() > 11,
        "{screen}"
    );
    for (keys, size) in ["", "?", "p", "\n", "qs"]
        .into_iter()
        .flat_map(|keys| [(1, 1), (2, 2), (20, 3), (55, 8)].map(|size| (keys, size)))
    {
        assert_eq!(session.press(keys).screen(size.0, size.1).lines().count(), usize::from(size.1));
    }
}

#[test]
fn a_character_typed_with_altgr_on_windows_counts() {
    let mut session = Session::on("glider");
    session.press("R");
    for (typed, modifiers) in [('@', KeyModifiers::CONTROL | KeyModifiers::ALT), ('x', KeyModifiers::CONTROL)] {
        on_key(&mut session.controls, KeyEvent::new(KeyCode::Char(typed), modifiers));
    }
    assert!(matches!(&session.controls.mode, Mode::Typing { text, .. } if text == "@"));
}

#[test]
fn cells_are_drawn_in_the_state_that_was_chosen_or_picked_up() {
    let mut session = Session::on("x = 1, y = 1, rule = WireWorld\nC!");
    session.controls.view.cursor = (0.into(), 0.into());
    session.press("ilt>lt>lt<<lt");
    let states = |session: &Session| session.controls.state.pattern().states().unwrap();
    assert_eq!(states(&session), [(0, 0, 3), (1, 0, 3), (2, 0, 1), (3, 0, 2), (4, 0, 3)]);
    assert!(session.screen(80, 24).contains("cursor, on state 3"));
    assert!(session.press("R/2/3\n").screen(80, 24).contains("are now empty"));
    assert_eq!(states(&session), [(2, 0, 1), (3, 0, 2)]);
}

#[test]
fn a_paste_becomes_the_stamp_and_other_keys_go_to_identify_and_open() {
    let mut session = Session::on("block");
    on_paste(&mut session.controls, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!");
    assert_eq!(session.controls.view.stamp.take().unwrap().population(), 5u8.into());
    assert_eq!(session.settle().controls.state.summary.population, 4u8.into());
    session.press("Oglider\ng1e9\nI");
    assert_eq!(session.controls.state.summary.generation, parse_count("1e9").unwrap());
    assert!(format!("{:?}", session.controls.message).contains("spaceship, period 4, c/4 diagonal, glider"));
}
