//! The metadata of a checkpoint: which run it belongs to, and the samples so far. The metadata is stored in comment
//! lines, which other programs ignore.
//!
//! ~~~text
//! from DIGEST                    An ancestor: a pattern that the saved one evolved from. There may be several.
//! from DIGEST?CONDITION          An ancestor since which the condition has never held.
//! series ORIGIN TARGET KIND      The generations that the samples count from and to, and their spacing and window.
//! sample G P W H                 One sample: generation, population, width and height, as logarithms.
//! seal DIGEST                    A checksum of the pattern and the lines above. An edited file has no record.
//! ~~~

use crate::analysis::Condition;
use crate::format::Document;
use crate::pattern::Pattern;
use crate::series::{Sample, Series};
use num_bigint::BigUint;

/// The most ancestors in a record. Each new command that resumes from a checkpoint adds one. The first and the latest
/// ones are kept.
const MOST_ANCESTORS: usize = 8;
/// The most samples that are saved, which is more than a plot is wide in pixels.
const MOST_SAMPLES: usize = 1000;

/// The metadata of a checkpoint, in memory.
#[derive(Default)]
pub(super) struct Record {
    ancestors: Vec<String>,
    /// The generation from which the samples are counted.
    pub origin: BigUint,
    pub target: BigUint,
    /// The spacing and the window of the samples, as text. Only a run with the same text continues the series.
    pub kind_of_samples: String,
    pub series: Series,
}

impl Record {
    /// Reads the record from a document. Returns `None` unless the document is a checkpoint that has not been edited.
    pub fn of(document: &Document) -> Option<Self> {
        let (checksum, notes) = document.checkpoint_notes().split_last()?;
        if checksum.strip_prefix("seal ")? != document.pattern().digest(&notes.join("\n")) {
            return None;
        }
        let mut record = Self::default();
        for note in notes {
            match note.splitn(4, ' ').collect::<Vec<_>>()[..] {
                ["from", digest] => record.ancestors.push(digest.into()),
                ["series", origin, target, kind] => {
                    (record.origin, record.target) = (origin.parse().ok()?, target.parse().ok()?);
                    record.kind_of_samples = kind.into();
                }
                ["sample", ..] => {
                    let numbers: Vec<f64> = note.split(' ').filter_map(|word| word.parse().ok()).collect();
                    let [generation, population, width, height] = numbers.try_into().ok()?;
                    record.series.samples.push(Sample { generation, population, width, height });
                }
                _ => {}
            }
        }
        (record.origin <= *document.pattern().generation()).then_some(record)
    }

    /// The comments for a checkpoint that holds `pattern`.
    pub fn notes(&self, pattern: &Pattern) -> Vec<String> {
        let mut notes: Vec<String> = self.ancestors.iter().map(|digest| format!("from {digest}")).collect();
        notes.push(format!("series {} {} {}", self.origin, self.target, self.kind_of_samples));
        let samples = &self.series.samples;
        let kept = samples.iter().step_by(samples.len() / MOST_SAMPLES + 1);
        notes.extend(kept.map(|it| format!("sample {} {} {} {}", it.generation, it.population, it.width, it.height)));
        notes.push(format!("seal {}", pattern.digest(&notes.join("\n"))));
        notes
    }

    pub fn has_ancestor(&self, digest: &str) -> bool {
        self.ancestors.iter().any(|ancestor| ancestor == digest)
    }

    pub fn add_ancestor(&mut self, digest: String) {
        if !self.has_ancestor(&digest) {
            if self.ancestors.len() >= MOST_ANCESTORS {
                self.ancestors.remove(1);
            }
            self.ancestors.push(digest);
        }
    }

    /// Returns the ancestor entry for a starting pattern with this `digest`: `DIGEST`, or `DIGEST?CONDITION` if the run
    /// waits for a condition.
    pub fn ancestor(digest: &str, condition: Option<&Condition>) -> String {
        condition.map_or(digest.into(), |condition| format!("{digest}?{condition}"))
    }

    /// Removes the ancestors that name a condition other than `condition`. This run does not test those conditions, so
    /// they may hold unnoticed.
    pub fn keep_ancestors_of(&mut self, condition: Option<&Condition>) {
        let watched = condition.map(ToString::to_string);
        self.ancestors
            .retain(|ancestor| ancestor.split_once('?').is_none_or(|(_, its)| Some(its) == watched.as_deref()));
    }

    /// Sets the origin, target and kind of the samples. Discards the samples so far if the origin or the kind changes.
    pub fn follow_series(&mut self, origin: BigUint, target: &BigUint, kind_of_samples: String) {
        if (&origin, &kind_of_samples) != (&self.origin, &self.kind_of_samples) {
            self.series = Series::default();
        }
        (self.origin, self.target, self.kind_of_samples) = (origin, target.clone(), kind_of_samples);
    }
}
