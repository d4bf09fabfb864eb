//! The viewer's state changes, without a terminal or a second thread.

use super::camera::Scale;
use super::editor::{Editor, Mode};
use super::screen;
use super::world::{Command, World};
use crate::builtins::{BUILTINS, Builtin};
use life::format::{Document, ReadOptions};
use life::{Limits, Pattern, Settings, parse_count};
use ratatui::crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

struct Session {
    world: World,
    editor: Editor,
}

impl Session {
    fn on(text: &str) -> Self {
        let document = Builtin::find(text)
            .map_or_else(|| Document::read(text.as_bytes(), &ReadOptions::default()).unwrap(), Builtin::document);
        let world = World::new(document, Settings::default());
        Self { editor: Editor::new(world.now.clone(), (52, 23)), world }
    }

    fn settle(&mut self) -> &mut Self {
        for command in std::mem::take(&mut self.editor.commands) {
            self.world.obey(command, &Limits::default());
            self.editor.update(self.world.now.clone(), true);
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.editor.on_key(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into());
            self.settle();
        }
        self
    }

    fn cells(&self) -> Vec<(i64, i64)> {
        self.editor.now.pattern().cells().unwrap()
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        let mut terminal = ratatui::Terminal::new(ratatui::backend::TestBackend::new(width, height)).unwrap();
        self.editor.camera.size = screen::areas(terminal.get_frame().area())[0].as_size().into();
        terminal.draw(|frame| screen::draw(frame, &self.editor, false)).unwrap();
        terminal.backend().to_string()
    }
}

#[test]
fn every_built_in_has_a_name_a_line_and_cells() {
    assert_eq!(BUILTINS.len(), std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap().count());
    for document in BUILTINS.iter().map(|builtin| builtin.document()) {
        assert!(
            document.name().is_some()
                && document.comments().len() == 1
                && document.warnings().is_empty()
                && !document.pattern().is_empty()
        );
    }
}

#[test]
fn drawing_stepping_back_resetting_and_undoing() {
    let (mut session, row, column) = (Session::on("."), [(0, 0), (1, 0), (2, 0)], [(1, -1), (1, 0), (1, 1)]);
    assert_eq!(session.press("tltlt").cells(), row);
    assert_eq!(session.press("nnn").cells(), column);
    assert_eq!(session.editor.now.fate.as_deref(), Some("repeats, period 2"));
    assert_eq!(session.press("b").cells(), row);
    assert_eq!(session.press("b").cells(), column);
    assert_eq!(*session.press("r").editor.now.pattern(), "3o!".parse().unwrap());
    assert_eq!(session.press("c").cells(), []);
    assert_eq!(session.press("uu").cells(), row[..2]);
    assert_eq!(session.press("n").editor.now.fate.as_deref(), Some("has died"));
}

#[test]
fn a_click_toggles_the_cell_under_it() {
    let mut session = Session::on(".");
    session.editor.on_mouse(MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column: 31,
        row: 9,
        modifiers: KeyModifiers::NONE,
    });
    assert_eq!(session.settle().cells(), [(2, -2)]);
    assert_eq!(session.screen(80, 24).lines().nth(9).unwrap().chars().nth(1 + 31), Some('▓'));
}

#[test]
fn a_stamp_turns_and_wraps_on_a_torus() {
    let mut session = Session::on("x = 0, y = 0, rule = B3/S23:T10,10\n!");
    assert_eq!(session.press("pbbb\nrjjjj\n").cells(), [(0, -5), (0, 3), (0, 4)]);
    let glider = Builtin::find("glider").unwrap().document().pattern().flipped().unwrap();
    assert_eq!(Session::on(".").press("pgg\nf\n").cells(), glider.shifted(-1, -1).unwrap().cells().unwrap());
}

#[test]
fn the_rule_and_a_random_fill_are_asked_for() {
    let mut session = Session::on("x = 0, y = 0, rule = B3/S23:P8,5\n!");
    assert_eq!(session.press("d1\n").cells().len(), 40);
    assert_eq!(session.press("Rhighlife\n").editor.now.pattern().rule_string(), "B36/S23:P8,5");
    assert!(session.press("RB9\n").screen(80, 24).contains("not a valid rule"));
}

#[test]
fn unsaved_edits_are_not_lost_without_a_question() {
    assert!(Session::on("glider").press("nq").editor.is_done());
    let (mut session, folder) = (Session::on("glider"), tempfile::tempdir().unwrap());
    assert!(!session.press("tq").editor.is_done() && matches!(session.editor.mode, Mode::ConfirmingQuit));
    assert!(!session.press(&format!("s{}/absent/a.rle\n", folder.path().display())).editor.is_done());
    let path = folder.path().join("a.rle");
    std::fs::write(&path, "older").unwrap();
    assert!(session.press(&format!("s{}\n", path.display())).screen(200, 24).contains("Replace"));
    assert!(session.press("y").editor.is_done());
    assert_eq!(std::fs::read_to_string(path).unwrap().parse::<Pattern>().unwrap().cells().unwrap(), session.cells());
}

#[test]
fn fitting_shows_all_of_a_universe_of_any_size_on_a_screen_of_any_size() {
    let mut session = Session::on("gosper");
    assert_eq!(session.editor.camera.scale, Scale::HalfBlocks);
    session.editor.commands.push(Command::Advance(parse_count("4e100").unwrap()));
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
