//! An empty folder to run `life` in.

use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;

pub const LIFE: &str = env!("CARGO_BIN_EXE_life");

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        #[cfg(unix)]
        let as_a_shell_shows = std::os::unix::process::ExitStatusExt::signal(&output.status).map(|number| 128 + number);
        #[cfg(not(unix))]
        let as_a_shell_shows = None;
        Self { code: output.status.code().or(as_a_shell_shows).unwrap(), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{self:?}");
        self
    }

    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// The names of all that it holds, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn pattern(&self, name: &str) -> life::Pattern {
        crate::common::read_file(&self.path(name)).unwrap().pattern().clone()
    }

    /// The arguments are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(LIFE);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    pub fn life(&self, arguments: &str) -> Ran {
        self.piped("", arguments)
    }

    pub fn piped(&self, input: &str, arguments: &str) -> Ran {
        assert_cmd::Command::from_std(self.command(arguments)).write_stdin(input).output().unwrap().into()
    }

    /// Runs a shell script that finds `life` on its path.
    pub fn shell(&self, script: &str) -> Ran {
        let path =
            format!("{}:{}", std::path::Path::new(LIFE).parent().unwrap().display(), std::env::var("PATH").unwrap());
        Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(self.0.path()).output().unwrap().into()
    }
}
