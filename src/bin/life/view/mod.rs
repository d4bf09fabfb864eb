//! The terminal viewer and editor. Keys go to the `editor`, which sends commands to the `world` on
//! another thread, whose snapshots the `screen` draws.

mod camera;
mod editor;
mod field;
mod screen;
#[cfg(test)]
mod tests;
mod world;

use crate::exit::{Exit, Failure, Outcome, say};
use crate::options::{Engine, PATTERN_HELP, PatternOptions};
use crate::signals;
use crate::source::Sources;
use editor::{Editor, FRAME, Mode, Quit};
use life::format::{Document, Format};
use life::{Limits, Simulation};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, KeyEventKind};
use ratatui::crossterm::{cursor, execute};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use world::{Command, Snapshot, World};

static HOLDS_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Watch and edit a pattern in the terminal; ? lists the keys
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life view
  life view random:48x40 --edges torus")]
pub struct View {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: Option<PathBuf>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    engine: Engine,
}

/// The world's thread.
struct Link {
    commands: mpsc::Sender<(Command, Limits)>,
    snapshots: mpsc::Receiver<Snapshot>,
    unanswered: usize,
    /// Stops the steps that were sent before it was last replaced.
    cancel: Arc<AtomicBool>,
}

impl Link {
    fn to(mut world: World) -> Self {
        let ((commands, inbox), (outbox, snapshots)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            for (command, limits) in inbox {
                world.obey(command, &limits);
                let _ = outbox.send(world.now.clone());
            }
        });
        Self { commands, snapshots, unanswered: 0, cancel: Arc::default() }
    }

    fn send(&mut self, command: Command) {
        self.unanswered += 1;
        let _ = self.commands.send((command, Limits::default().with_cancel(self.cancel.clone())));
    }

    fn interrupt(&mut self) {
        std::mem::take(&mut self.cancel).store(true, SeqCst);
    }

    /// Passes on what the world has done, waiting for at most `patience` for each command.
    fn receive(&mut self, editor: &mut Editor, patience: Duration) -> Outcome<bool> {
        let before = self.unanswered;
        while self.unanswered > 0 {
            match self.snapshots.recv_timeout(patience) {
                Ok(snapshot) => {
                    self.unanswered -= 1;
                    editor.update(snapshot, self.unanswered == 0);
                }
                Err(mpsc::RecvTimeoutError::Timeout) => break,
                Err(mpsc::RecvTimeoutError::Disconnected) => {
                    return Err(Failure::Failed("the simulation has crashed".into()));
                }
            }
        }
        Ok(self.unanswered < before)
    }
}

impl View {
    pub fn execute(self) -> Outcome {
        if !io::stdout().is_terminal() {
            return Err(Failure::Failed(
                "the viewer needs a terminal; for a picture use `life render`, and for numbers `life run`".into(),
            ));
        }
        let document = match &self.source {
            Some(source) => Sources::load_one(source, &self.pattern, &self.engine.resources.memory).map(|loaded| {
                match loaded.document.name() {
                    Some(_) => loaded.document,
                    None => loaded.document.with_name(&loaded.title),
                }
            })?,
            None => Document::from_cells([], &self.pattern.read_options()?)?,
        };
        let settings = self.engine.settings()?;
        Simulation::new(&document.pattern().xor(document.pattern())?, &settings)?;
        let world = World::new(document, settings);

        signals::set_has_work_to_save(true);
        signals::stop_on_hangup_too();
        let mut terminal = take_terminal()?;
        let mut editor = Editor::new(world.now.clone(), screen::areas(terminal.get_frame().area())[0].as_size().into());
        if let Some(window) = &self.pattern.window {
            editor.camera.fit(window);
            editor.cursor = editor.camera.centre.clone();
        }
        if self.source.is_none() {
            editor.mode = Mode::Choosing { selected: 0, to_stamp: false };
        }
        let outcome = interact(&mut terminal, &mut editor, Link::to(world));
        restore_terminal();
        // Its `Drop` prints, and so panics, if the terminal has gone.
        std::mem::forget(terminal);
        if editor.now.has_unsaved_edits && editor.quit != Quit::Now {
            rescue(&editor.now.document)?;
        }
        signals::received().map_or(outcome, |number| Ok(Exit::Signal(number)))
    }
}

fn take_terminal() -> io::Result<DefaultTerminal> {
    let earlier = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore_terminal();
        earlier(panic);
    }));
    HOLDS_TERMINAL.store(true, SeqCst);
    ratatui::try_init()
        .and_then(|terminal| execute!(io::stdout(), EnableMouseCapture).map(|()| terminal))
        .inspect_err(|_| restore_terminal())
}

pub fn restore_terminal() {
    if HOLDS_TERMINAL.swap(false, SeqCst) {
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

/// When there is nobody to ask, unsaved edits go to a new file.
fn rescue(document: &Document) -> Outcome<()> {
    let file = tempfile::Builder::new().prefix("life-unsaved-").suffix(".mc").tempfile()?;
    document.write(&file, Format::Macrocell)?;
    say("note", format_args!("your unsaved edits are in {}", file.keep().map_err(|error| error.error)?.1.display()));
    Ok(())
}

fn interact(terminal: &mut DefaultTerminal, editor: &mut Editor, mut link: Link) -> Outcome {
    // On a thread of its own, since the read never returns once the terminal has gone.
    let (sender, events) = mpsc::sync_channel(256);
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    let (mut next_step, mut is_stale) = (Instant::now(), true);
    loop {
        is_stale |= link.receive(editor, Duration::ZERO)?;
        if signals::received().is_some() || editor.quit != Quit::No {
            // A quick step that was asked for just before still counts.
            link.receive(editor, FRAME)?;
            link.interrupt();
            link.receive(editor, if editor.quit == Quit::No { 15 * FRAME } else { FRAME })?;
            if signals::received().is_some() || editor.quit == Quit::Now || link.unanswered == 0 && editor.is_done() {
                return Ok(Exit::Complete);
            }
            is_stale = true;
        }
        if editor.is_playing && link.unanswered == 0 && Instant::now() >= next_step {
            let (generations, interval) = editor.pace();
            link.send(Command::Advance(generations));
            next_step = Instant::now() + interval;
        }
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| {
                editor.camera.size = screen::areas(frame.area())[0].as_size().into();
                screen::draw(frame, editor, link.unanswered > 0);
            })?;
        }
        let mut wait = if editor.is_playing || link.unanswered > 0 { FRAME / 8 } else { FRAME };
        while editor.quit == Quit::No
            && let Ok(event) = events.recv_timeout(std::mem::take(&mut wait))
        {
            let before = (editor.is_playing, editor.pace());
            match event? {
                Event::Key(key) if key.kind != KeyEventKind::Release => editor.on_key(key),
                Event::Mouse(mouse) => editor.on_mouse(mouse),
                _ => {}
            }
            // Single steps and edits queue up. Nothing waits behind a step of playing.
            let starts_over = matches!(editor.commands[..], [Command::Reset | Command::Open(_)]);
            if starts_over || before.0 && (editor.is_playing, editor.pace()) != before {
                link.interrupt();
                next_step = Instant::now();
            }
            editor.commands.drain(..).for_each(|command| link.send(command));
            is_stale = true;
        }
    }
}
