//! `life merge`: adds up the shards of a soup search.

use super::soup_report::{print, shard_list};
use crate::exit::{Exit, Failure, Outcome, say};
use crate::formatting::grouped;
use crate::inputs::is_standard_stream;
use crate::printer::Style;
use life::analysis::SoupCensus;
use std::fs::File;
use std::path::{Path, PathBuf};

/// Add up the JSON results of a soup search that was split into parts (shards)
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life soup --count 1000 --seed mine --shard 1/2 --json > 1.json
  life soup --count 1000 --seed mine --shard 2/2 --json > 2.json
  life merge 1.json 2.json")]
pub struct Merge {
    /// Files with the output of `life soup --json` or `life merge --json`; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    style: Style,
}

impl Merge {
    pub fn execute(self) -> Outcome {
        let named = |path: &PathBuf| match read(path) {
            Ok(part) => Ok((path.display().to_string(), part)),
            Err(error) => Err(Failure::from(error).about(path.display())),
        };
        let sum = SoupCensus::merge_named(self.files.iter().map(named).collect::<Outcome<Vec<_>>>()?)?;
        print(&sum, None, &self.style)?;
        if sum.is_complete() {
            return Ok(Exit::Complete);
        }
        if sum.missing_shards().is_empty() {
            let missing = grouped(sum.count() - sum.soups());
            say(
                "note",
                format_args!(
                    "{missing} soups are missing; `life soup` with --checkpoint FILE goes on from an incomplete shard"
                ),
            );
        } else {
            say("note", format_args!("missing shards: {}", shard_list(&sum.missing_shards())));
        }
        Ok(Exit::Limit)
    }
}

fn read(path: &Path) -> life::Result<SoupCensus> {
    let part = if is_standard_stream(path) {
        SoupCensus::from_json(std::io::stdin())
    } else {
        SoupCensus::from_json(File::open(path)?)
    }?;
    if !part.is_complete() {
        say("note", format_args!("{} is incomplete", life::printable(&path.to_string_lossy())));
    }
    Ok(part)
}
