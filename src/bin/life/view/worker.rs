//! Runs the editor on a worker thread, so that keys respond however long an action takes.

use super::mode::Message;
use crate::exit::{Failure, Outcome, hint};
use crate::formatting::grouped;
use life::analysis::{Identity, identify};
use life::edit::{Action, Editor, State};
use life::source::Loader;
use life::{Limits, Settings};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;

const EDITS_ARE_KEPT: &str = "u brings back your edits";

#[derive(Debug)]
pub enum Request {
    Apply(Action),
    Save(PathBuf),
    /// Opens the pattern that a name means on the command line.
    Open(PathBuf, Box<Loader>),
    Identify,
}

pub struct Reply {
    pub state: State,
    pub message: Option<Message>,
}

/// Carries out a request. Returns the editor's new state, with any note or error for the user.
pub fn serve(editor: &mut Editor, request: Request, limits: &Limits) -> Reply {
    let message = match try_serve(editor, request, limits) {
        Ok(note) => note.map(Message::Note),
        Err(error) => Some(Message::Failure(format!("{error}{}", hint(error.kind())))),
    };
    Reply { state: editor.state().clone(), message }
}

/// Carries out a request. Returns a note for the user, if there is one.
fn try_serve(editor: &mut Editor, request: Request, limits: &Limits) -> life::Result<Option<String>> {
    let state = editor.state();
    let (action, note) = match request {
        Request::Save(path) => {
            let mut notes = state.document.save(&path)?;
            notes.insert(0, format!("saved {}", path.display()));
            (Action::MarkSaved, Some(notes.join("; ")))
        }
        Request::Open(name, loader) => {
            let document = loader.load(name)?.document;
            let notes =
                state.has_unsaved_edits.then(|| EDITS_ARE_KEPT.into()).into_iter().chain(document.warnings().to_vec());
            let note = notes.reduce(|all: String, note| format!("{all}; {note}"));
            (Action::Open(document), note)
        }
        Request::Identify => {
            let limits = limits.clone().with_timeout(Identity::DEFAULT_TIMEOUT);
            return Ok(Some(in_one_line(&identify(state.pattern(), &Settings::default(), &limits)?)));
        }
        Request::Apply(Action::SetRule(string)) => {
            let note = state.pattern().warning_of_losses_under(&string.rule).map(|warning| warning + "; u undoes that");
            (Action::SetRule(string), note)
        }
        Request::Apply(action) => {
            let note = match action {
                Action::StepBack if !state.can_step_back => Some("this is the first generation"),
                Action::Undo if !state.can_undo => Some("there is nothing to undo"),
                Action::Redo if !state.can_redo => Some("there is nothing to redo"),
                Action::Open(_) if state.has_unsaved_edits => Some(EDITS_ARE_KEPT),
                _ => None,
            };
            (action, note.map(Into::into))
        }
    };
    let dropped = state.steps_dropped;
    editor.apply(action, limits)?;
    let loss =
        (editor.state().steps_dropped > dropped).then(|| "a large step of undo was dropped, for lack of memory".into());
    Ok(note.into_iter().chain(loss).reduce(|all, note| format!("{all}; {note}")))
}

/// The UI thread's handle on the worker thread.
pub struct Worker {
    requests: mpsc::Sender<(Request, Limits)>,
    replies: mpsc::Receiver<Reply>,
    unanswered: usize,
    /// The cancel flag shared by the step requests that were sent since the last interruption.
    cancel: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(mut editor: Editor) -> io::Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            for (request, limits) in inbox {
                let _ = outbox.send(serve(&mut editor, request, &limits));
            }
        })?;
        Ok(Self { requests, replies, unanswered: 0, cancel: Arc::default() })
    }

    pub fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    pub fn send(&mut self, request: Request) {
        self.unanswered += 1;
        let is_step = matches!(
            request,
            Request::Identify | Request::Apply(Action::Advance(_) | Action::GoTo(_) | Action::StepBack)
        );
        let cancel = if is_step { self.cancel.clone() } else { Arc::default() };
        let _ = self.requests.send((request, Limits::default().with_cancel(cancel)));
    }

    /// Stops the steps that were sent so far. Edits and saves are still done.
    pub fn interrupt(&mut self) {
        std::mem::take(&mut self.cancel).store(true, SeqCst);
    }

    /// Returns the next reply, if a request is pending and its reply arrives within `timeout`.
    pub fn receive(&mut self, timeout: Duration) -> Outcome<Option<Reply>> {
        if self.is_idle() {
            return Ok(None);
        }
        match self.replies.recv_timeout(timeout) {
            Ok(reply) => {
                self.unanswered -= 1;
                Ok(Some(reply))
            }
            Err(mpsc::RecvTimeoutError::Timeout) => Ok(None),
            Err(mpsc::RecvTimeoutError::Disconnected) => Err(Failure::Failed("the simulation has crashed".into())),
        }
    }
}

/// Describes a pattern for the status line, as in `spaceship, period 4, c/4 diagonal, glider`.
fn in_one_line(identity: &Identity) -> String {
    let since = identity.since.as_ref().filter(|&since| *since > identity.start);
    let parts = [
        since.map(|since| format!("from generation {}", grouped(since))),
        Some(identity.kind.to_string().replace('_', " ")),
        identity.period.as_ref().map(|period| format!("period {}", grouped(period))),
        identity.speed.clone(),
        identity.name.map(String::from).or_else(|| identity.apgcode.clone()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
