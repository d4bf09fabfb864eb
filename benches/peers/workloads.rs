//! The rows of `benches/workloads.tsv`.

use crate::common::{self, data_file, project, table};
use crate::programs::Call;
use crate::tables::Job;
use life::format::Format;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Workload {
    pub group: String,
    pub name: String,
    /// Nothing is to be tuned on it, so that it shows what users will see.
    is_held_out: bool,
    file: PathBuf,
    pub generations: life::BigUint,
    population: Option<String>,
}

impl Workload {
    /// Those of some groups, and of some names unless there are none.
    pub fn all(groups: &[&str], names: &[String], scratch: &Path) -> Vec<Self> {
        let is_wanted = |row: &HashMap<String, String>| {
            groups.contains(&&*row["group"]) && (names.is_empty() || names.contains(&row["name"]))
        };
        let rows = table(&project("benches/workloads.tsv")).into_iter().filter(is_wanted);
        rows.filter_map(|row| Self::from_row(&row, scratch)).collect()
    }

    fn from_row(row: &HashMap<String, String>, scratch: &Path) -> Option<Self> {
        let (name, pattern) = (row["name"].clone(), &row["pattern"]);
        let file = if pattern.starts_with("random:") {
            save_random(pattern, &row["options"], scratch.join(format!("{name}.rle")))
        } else {
            data_file(pattern)
        };
        if !file.exists() {
            eprintln!("left out {name}: there is no file {}", file.display());
            return None;
        }
        Some(Self {
            group: row["group"].clone(),
            name,
            is_held_out: row["use"] == "held-out",
            file,
            generations: life::parse_count(&row["generations"]).unwrap(),
            population: Some(row["population"].clone()).filter(|population| population != "-"),
        })
    }

    pub fn job(&self, calls: Vec<Call>) -> Job {
        Job { is_held_out: self.is_held_out, answer: self.population.clone(), ..Job::new(&self.name, calls) }
    }

    pub fn life(&self, name: &str, options: &str) -> Call {
        Call::life(name, "run", Some(&self.file), &format!("--gens {} {options}", self.generations))
    }

    pub fn bgolly(&self, options: &str) -> Call {
        // On a bounded grid it has to go one generation at a time.
        let is_bounded = ["grid", "generations-torus"].contains(&&*self.group);
        let increment = if is_bounded { String::new() } else { format!("-i {}", self.generations) };
        Call::bgolly(&self.file, &format!("{options} -m {} {increment}", self.generations))
    }

    /// For the peers that read nothing else.
    pub fn as_macrocell(&self, scratch: &Path) -> PathBuf {
        let pattern = common::read_file(&self.file).unwrap().pattern().clone().with_generation(0u8).unwrap();
        let path = scratch.join(format!("{}.mc", self.name));
        std::fs::write(&path, common::written(&pattern, Format::Macrocell)).unwrap();
        path
    }
}

pub fn save_random(pattern: &str, options: &str, path: PathBuf) -> PathBuf {
    let mut convert = Command::new(env!("CARGO_BIN_EXE_life"));
    assert!(convert.args(["convert", pattern]).arg(&path).args(options.split(' ')).status().unwrap().success());
    path
}
