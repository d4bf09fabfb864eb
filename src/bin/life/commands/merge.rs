//! `life merge`: adds up the shards of a soup search, or of a search for patterns.

use super::product::ProductOptions;
use super::search::report;
use super::soup_report::{print, shard_list};
use crate::exit::{Exit, Failure, Outcome, say};
use crate::formatting::grouped;
use crate::inputs::is_standard_stream;
use crate::printer::Style;
use life::analysis::SoupCensus;
use life::format::read_text;
use life::search::{Findings, Outcome::Stopped};
use std::fs::File;
use std::path::{Path, PathBuf};

/// Add up the JSON results of a `soup` or a `search` that was split into parts (shards)
#[derive(clap::Args)]
#[command(mut_arg("output", |it| it.help("Save the results of a search for patterns to this file, side by side")), after_help = "\
Examples:
  life soup --count 1000 --seed mine --shard 1/2 --json > 1.json
  life soup --count 1000 --seed mine --shard 2/2 --json > 2.json
  life merge 1.json 2.json")]
pub struct Merge {
    /// Files with the output of `life soup --json`, `life search --json` or `life merge --json`, or checkpoints; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    style: Style,
}

impl Merge {
    pub fn execute(self) -> Outcome {
        let contents = |path: &PathBuf| contents(path).map_err(|error| Failure::from(error).about(path.display()));
        let files: Vec<Vec<u8>> = self.files.iter().map(contents).collect::<Outcome<_>>()?;
        if files.iter().any(|json| Findings::is_json_of(&**json)) {
            let sum = Findings::merge_named(self.parsed(
                &files,
                |json| Findings::from_json(json),
                |part| part.outcome() != Stopped,
            )?)?;
            return report(&sum, self.product.if_asked()?, &self.style, &Default::default(), &Default::default());
        } else if self.product.output.is_some() {
            return Err(Failure::Usage("a soup search has no patterns to save; leave out --output".into()));
        }
        let sum = SoupCensus::merge_named(self.parsed(
            &files,
            |json| SoupCensus::from_json(json),
            SoupCensus::is_complete,
        )?)?;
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

    /// Parses the contents of each file, and returns it with the file's name. Notes those that are not complete.
    fn parsed<T>(
        &self,
        files: &[Vec<u8>],
        parse: fn(&[u8]) -> life::Result<T>,
        is_complete: fn(&T) -> bool,
    ) -> Outcome<Vec<(String, T)>> {
        let named = |(path, json): (&PathBuf, &Vec<u8>)| {
            let part = parse(json).map_err(|error| Failure::from(error).about(path.display()))?;
            if !is_complete(&part) {
                say("note", format_args!("{} is incomplete", life::printable(&path.to_string_lossy())));
            }
            Ok((path.display().to_string(), part))
        };
        self.files.iter().zip(files).map(named).collect()
    }
}

fn contents(path: &Path) -> life::Result<Vec<u8>> {
    let text = if is_standard_stream(path) { read_text(std::io::stdin()) } else { read_text(File::open(path)?) };
    text.map(String::into_bytes)
}
