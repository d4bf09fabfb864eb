//! The viewer's loop: take replies, play, draw, take keys.

use super::controls::Controls;
use super::keys::{on_key, on_mouse};
use super::mode::{Mode, Purpose, Quit};
use super::worker::{Request, Worker};
use super::{scale, screen};
use crate::exit::{Exit, Outcome, say};
use crate::{signals, terminal};
use life::Rect;
use life::edit::{Action, Editor};
use life::format::{Document, Format};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use std::io;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// How long to wait for a key while nothing else can happen but a signal.
const IDLE_WAIT: Duration = Duration::from_millis(33);
/// How long while a reply or a step of playing may be due: a small part of a frame.
const BUSY_WAIT: Duration = Duration::from_millis(4);
/// After a signal, how long an edit that is under way gets to arrive, so that it is rescued.
const WAIT_AFTER_SIGNAL: Duration = Duration::from_millis(500);

/// What the viewer shows first.
pub struct Opening {
    /// Where the rules that are typed in are looked for.
    pub read_options: life::format::ReadOptions,
    pub window: Option<Rect>,
    pub offers_builtins: bool,
}

pub fn interact(editor: Editor, opening: &Opening) -> Outcome {
    signals::set_has_work_to_save(true);
    signals::stop_on_hangup_too();
    let mut screen = terminal::take()?;
    let mut controls =
        Controls::new(editor.state().clone(), screen::Areas::of(screen.get_frame().area()).field.as_size());
    controls.read_options = opening.read_options.clone();
    if let Some(window) = &opening.window {
        controls.view.fit(window);
    }
    if opening.offers_builtins {
        controls.mode = Mode::Choosing { selected: 0, purpose: Purpose::Open };
    }
    let mut session =
        Session { controls, worker: Worker::start(editor)?, next_step: Instant::now(), needs_drawing: true };
    let outcome = session.run(&mut screen);
    terminal::restore();
    // Its `Drop` prints, and so panics, if the terminal has gone.
    std::mem::forget(screen);
    if session.controls.state.has_unsaved_edits && session.controls.quit != Quit::Now {
        rescue(&session.controls.state.document)?;
    }
    match signals::received() {
        Some(number) => Ok(Exit::Signal(number)),
        None => outcome.map(|()| Exit::Complete),
    }
}

/// When there is nobody to ask, unsaved edits go to a new file.
fn rescue(document: &Document) -> Outcome<()> {
    let file = tempfile::Builder::new().prefix("life-unsaved-").suffix(".mc").tempfile()?;
    document.write(&file, Format::Macrocell)?;
    let (_, path) = file.keep().map_err(|failure| failure.error)?;
    say("note", format_args!("your unsaved edits are in {}", path.display()));
    Ok(())
}

/// Reads on a thread of its own, since a read never returns once the terminal has gone.
fn events() -> io::Result<mpsc::Receiver<io::Result<Event>>> {
    /// More than is typed or pasted between two frames.
    const QUEUE: usize = 256;
    let (sender, events) = mpsc::sync_channel(QUEUE);
    std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

struct Session {
    controls: Controls,
    worker: Worker,
    /// When playing may take its next step.
    next_step: Instant,
    needs_drawing: bool,
}

impl Session {
    fn run(&mut self, terminal: &mut DefaultTerminal) -> Outcome<()> {
        let events = events()?;
        loop {
            self.take_replies(Duration::ZERO)?;
            if (signals::received().is_some() || self.controls.quit != Quit::No) && self.try_to_end()? {
                return Ok(());
            }
            self.play();
            if std::mem::take(&mut self.needs_drawing) {
                terminal.draw(|frame| {
                    scale::resize(&mut self.controls.view.camera, screen::Areas::of(frame.area()).field.as_size());
                    screen::draw(frame, &self.controls, !self.worker.is_idle());
                })?;
            }
            // It waits for one event, and then takes only those that are there.
            let mut wait = if self.controls.is_playing || !self.worker.is_idle() { BUSY_WAIT } else { IDLE_WAIT };
            while self.controls.quit == Quit::No
                && let Ok(event) = events.recv_timeout(std::mem::take(&mut wait))
            {
                self.take_event(event?)?;
            }
        }
    }

    /// Waits for at most `patience` for each.
    fn take_replies(&mut self, patience: Duration) -> Outcome<()> {
        while let Some(reply) = self.worker.receive(patience)? {
            self.controls.take_reply(reply);
            self.needs_drawing = true;
        }
        if self.worker.is_idle() {
            self.controls.catch_up();
            self.send_requests();
        }
        Ok(())
    }

    fn send_requests(&mut self) {
        self.controls.requests.drain(..).for_each(|request| self.worker.send(request));
    }

    fn try_to_end(&mut self) -> Outcome<bool> {
        // A quick step that was asked for just before still counts.
        self.take_replies(IDLE_WAIT)?;
        self.worker.interrupt();
        let has_signal = signals::received().is_some();
        self.take_replies(if has_signal { WAIT_AFTER_SIGNAL } else { IDLE_WAIT })?;
        self.needs_drawing = true;
        Ok(has_signal || self.controls.quit == Quit::Now || (self.worker.is_idle() && self.controls.is_done()))
    }

    fn play(&mut self) {
        if self.controls.is_playing && self.worker.is_idle() && Instant::now() >= self.next_step {
            self.worker.send(Request::Apply(Action::Advance(self.controls.pace.generations())));
            self.next_step = Instant::now() + self.controls.pace.interval();
        }
    }

    fn take_event(&mut self, event: Event) -> Outcome<()> {
        let controls = &mut self.controls;
        let playing_at = |controls: &Controls| controls.is_playing.then_some(controls.pace);
        let before = playing_at(controls);
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => on_key(controls, key),
            Event::Mouse(mouse) => on_mouse(controls, mouse),
            _ => {}
        }
        // Single steps and edits queue up. Nothing waits behind a step of playing.
        let has_changed_play = before.is_some() && playing_at(controls) != before;
        let starts_over = matches!(controls.requests[..], [Request::Apply(Action::Reset | Action::Open(_))]);
        if has_changed_play || starts_over {
            self.worker.interrupt();
            self.next_step = Instant::now();
        }
        self.send_requests();
        self.needs_drawing = true;
        // What the next key means can depend on it: Enter places a stamp that was just cut.
        if self.controls.awaits_worker() { self.take_replies(IDLE_WAIT) } else { Ok(()) }
    }
}
