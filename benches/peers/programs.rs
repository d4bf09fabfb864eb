//! Calling `life` and its peers fairly, and timing them.

use life::Simd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// No run takes this many seconds unless it hangs.
const HANG_SECONDS: f64 = 300.0;

#[derive(Clone, Debug)]
pub struct Timing {
    pub seconds: f64,
    pub peak_bytes: u64,
    /// The population of a run, or the number of results of a search.
    pub answer: Option<String>,
    /// Whether `life` ran out of its time limit.
    pub is_cut_short: bool,
}

/// One way to run a job.
#[derive(Clone)]
pub struct Call {
    pub name: String,
    words: Vec<String>,
    /// The instruction set that `life` is held to.
    simd: Option<Simd>,
    folder: PathBuf,
    /// The time after which the program is killed.
    patience: f64,
    read: Reader,
}

/// Corrects a timing from what the program printed. Returns `None` if that shows a failure.
pub type Reader = fn(&str, &mut Timing) -> Option<()>;

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(String::from)
}

fn digits(text: &str) -> Option<String> {
    Some(text.chars().filter(char::is_ascii_digit).collect()).filter(|digits: &String| !digits.is_empty())
}

impl Call {
    fn new(name: &str, words: impl IntoIterator<Item = String>, read: Reader) -> Self {
        Self {
            name: name.into(),
            words: words.into_iter().collect(),
            simd: None,
            folder: ".".into(),
            patience: HANG_SECONDS,
            read,
        }
    }

    pub fn life(name: &str, command: &str, pattern: Option<&Path>, options: &str) -> Self {
        let start = [env!("CARGO_BIN_EXE_life").into(), command.into()]
            .into_iter()
            .chain(pattern.map(|path| path.display().to_string()));
        let read = |output: &str, timing: &mut Timing| {
            let report: serde_json::Value = serde_json::from_str(output.lines().last()?).ok()?;
            timing.is_cut_short = report["complete"] == false;
            let is_count = report["phases"].is_string() || report["outcome"].is_string();
            let answer = if is_count { &report["count"] } else { &report["population"] };
            timing.answer = answer.as_str().filter(|_| !timing.is_cut_short).map(String::from);
            Some(())
        };
        Self::new(name, start.chain(words(options)).chain(["--json".into()]), read)
    }

    pub fn with(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// The same call, which fails if it takes more than some `seconds`.
    pub fn within(self, seconds: f64) -> Self {
        Self { patience: seconds, ..self }
    }

    /// Sets the working folder, for a program that leaves files where it runs.
    pub fn inside(self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// A search program whose path is in an environment variable, or `None` if that is not set.
    pub fn searcher(name: &str, variable: &str, options: &str, read: Reader) -> Option<Self> {
        let program = std::env::var(variable).ok()?;
        Some(Self::new(name, [program].into_iter().chain(words(options)), read))
    }

    /// The same call of `life`, to another binary.
    pub fn by_other_build(&self, name: &str, program: &str) -> Self {
        Self { name: name.into(), words: [&[program.into()], &self.words[1..]].concat(), ..self.clone() }
    }

    pub fn bgolly(pattern: &Path, options: &str) -> Self {
        let read = |output: &str, timing: &mut Timing| {
            digits(output.lines().last()?.split_once(": ")?.1).map(|found| timing.answer = Some(found))
        };
        // The name of an algorithm can have spaces.
        let pairs = options.trim().split(" -").filter_map(|option| option.trim_start_matches('-').split_once(' '));
        let options = pairs.flat_map(|(flag, value)| [format!("-{flag}"), value.into()]);
        Self::new("bgolly", words("bgolly").chain(options).chain([pattern.display().to_string()]), read)
    }

    /// The textbook's loop, which the benchmark's own binary runs.
    pub fn textbook(pattern: &Path, generations: u32) -> Self {
        let read = |output: &str, timing: &mut Timing| digits(output).map(|found| timing.answer = Some(found));
        let [program, file] = [&std::env::current_exe().unwrap(), pattern].map(|path| path.display().to_string());
        Self::new("textbook", [program, crate::textbook::FLAG.into(), file, generations.to_string()], read)
    }

    /// It times itself, which leaves out starting Python and compiling.
    pub fn lifelib(pattern: &Path, generations: &str, layers: i32) -> Self {
        Self::lifelib_script("benches/peers/run_lifelib.py", pattern, &format!("{generations} {layers}"))
    }

    /// Its count of gliders stands in for the population.
    pub fn lifelib_matches(pattern: &Path) -> Self {
        Self::lifelib_script("tests/peers/lifelib_matches.py", pattern, "")
    }

    fn lifelib_script(script: &str, pattern: &Path, arguments: &str) -> Self {
        let read = |output: &str, timing: &mut Timing| {
            let (seconds, population) = output.lines().last()?.split_once(' ')?;
            (timing.seconds, timing.answer) = (seconds.parse().ok()?, digits(population));
            Some(())
        };
        let files = [&crate::common::project(script), pattern].map(|path| path.display().to_string());
        Self::new("lifelib", words("python3").chain(files).chain(words(arguments)), read)
    }

    /// Only its update counts, since it takes seconds to clear its table. It prints tenths of a second.
    pub fn gol_engines(pattern: &Path, exponent: u64, threads: u32, scratch: &Path) -> Self {
        let read = |output: &str, timing: &mut Timing| {
            let after = |label: &str| output.lines().find_map(|line| Some(line.split_once(label)?.1));
            timing.seconds = after("Updated pattern")?
                .rsplit(' ')
                .find_map(|word| word.parse().ok())
                .map(|seconds: f64| seconds.max(0.05))?;
            digits(after("opulation")?).map(|found| timing.answer = Some(found))
        };
        let files = [pattern.display().to_string(), "--output".into(), scratch.join("out.mc").display().to_string()];
        let options =
            format!("--gens-log2 {exponent} --workers {threads} --mem-limit-gib 4 --engine hashlife --population");
        // It is known to hang.
        Self::new("gol_engines", words("gol_engines_cli update").chain(files).chain(words(&options)), read).within(30.0)
    }

    /// `-t 1 -v 0` keeps it from contacting Catagolue. It leaves its census in a log in its folder.
    pub fn apgluxe(program: &str, folder: &Path, soups: u64, seed: &str) -> Self {
        let options = format!("-n {soups} -t 1 -v 0 -s {seed} -p 1 -L 1");
        let read = |output: &str, _: &mut Timing| output.contains("Saving results").then_some(());
        Self::new("apgluxe", [program.into()].into_iter().chain(words(&options)), read).inside(folder)
    }

    pub fn is_peer(&self) -> bool {
        self.words[0] != env!("CARGO_BIN_EXE_life") && !["earlier", "textbook"].contains(&&*self.name)
    }

    /// Whether the program is installed, and the CPU has the instruction set.
    pub fn can_run(&self) -> bool {
        if let Some(simd) = self.simd {
            return Simd::available().any(|available| available == simd);
        }
        // A program that was named by its path is there, and some would take a probe for a search without end.
        if self.name == "apgluxe" || self.words[0].contains('/') {
            return true;
        }
        let probe: &[&str] = if self.name == "lifelib" { &["-c", "import lifelib"] } else { &["--help"] };
        let status = Command::new(&self.words[0]).args(probe).stdin(Stdio::null()).output().map(|output| output.status);
        status.is_ok_and(|status| status.success() || self.name != "lifelib")
    }

    /// `None` if it fails or hangs.
    pub fn time(&self) -> Option<Timing> {
        let began = Instant::now();
        // The peak memory of a child starts from its parent's, so the parent is the small GNU `time`.
        let output = Command::new("time")
            .args(["--format", "\\n%M", "timeout", &self.patience.to_string()])
            .args(&self.words)
            .envs(self.simd.map(|simd| ("LIFE_SIMD", simd.to_string())))
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .output()
            .expect("GNU time is installed");
        let seconds = Some(began.elapsed().as_secs_f64()).filter(|&seconds| seconds < self.patience)?;
        let peak_kibibytes: u64 = String::from_utf8_lossy(&output.stderr).lines().last()?.parse().ok()?;
        let mut timing = Timing { seconds, peak_bytes: peak_kibibytes << 10, answer: None, is_cut_short: false };
        (self.read)(&String::from_utf8_lossy(&output.stdout), &mut timing).map(|()| timing)
    }
}

/// The best time of each call, with the calls interleaved. `LIFE_ROUNDS` replaces the three rounds.
pub fn race(calls: &[Call]) -> Vec<Option<Timing>> {
    let rounds = rounds();
    let mut best = vec![None::<Timing>; calls.len()];
    for round in 0..rounds {
        for (call, best) in calls
            .iter()
            .zip(&mut best)
            .filter(|(_, best)| round == 0 || best.as_ref().is_some_and(|best| !best.is_cut_short))
        {
            *best = call.time().into_iter().chain(best.take()).min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        }
    }
    best
}

/// How many times each call is timed.
pub fn rounds() -> usize {
    std::env::var("LIFE_ROUNDS").map_or(3, |rounds| rounds.parse().expect("LIFE_ROUNDS is a number"))
}
