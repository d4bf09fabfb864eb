//! What the user's keys and clicks mean. It knows no terminal, and only issues commands to the world.

use super::camera::{Camera, Cell, Scale};
use super::world::{Command, Snapshot};
use crate::builtins::BUILTINS;
use crate::values;
use life::{BigUint, Pattern};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use std::path::PathBuf;
use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(33);
/// Speeds below this are 2^speed generations a second. From here on they are 2^k a frame.
const EVERY_FRAME: u32 = 5;
const TOP_SPEED: u32 = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Density,
    Rule,
    Save { then_quit: bool },
}

#[derive(Clone, Debug)]
pub enum Mode {
    Normal,
    Help,
    Choosing {
        selected: usize,
        to_stamp: bool,
    },
    /// With its corner at the origin.
    Stamping(Pattern),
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

/// How far quitting has come. It waits for the commands that are under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quit {
    No,
    IfSaved,
    Now,
}

pub struct Editor {
    pub now: Snapshot,
    pub camera: Camera,
    pub cursor: Cell,
    pub mode: Mode,
    pub is_playing: bool,
    pub quit: Quit,
    /// For the world, in order.
    pub commands: Vec<Command>,
    speed: u32,
    file_name: String,
    has_saved: bool,
    fits_next: bool,
}

impl Editor {
    pub fn new(now: Snapshot, size: (u16, u16)) -> Self {
        let camera = Camera { centre: Cell::default(), scale: Scale::Large, size };
        let (mode, file_name) = (Mode::Normal, "pattern.rle".into());
        let mut editor = Self {
            now,
            camera,
            cursor: Cell::default(),
            mode,
            is_playing: false,
            quit: Quit::No,
            commands: Vec::new(),
            speed: 4,
            file_name,
            has_saved: false,
            fits_next: false,
        };
        editor.fit();
        editor
    }

    /// Takes in what the world has done. `is_idle` says that no command is left.
    pub fn update(&mut self, now: Snapshot, is_idle: bool) {
        self.is_playing &= now.message.is_ok();
        self.now = now;
        if is_idle && std::mem::take(&mut self.fits_next) {
            self.fit();
        }
    }

    /// Whether to end, once no command is left. Unsaved edits bring a question instead.
    pub fn is_done(&mut self) -> bool {
        if self.quit == Quit::IfSaved && self.now.has_unsaved_edits {
            (self.quit, self.mode) = (Quit::No, Mode::ConfirmingQuit);
        }
        self.quit != Quit::No
    }

    /// The generations in one step of playing, and the time from one to the next.
    pub fn pace(&self) -> (BigUint, Duration) {
        match self.speed.checked_sub(EVERY_FRAME) {
            Some(exponent) => (BigUint::from(1u8) << exponent, FRAME),
            None => (1u8.into(), Duration::from_secs(1) / (1 << self.speed)),
        }
    }

    pub fn speed_in_words(&self) -> String {
        match self.speed.checked_sub(EVERY_FRAME) {
            Some(exponent @ 0..10) => format!("{} a frame", 1 << exponent),
            Some(exponent) => format!("2^{exponent} a frame"),
            None => format!("{} a second", 1 << self.speed),
        }
    }

    /// The stamp where it would land.
    pub fn placed_stamp(&self) -> Option<Pattern> {
        let Mode::Stamping(stamp) = &self.mode else {
            return None;
        };
        let bounds = stamp.bounding_box()?;
        stamp.shifted(&self.cursor.0 - bounds.x_max() / 2, &self.cursor.1 - bounds.y_max() / 2).ok()
    }

    pub fn on_key(&mut self, key: KeyEvent) {
        self.now.message = Ok(String::new());
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            match (key.code, &self.mode) {
                (KeyCode::Char('c'), Mode::ConfirmingQuit) => self.quit = Quit::Now,
                (KeyCode::Char('c'), _) => self.ask_to_quit(),
                _ => {}
            }
            return;
        }
        match (std::mem::replace(&mut self.mode, Mode::Normal), key.code) {
            (_, KeyCode::Esc) | (Mode::Help, _) => {}
            (Mode::Normal, _) => self.on_normal_key(key),
            (Mode::Choosing { selected, to_stamp }, code) => self.on_list_key(code, selected, to_stamp),
            (Mode::Stamping(stamp), _) => self.on_stamp_key(key, stamp),
            (Mode::Typing { prompt, text, .. }, KeyCode::Enter) => self.on_answer(prompt, text),
            (Mode::Typing { prompt, mut text, is_offered }, code) => {
                match code {
                    KeyCode::Char(typed) if is_offered => text = typed.into(),
                    KeyCode::Char(typed) => text.push(typed),
                    KeyCode::Backspace => drop(text.pop()),
                    _ => {}
                }
                self.mode = Mode::Typing { prompt, text, is_offered: false };
            }
            (Mode::ConfirmingOverwrite { path, then_quit }, KeyCode::Char('y')) => self.save(path, then_quit),
            (Mode::ConfirmingQuit, KeyCode::Char('y')) => self.quit = Quit::Now,
            (Mode::ConfirmingQuit, KeyCode::Char('s')) => self.ask(Prompt::Save { then_quit: true }),
            (Mode::ConfirmingOverwrite { .. } | Mode::ConfirmingQuit, _) => {}
        }
    }

    pub fn on_mouse(&mut self, mouse: MouseEvent) {
        let is_on_field = mouse.column < self.camera.size.0 && mouse.row < self.camera.size.1;
        match mouse.kind {
            _ if !is_on_field || !matches!(self.mode, Mode::Normal | Mode::Stamping(_)) => {}
            MouseEventKind::ScrollUp => self.zoom(Scale::closer),
            MouseEventKind::ScrollDown => self.zoom(Scale::further),
            MouseEventKind::Down(button) => {
                // A terminal cannot say which half of a character was hit.
                let (column, row) = self.camera.scale.dots((mouse.column, mouse.row));
                self.cursor = self.camera.cell_at((
                    column,
                    row + u32::from(button == MouseButton::Right && self.camera.scale == Scale::HalfBlocks),
                ));
                if let Some(stamp) = self.placed_stamp() {
                    self.command(Command::Stamp(stamp));
                } else if !matches!(self.camera.scale, Scale::Braille(_)) {
                    self.toggle();
                }
            }
            _ => {}
        }
    }

    fn on_normal_key(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Char(' ') => self.is_playing = !self.is_playing,
            KeyCode::Char('n' | '.') => self.command(Command::Advance(1u8.into())),
            KeyCode::Char('b' | ',') => self.command(Command::StepBack),
            KeyCode::Char('r') => self.command(Command::Reset),
            KeyCode::Char(']') => self.speed = (self.speed + 1).min(TOP_SPEED),
            KeyCode::Char('[') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Char('}') => self.speed = (self.speed + 10).min(TOP_SPEED),
            KeyCode::Char('{') => self.speed = self.speed.saturating_sub(10),
            KeyCode::Char('f') => self.fit(),
            KeyCode::Char('t') | KeyCode::Enter => self.toggle(),
            KeyCode::Char('c') => self.command(Command::Clear),
            KeyCode::Char('u') => self.command(Command::Undo),
            KeyCode::Char(key @ ('p' | 'o')) => self.mode = Mode::Choosing { selected: 0, to_stamp: key == 'p' },
            KeyCode::Char('d') => self.ask(Prompt::Density),
            KeyCode::Char('R') => self.ask(Prompt::Rule),
            KeyCode::Char('s') => self.ask(Prompt::Save { then_quit: false }),
            KeyCode::Char('?') => self.mode = Mode::Help,
            KeyCode::Char('q') => self.ask_to_quit(),
            _ => self.on_camera_key(key),
        }
    }

    fn on_camera_key(&mut self, key: KeyEvent) {
        let (right, down) = match key.code {
            KeyCode::Char('+' | '=') => return self.zoom(Scale::closer),
            KeyCode::Char('-' | '_') => return self.zoom(Scale::further),
            KeyCode::Left | KeyCode::Char('h' | 'H') => (-1, 0),
            KeyCode::Right | KeyCode::Char('l' | 'L') => (1, 0),
            KeyCode::Up | KeyCode::Char('k' | 'K') => (0, -1),
            KeyCode::Down | KeyCode::Char('j' | 'J') => (0, 1),
            _ => return,
        };
        let pans = key.modifiers.contains(KeyModifiers::SHIFT) || matches!(key.code, KeyCode::Char('A'..='Z'));
        let (columns, rows) = self.camera.dots();
        let stride = match self.camera.scale {
            _ if pans => (columns / 4, rows / 4),
            Scale::Braille(1..) => (2, 4),
            _ => (1, 1),
        };
        let by = (right * i64::from(stride.0), down * i64::from(stride.1));
        self.cursor = self.camera.offset(&self.cursor, by);
        if pans || self.camera.dot_of(&self.cursor).is_none() {
            self.camera.centre = self.camera.offset(&self.camera.centre, by);
        }
    }

    fn on_list_key(&mut self, code: KeyCode, selected: usize, to_stamp: bool) {
        let count = BUILTINS.len();
        let selected = match code {
            KeyCode::Enter if to_stamp => {
                return self.mode = Mode::Stamping(BUILTINS[selected].document().pattern().clone());
            }
            KeyCode::Enter => {
                self.fits_next = true;
                return self.command(Command::Open(BUILTINS[selected].document()));
            }
            KeyCode::Char('q') => return,
            KeyCode::Up => (selected + count - 1) % count,
            KeyCode::Down => (selected + 1) % count,
            KeyCode::PageUp => selected.saturating_sub(10),
            KeyCode::PageDown => (selected + 10).min(count - 1),
            KeyCode::Char(letter) => (1..=count)
                .map(|step| (selected + step) % count)
                .find(|&at| BUILTINS[at].name().starts_with(letter))
                .unwrap_or(selected),
            _ => selected,
        };
        self.mode = Mode::Choosing { selected, to_stamp };
    }

    fn on_stamp_key(&mut self, key: KeyEvent, stamp: Pattern) {
        let turned = match key.code {
            KeyCode::Char('r') => stamp.rotated(),
            KeyCode::Char('f') => stamp.flipped(),
            KeyCode::Char('q') => return,
            _ => Ok(stamp.clone()),
        };
        self.mode = Mode::Stamping(turned.unwrap_or(stamp));
        match self.placed_stamp().filter(|_| key.code == KeyCode::Enter) {
            Some(placed) => {
                self.command(Command::Stamp(placed));
                self.mode = Mode::Normal;
            }
            None => self.on_camera_key(key),
        }
    }

    fn ask(&mut self, prompt: Prompt) {
        let text = match prompt {
            Prompt::Density => "0.35".into(),
            Prompt::Rule => self.now.pattern().rule_string(),
            Prompt::Save { .. } => self.file_name.clone(),
        };
        (self.mode, self.is_playing) = (Mode::Typing { prompt, text, is_offered: true }, false);
    }

    fn on_answer(&mut self, prompt: Prompt, text: String) {
        let grid = self.now.pattern().grid().copied();
        let command = match prompt {
            Prompt::Density => values::share(&text).and_then(|density| {
                Ok(Command::Fill(
                    grid.and_then(|grid| grid.rect())
                        .or_else(|| self.camera.visible())
                        .ok_or("the screen is too small")?,
                    density,
                ))
            }),
            // As with --rule, the grid stays unless another is named. A bare colon names none.
            Prompt::Rule => values::rule_and_grid(text.trim_end_matches(':'))
                .map(|(rule, named)| Command::SetRule(rule, named.or(grid.filter(|_| !text.ends_with(':')))))
                .map_err(|error| error.to_string()),
            Prompt::Save { .. } if ["", "-"].contains(&text.trim()) => Err("give a file's name".into()),
            Prompt::Save { then_quit } => {
                let (path, is_ours) = (in_home(text.trim()), self.has_saved && self.file_name == text.trim());
                return if path.exists() && !is_ours {
                    self.mode = Mode::ConfirmingOverwrite { path, then_quit }
                } else {
                    self.save(path, then_quit)
                };
            }
        };
        match command {
            Ok(command) => self.command(command),
            Err(message) => {
                (self.now.message, self.mode) = (Err(message), Mode::Typing { prompt, text, is_offered: false })
            }
        }
    }

    fn save(&mut self, path: PathBuf, then_quit: bool) {
        (self.file_name, self.has_saved) = (path.to_string_lossy().into(), true);
        self.command(Command::Save(path));
        self.quit = if then_quit { Quit::IfSaved } else { Quit::No };
    }

    fn ask_to_quit(&mut self) {
        (self.quit, self.is_playing) = (Quit::IfSaved, false);
    }

    fn command(&mut self, command: Command) {
        self.is_playing = false;
        self.commands.push(command);
    }

    fn toggle(&mut self) {
        match self.camera.scale {
            Scale::Braille(1..) => self.now.message = Err("zoom in with + to edit single cells".into()),
            _ => self.command(Command::Toggle(self.cursor.0.clone(), self.cursor.1.clone())),
        }
    }

    /// Around the cursor, so that one can zoom in on any spot.
    fn zoom(&mut self, change: fn(Scale) -> Scale) {
        (self.camera.scale, self.camera.centre) = (change(self.camera.scale), self.cursor.clone());
    }

    pub fn fit(&mut self) {
        let whole = self.now.pattern().grid().and_then(|grid| grid.rect()).or_else(|| self.now.bounding_box.clone());
        whole.iter().for_each(|rect| self.camera.fit(rect));
        self.cursor = self.camera.centre.clone();
    }
}

/// Expands `~/`, as no shell is there to.
fn in_home(name: &str) -> PathBuf {
    name.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| name.into(), |(rest, home)| home.join(rest))
}
