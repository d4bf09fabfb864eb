//! Playback speeds, and the parsing of counts.

use crate::failure::Outcome;
use life::BigUint;
use life::edit::Pace;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A playback speed as the page holds it. It crosses as JSON.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Speed {
    /// The generations in a step, in decimal digits.
    step: String,
    per_second: u32,
    /// The step as a person would type it.
    step_text: String,
    description: String,
}

impl From<Pace> for Speed {
    fn from(pace: Pace) -> Self {
        let (step, per_second) = (pace.generations().to_string(), pace.steps_per_second());
        Self { step, per_second, step_text: pace.step_text(), description: pace.to_string() }
    }
}

pub fn parse_speed(speed: &str) -> Outcome<Pace> {
    let Speed { step, per_second, .. } = serde_json::from_str(speed)?;
    Ok(Pace::new(&step.parse::<BigUint>().map_err(|_| "that is no speed")?, per_second)?)
}

/// Returns a speed, or else the default one, doubled some times. It stops at the slowest and the fastest.
#[wasm_bindgen(js_name = doubledSpeed)]
pub fn doubled_speed(speed: Option<String>, times: i32) -> Outcome<String> {
    let pace = speed.as_deref().map(parse_speed).transpose()?.unwrap_or_default();
    Ok(json!(Speed::from(pace.doubled(times))).to_string())
}

/// Returns the speed that a user has typed.
#[wasm_bindgen(js_name = typedSpeed)]
pub fn typed_speed(step: &str, per_second: u32) -> Outcome<String> {
    Ok(json!(Speed::from(Pace::new(&life::parse_count(step)?, per_second)?)).to_string())
}

/// Parses a count such as `1e9` or `2^64`, and returns it in decimal digits.
#[wasm_bindgen(js_name = parseCount)]
pub fn parse_count(text: &str) -> Outcome<String> {
    Ok(life::parse_count(text)?.to_string())
}
