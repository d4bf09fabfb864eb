//! Analysis and searches of a snapshot of the pattern. Each has a time limit, and returns its result as JSON.

use crate::buffer::Saved;
use crate::failure::Outcome;
use crate::reader::read_snapshot;
use crate::settings::settings;
use life::edit::{Proposal, Question};
use life::format::Format;
use life::source::Loader;
use life::{Limits, analysis};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A search as the page asks for it.
#[derive(Deserialize, Tsify)]
#[serde(tag = "find", rename_all = "camelCase")]
enum SearchRequest {
    Parent,
    StillLife,
    /// `ship` is the name or the text of a pattern.
    Collisions {
        ship: String,
    },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct SearchResults {
    found: Vec<SearchResult>,
    verdict: String,
    is_stopped: bool,
}

#[derive(Serialize, Tsify)]
struct SearchResult {
    macrocell: String,
    caption: String,
}

#[wasm_bindgen]
pub fn identify(macrocell: &[u8], memory: f64, seconds: u32) -> Outcome<String> {
    let identity =
        analysis::identify(read_snapshot(macrocell)?.pattern(), &settings(memory as u64), &time_limit(seconds))?;
    Ok(serde_json::to_string(&identity)?)
}

#[wasm_bindgen]
pub fn census(macrocell: &[u8], memory: f64, seconds: u32) -> Outcome<String> {
    let census = analysis::census(read_snapshot(macrocell)?.pattern(), &settings(memory as u64), &time_limit(seconds))?;
    Ok(serde_json::to_string(&census)?)
}

/// Runs a `SearchRequest`, and returns its `SearchResults`.
#[wasm_bindgen]
pub fn search(macrocell: &[u8], memory: f64, seconds: u32, request: &str) -> Outcome<String> {
    let question = match serde_json::from_str(request)? {
        SearchRequest::Parent => Question::Parent,
        SearchRequest::StillLife => Question::StillLife,
        SearchRequest::Collisions { ship } => {
            Question::Collisions(Loader::default().load(ship.trim())?.document.pattern().clone())
        }
    };
    let proposals =
        question.ask(read_snapshot(macrocell)?.pattern(), &settings(memory as u64), &time_limit(seconds))?;
    let result = |Proposal { cells, caption, .. }| {
        let file = Saved::of(&cells.into(), Format::Macrocell)?;
        Ok(SearchResult { macrocell: String::from_utf8_lossy(&file.bytes).into(), caption })
    };
    let found = proposals.list.into_iter().map(result).collect::<Outcome<_>>()?;
    Ok(serde_json::to_string(&SearchResults { found, verdict: proposals.verdict, is_stopped: proposals.is_stopped })?)
}

fn time_limit(seconds: u32) -> Limits {
    Limits::default().with_timeout(Duration::from_secs(seconds.into()))
}
