//! Checking the apgcodes in a saved census.

use crate::analysis::objects::cluster_cache::ClusterCache;
use crate::engine::Settings;
use crate::error::Result;
use crate::format::{Document, ReadOptions};
use crate::geometry::CellList;
use crate::limits::Limits;
use crate::rule::Rule;
use std::sync::Arc;

/// A code with a longer period is taken as it is, since finding a false one out could take minutes.
const LONGEST_PERIOD_RUN: u64 = 4096;

pub(super) struct CodeReader {
    rule: Rule,
    /// Only under a hexagonal rule, whose objects the release 9eb9d3f spelled in up to three ways each.
    respeller: Option<ClusterCache>,
}

impl CodeReader {
    pub fn new(rule: &Rule) -> Result<Self> {
        let is_respelled = rule.is_hexagonal() && !rule.alternates() && rule.states() == 2;
        Ok(Self {
            rule: rule.clone(),
            respeller: is_respelled.then(|| ClusterCache::new(rule, &Settings::default().pooled())).transpose()?,
        })
    }

    /// What a search calls the objects that a saved code stands for. `None` if it stands for none.
    pub fn objects(&mut self, code: &str) -> Result<Option<Vec<Arc<str>>>> {
        if let Some(kind) = code.strip_prefix("ov_") {
            return Ok(period(kind).map(|_| vec![code.into()]));
        }
        let Some((period, cells)) = period_and_cells(code, &self.rule) else {
            return Ok(None);
        };
        match &mut self.respeller {
            Some(cache) if period <= LONGEST_PERIOD_RUN => {
                Ok(cache.periodic(&cells, period, &Limits::default())?.map(|cluster| cluster.objects.clone()))
            }
            _ => Ok(Some(vec![code.into()])),
        }
    }
}

/// Of a kind such as `s4`, `p2` or `q4`.
fn period(kind: &str) -> Option<u64> {
    let number = kind
        .strip_prefix(['s', 'p', 'q'])
        .filter(|digits| is_number(digits))?
        .parse()
        .ok()
        .filter(|&number| number > 0)?;
    Some(if kind.starts_with('s') { 1 } else { number })
}

/// The cells are in reading order, and start at (0, 0).
fn period_and_cells(code: &str, rule: &Rule) -> Option<(u64, CellList)> {
    let (kind, body) = code.strip_prefix('x')?.split_once('_')?;
    let period = period(kind).filter(|_| !body.contains(|c: char| c.is_ascii_uppercase() || c.is_whitespace()))?;
    let document = Document::read(code.as_bytes(), &ReadOptions::default().with_rule(rule.clone())).ok()?;
    // Only the codes of two-state rules were ever spelt in another way.
    let cells = CellList::from(document.pattern().cells().ok()?.into_iter().map(Into::into).collect::<Vec<_>>());
    (cells.len() > 0).then(|| (period, cells.seen_from(cells.cells[0])))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_of_linear_growth(code: &str) -> bool {
    /// Of an MD5.
    const HASH_DIGITS: usize = 32;
    let parts: Vec<&str> = code.strip_prefix("yl").unwrap_or_default().split('_').collect();
    let [period, gain_period, gain, hash] = parts[..] else {
        return false;
    };
    let is_hash = hash.len() == HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_number(period) && is_number(gain_period) && gain.parse::<i64>().is_ok() && is_hash
}
