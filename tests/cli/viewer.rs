//! The viewer in a real terminal.

use crate::interruptions::wait_until;
use crate::sandbox::Sandbox;

/// A tmux server of its own, which ends with the test.
struct Terminal(Sandbox);

impl Terminal {
    /// Afterwards it shows the exit code, and whether the terminal is as it was.
    fn running(command: &str) -> Self {
        let terminal = Self(Sandbox::new());
        let script = format!(
            "stty -g > before; TMPDIR=. sh -c 'echo $$ > pid; exec {command}'; code=$?; stty -g | cmp - before && echo restored $code; sleep 60"
        );
        terminal.0.write("script", &script);
        terminal.tmux("-u -f /dev/null new-session -d -x 80 -y 24 'sh script'");
        terminal
    }

    fn tmux(&self, arguments: &str) -> String {
        self.0.shell(&format!("tmux -S socket {arguments}")).exits(0).stdout
    }

    fn expect(&self, keys: &str, text: &str) -> String {
        self.tmux(&format!("send-keys {keys}"));
        wait_until(text, || self.tmux("capture-pane -p").contains(text));
        self.tmux("capture-pane -p")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.0.shell("tmux -S socket kill-server");
    }
}

#[test]
#[ignore = "needs tmux"]
fn edit_run_resize_save_and_quit() {
    let terminal = Terminal::running("life view");
    terminal.expect("''", "Still life");
    terminal.expect("q t Right t Right t", "████");
    terminal.expect("Space", "playing");
    terminal.expect("''", "repeats, period 2");
    terminal.expect("Space r", "paused");
    terminal.tmux("resize-window -x 120 -y 40");
    wait_until("the resize", || {
        terminal.tmux("capture-pane -p").lines().nth(39).is_some_and(|line| line.contains("? keys"))
    });
    terminal.expect("n", "cursor");
    wait_until("a column", || terminal.tmux("capture-pane -p").lines().filter(|line| line.contains("██")).count() >= 3);
    terminal.expect("q", "unsaved edits");
    terminal.expect("s mine.rle Enter", "restored 0");
    let saved = terminal.0.pattern("mine.rle");
    assert_eq!((saved.cells().unwrap(), saved.generation().clone()), (vec![(1, -1), (1, 0), (1, 1)], 1u8.into()));
}

#[test]
#[ignore = "needs tmux"]
fn keys_work_during_a_heavy_step_and_a_signal_restores_the_terminal() {
    let terminal = Terminal::running("life view acorn --rule B34/S34 --grid 3000x3000");
    terminal.expect("''", "paused");
    terminal.expect("d Enter } } } Space", "playing");
    terminal.expect("?", "stamp a built-in");
    terminal.0.shell("kill -TERM $(cat pid)").exits(0);
    assert!(terminal.expect("''", "restored 143").contains("your unsaved edits are in"));
}

#[test]
#[ignore = "needs tmux"]
fn a_long_run_shows_progress_until_ctrl_c() {
    let terminal = Terminal::running("life run random:2000x2000 --rule B34/S34 --gens 1e6 --backend hashlife");
    terminal.expect("''", "%");
    terminal.0.shell("kill -INT $(cat pid)").exits(0);
    assert!(terminal.expect("''", "restored 130").contains("stopped early"));
}

#[test]
#[ignore = "needs tmux"]
fn closing_the_terminal_ends_the_viewer_and_keeps_its_edits() {
    let terminal = Terminal::running("life view glider");
    terminal.expect("''", "paused");
    terminal.expect("t", "* Glider");
    terminal.tmux("kill-server");
    wait_until("the end", || !terminal.0.shell("cat /proc/$(cat pid)/cmdline").stdout.contains("view"));
    terminal.0.shell("life info life-unsaved-*.mc").exits(0);
}
