//! The viewer's loop: take replies, play, draw, take keys.

use super::controls::Controls;
use super::keys::{on_key, on_mouse, on_paste};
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
/// How long to wait for a key while a reply or a playback step may be due: a small part of a frame.
const BUSY_WAIT: Duration = Duration::from_millis(4);
/// After a signal, how long an edit that is under way gets to arrive, so that it is rescued.
const WAIT_AFTER_SIGNAL: Duration = Duration::from_millis(500);

/// What the viewer shows first.
pub struct StartOptions {
    /// The options that say where to look for a rule that the user types.
    pub read_options: life::format::ReadOptions,
    pub window: Option<Rect>,
    pub offers_builtins: bool,
}

/// Runs the viewer until the user quits or a signal arrives.
pub fn interact(editor: Editor, opening: &StartOptions) -> Outcome {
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
    // The terminal's `Drop` prints, and so panics, if the terminal has gone.
    std::mem::forget(screen);
    if session.controls.state.has_unsaved_edits && session.controls.quit != Quit::Now {
        rescue(&session.controls.state.document)?;
    }
    match signals::received() {
        Some(number) => Ok(Exit::Signal(number)),
        None => outcome.map(|()| Exit::Complete),
    }
}

/// Saves unsaved edits to a new temporary file, when the viewer ends without a chance to ask the user.
fn rescue(document: &Document) -> Outcome<()> {
    let file = tempfile::Builder::new().prefix("life-unsaved-").suffix(".mc").tempfile()?;
    document.write(&file, Format::Macrocell)?;
    let (_, path) = file.keep().map_err(|failure| failure.error)?;
    say("note", format_args!("your unsaved edits are in {}", path.display()));
    Ok(())
}

/// Returns a channel of terminal events. A separate thread reads them, since a read never returns once the terminal has
/// gone.
fn events() -> io::Result<mpsc::Receiver<io::Result<Event>>> {
    /// The channel's capacity: more events than are typed or pasted between two frames.
    const QUEUE: usize = 256;
    let (sender, events) = mpsc::sync_channel(QUEUE);
    std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

struct Session {
    controls: Controls,
    worker: Worker,
    /// The earliest time for the next playback step.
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
            // Wait for one event, then take only those that are already queued.
            let mut wait = if self.controls.is_playing || !self.worker.is_idle() { BUSY_WAIT } else { IDLE_WAIT };
            while self.controls.quit == Quit::No
                && let Ok(event) = events.recv_timeout(std::mem::take(&mut wait))
            {
                self.take_event(event?)?;
            }
        }
    }

    /// Applies the worker's replies, waiting at most `timeout` for each. Once the worker is idle, runs any deferred
    /// operation.
    fn take_replies(&mut self, timeout: Duration) -> Outcome<()> {
        while let Some(reply) = self.worker.receive(timeout)? {
            self.controls.take_reply(reply);
            self.needs_drawing = true;
        }
        if self.worker.is_idle() {
            self.controls.run_deferred();
            self.send_requests();
        }
        Ok(())
    }

    fn send_requests(&mut self) {
        self.controls.requests.drain(..).for_each(|request| self.worker.send(request));
    }

    /// Interrupts running steps and collects pending replies. Returns whether the viewer can exit now.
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
            let (generation, pauses) = self.controls.state.next_in_play(self.controls.pace);
            self.worker.send(Request::Apply(Action::GoTo(generation)));
            self.controls.is_playing = !pauses;
            self.next_step = Instant::now() + self.controls.pace.interval();
        }
    }

    fn take_event(&mut self, event: Event) -> Outcome<()> {
        let controls = &mut self.controls;
        let playing_at = |controls: &Controls| controls.is_playing.then_some(controls.pace);
        let before = playing_at(controls);
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => on_key(controls, key),
            Event::Paste(text) => on_paste(controls, &text),
            Event::Mouse(mouse) => on_mouse(controls, mouse),
            _ => {}
        }
        // Single steps and edits queue up. A playback step is interrupted, so that nothing waits behind it.
        let has_changed_play = before.is_some() && playing_at(controls) != before;
        let starts_over = matches!(controls.requests[..], [Request::Apply(Action::Reset | Action::Open(_))]);
        if has_changed_play || starts_over {
            self.worker.interrupt();
            self.next_step = Instant::now();
        }
        self.send_requests();
        self.needs_drawing = true;
        // What the next key means can depend on the deferred operation: Enter places a stamp that was just cut.
        if self.controls.awaits_worker() { self.take_replies(IDLE_WAIT) } else { Ok(()) }
    }
}
