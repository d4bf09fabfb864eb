//! Ctrl-C and SIGTERM. While there is work to save, the first only asks it to stop. Otherwise, and
//! at the second, the program ends at once.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

static RECEIVED: AtomicI32 = AtomicI32::new(0);
static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);

#[cfg(unix)]
pub fn install() {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    // Caught, SIGXFSZ makes a write past the file size limit fail like any other.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    listen(&[SIGINT, SIGTERM]);
}

#[cfg(not(unix))]
pub fn install() {
    let _ = signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGINT, 130, CANCEL.clone());
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, CANCEL.clone());
}

/// For the viewer. Elsewhere `nohup` has to keep its effect.
pub fn stop_on_hangup_too() {
    #[cfg(unix)]
    listen(&[signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT]);
}

#[cfg(unix)]
fn listen(numbers: &[i32]) {
    use std::time::{Duration, Instant};
    /// `timeout` and some job schedulers deliver one signal twice.
    const ECHO: Duration = Duration::from_millis(20);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(numbers) else {
        return;
    };
    std::thread::spawn(move || {
        let mut first = None::<Instant>;
        for number in &mut signals {
            let is_second = first.get_or_insert_with(Instant::now).elapsed() > ECHO;
            if is_second || !HAS_WORK_TO_SAVE.load(SeqCst) {
                life::format::Destination::remove_unfinished();
                crate::terminal::restore();
                signal_hook::low_level::exit(128 + number);
            }
            RECEIVED.store(number, SeqCst);
            CANCEL.store(true, SeqCst);
        }
    });
}

pub fn set_has_work_to_save(has_work: bool) {
    HAS_WORK_TO_SAVE.store(has_work, SeqCst);
}

pub fn cancel_flag() -> Arc<AtomicBool> {
    CANCEL.clone()
}

pub fn received() -> Option<i32> {
    // Elsewhere the handler only sets the flag, and only for Ctrl-C.
    CANCEL.load(SeqCst).then(|| if cfg!(unix) { RECEIVED.load(SeqCst) } else { signal_hook::consts::SIGINT })
}
