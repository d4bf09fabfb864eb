//! Timeouts, signals, kills, full disks and closed pipes.

use crate::common::{on, run};
use crate::sandbox::{Ran, Sandbox};
use life::Backend;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

const SOUP: &str = "random:96x96 --seed 1 --rule B3678/S34678";

fn spawn(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut command = sandbox.command(arguments);
    // A shell starts its background jobs with Ctrl-C ignored, and these tests may be one.
    let heed_ctrl_c = || {
        // SAFETY: it sets no handler.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `signal` may be called between fork and exec.
    unsafe { command.pre_exec(heed_ctrl_c) };
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let mut tries = (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| has_happened()), "never saw {what}");
}

#[test]
fn a_run_killed_at_random_moments_resumes_to_the_same_cells() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    sandbox.life(&format!("convert {SOUP} start.mc").replace("B3678/S34678", "B34/S34")).exits(0);
    for backend in ["sparse", "hashlife", "tiles", "auto"] {
        std::fs::copy(sandbox.path("start.mc"), sandbox.path("run.mc")).unwrap();
        for _ in 0..3 {
            let before = sandbox.pattern("run.mc").generation().clone();
            let mut child = spawn(
                &sandbox,
                &format!("run run.mc --to 1e9 --backend {backend} --checkpoint run.mc --checkpoint-every 2ms"),
            );
            wait_until("a checkpoint", || *sandbox.pattern("run.mc").generation() > before);
            std::thread::sleep(Duration::from_micros(rng.u64(..30_000)));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        let end = sandbox.pattern("run.mc").generation() + 50u8;
        sandbox.life(&format!("run run.mc --to {end} --checkpoint run.mc")).exits(0);
        assert_eq!(sandbox.pattern("run.mc"), run(&sandbox.pattern("start.mc"), &on(Backend::Tiles), end), "{backend}");
    }
}

#[test]
fn a_signal_reports_and_saves_the_last_exact_generation() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let sandbox = Sandbox::new();
        let child = spawn(
            &sandbox,
            "run gosper --gens 1e9 --backend tiles --checkpoint c.mc --checkpoint-every 20ms -o out.rle --json",
        );
        wait_until("a checkpoint", || sandbox.path("c.mc").exists());
        sandbox.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        let (report, saved) =
            (Ran::from(child.wait_with_output().unwrap()).exits(code).json(), sandbox.pattern("out.rle"));
        assert_eq!(
            (report["complete"].as_bool(), report["generation"].as_str()),
            (Some(false), Some(&*saved.generation().to_string()))
        );
        assert_eq!(
            saved,
            run(&crate::common::builtin("gosper.rle"), &on(Backend::HashLife), saved.generation().clone())
        );
        assert_eq!(sandbox.pattern("c.mc"), saved);
    }
}

#[test]
fn limits_exit_with_3_and_report_what_was_done() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.life("run gosper --gens 1e9 --backend sparse --timeout 50ms --json").exits(3).says("--timeout").json()
            ["complete"],
        false
    );
    sandbox
        .life("run random:99x99 --rule B34/S34 --gens 1e9 --memory 20MiB --backend sparse")
        .exits(3)
        .says("--memory");
    let search = sandbox.life("soup --count 1e9 --timeout 500ms --json").exits(3).json();
    assert!(search["complete"] == false && search["soups"].as_u64() > Some(0));
}

#[test]
fn ctrl_c_ends_the_program_by_that_signal_unless_it_is_ignored() {
    const RUN: &str = "run gosper --gens 1e9 --backend tiles --checkpoint c.mc --checkpoint-every 20ms";
    let sandbox = Sandbox::new();
    let mut child = spawn(&sandbox, RUN);
    wait_until("a checkpoint", || sandbox.path("c.mc").exists());
    sandbox.shell(&format!("kill -INT {}", child.id())).exits(0);
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(2));

    let script = format!(
        "rm c.mc; trap '' INT; life {RUN} --timeout 2s & until [ -e c.mc ]; do sleep 0.01; done; kill -INT $!; wait $!"
    );
    sandbox.shell(&script).exits(3).says("time limit");
}

#[test]
fn a_failed_write_leaves_the_last_checkpoint_whole() {
    let sandbox = Sandbox::new();
    sandbox.life(&format!("run {SOUP} --gens 4 --checkpoint c.mc")).exits(0);
    let before = sandbox.pattern("c.mc");
    let ran = sandbox
        .shell(&format!("ulimit -f 1; exec life run {SOUP} --gens 900 --checkpoint c.mc --checkpoint-every 0 --json"));
    assert_eq!(ran.exits(1).says("error: cannot write c.mc").json()["generation"], "900");
    assert_eq!((sandbox.pattern("c.mc"), sandbox.files()), (before, vec!["c.mc".into()]));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let ran = Sandbox::new().shell("life run glider --gens 1e9 --every 1 --csv | head -2").exits(0);
    assert_eq!((ran.stdout.lines().count(), &*ran.stderr), (2, ""));
}
