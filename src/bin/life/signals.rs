//! Handles Ctrl-C and SIGTERM. While there is work to save, the first signal only asks that work to stop. Otherwise,
//! and at a second signal, the program ends at once. A signal that was ignored at startup stays ignored.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

static RECEIVED: AtomicI32 = AtomicI32::new(0);
static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);

#[cfg(unix)]
pub fn install() {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    // With a handler for SIGXFSZ, a write past the file size limit returns an error and does not kill the process.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    listen(&[SIGINT, SIGTERM]);
}

#[cfg(not(unix))]
pub fn install() {
    let _ = signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGINT, 130, CANCEL.clone());
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, CANCEL.clone());
}

/// Handles SIGHUP and SIGQUIT too. The viewer needs this, since it has a terminal to restore and edits to save.
pub fn stop_on_hangup_too() {
    #[cfg(unix)]
    listen(&[signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT]);
}

/// Starts a thread that handles the given signals.
#[cfg(unix)]
fn listen(numbers: &[i32]) {
    use signal_hook::iterator::Signals;
    /// A small stack, since the thread makes few calls and address space may be limited.
    const STACK_BYTES: usize = 128 << 10;
    let (sender, receiver) = std::sync::mpsc::channel::<Signals>();
    let listener = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || receiver.recv().map(handle));
    // Without a thread the signals keep their usual effect.
    if listener.is_ok()
        && let Ok(signals) = Signals::new(numbers.iter().filter(|&&number| !is_ignored(number)))
    {
        let _ = sender.send(signals);
    }
}

#[cfg(unix)]
fn is_ignored(number: i32) -> bool {
    // SAFETY: zero is a valid `sigaction`, and without a new action the call only reads the old one into it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(unix)]
fn handle(mut signals: signal_hook::iterator::Signals) {
    use std::time::{Duration, Instant};
    /// Signals this close together count as one, since `timeout` and some job schedulers deliver a signal twice.
    const DUPLICATE_WINDOW: Duration = Duration::from_millis(20);
    let mut first = None::<Instant>;
    for number in &mut signals {
        let is_second = first.get_or_insert_with(Instant::now).elapsed() > DUPLICATE_WINDOW;
        if is_second || !HAS_WORK_TO_SAVE.load(SeqCst) {
            life::format::Destination::remove_unfinished();
            crate::terminal::restore();
            end_by(number);
        }
        RECEIVED.store(number, SeqCst);
        CANCEL.store(true, SeqCst);
    }
}

/// Ends the process by raising a signal again, so that its parent sees why it ended: a shell breaks out of a loop only
/// if Ctrl-C has killed the command. The shell still shows the exit code as 128 plus the signal's number.
pub fn end_by(number: i32) -> ! {
    if cfg!(unix) {
        let _ = signal_hook::low_level::emulate_default_handler(number);
    }
    signal_hook::low_level::exit(128 + number)
}

pub fn set_has_work_to_save(has_work: bool) {
    HAS_WORK_TO_SAVE.store(has_work, SeqCst);
}

pub fn cancel_flag() -> Arc<AtomicBool> {
    CANCEL.clone()
}

/// Returns the number of the signal that asked the work to stop, if one has arrived.
pub fn received() -> Option<i32> {
    // Outside Unix the handler only sets the flag, and only for Ctrl-C.
    CANCEL.load(SeqCst).then(|| if cfg!(unix) { RECEIVED.load(SeqCst) } else { signal_hook::consts::SIGINT })
}
