//! What a checkpoint says of the run that it is of, in comments that no other program needs.
//!
//! ~~~text
//! from DIGEST                    A pattern that has led here. There may be several.
//! from DIGEST?CONDITION          The same, and the condition has not held on the way.
//! series ORIGIN TARGET KIND      The generations that its samples count from and to, and which they are.
//! sample G P W H                 One that was taken, as logarithms.
//! seal DIGEST                    Of the saved pattern and the lines above, so that an edited file has no record.
//! ~~~

use crate::analysis::Condition;
use crate::format::Document;
use crate::pattern::Pattern;
use crate::series::{Sample, Series};
use num_bigint::BigUint;

/// The first and the latest are kept. Each new command that goes on from a checkpoint adds one.
const MOST_ANCESTORS: usize = 8;
/// More than a plot is wide.
const MOST_SAMPLES: usize = 1000;

#[derive(Default)]
pub(super) struct Record {
    ancestors: Vec<String>,
    pub origin: BigUint,
    pub target: BigUint,
    pub kind_of_samples: String,
    pub series: Series,
}

impl Record {
    /// `None` unless the document is a checkpoint, with its pattern as it was saved.
    pub fn of(document: &Document) -> Option<Self> {
        let (seal, notes) = document.checkpoint_notes().split_last()?;
        if seal.strip_prefix("seal ")? != document.pattern().digest(&notes.join("\n")) {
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

    /// The ancestor that a pattern is to a run, which may wait for a condition.
    pub fn ancestor(digest: &str, condition: Option<&Condition>) -> String {
        condition.map_or(digest.into(), |condition| format!("{digest}?{condition}"))
    }

    /// From here on, no other condition is watched.
    pub fn keep_ancestors_of(&mut self, condition: Option<&Condition>) {
        let watched = condition.map(ToString::to_string);
        self.ancestors
            .retain(|ancestor| ancestor.split_once('?').is_none_or(|(_, its)| Some(its) == watched.as_deref()));
    }

    /// Keeps the samples only if they are of this kind, and count from this generation.
    pub fn follow_series(&mut self, origin: BigUint, target: &BigUint, kind_of_samples: String) {
        if (&origin, &kind_of_samples) != (&self.origin, &self.kind_of_samples) {
            self.series = Series::default();
        }
        (self.origin, self.target, self.kind_of_samples) = (origin, target.clone(), kind_of_samples);
    }
}
