//! Playback speeds, and the parsing of counts. A speed is how many times the default pace has been doubled.

use crate::failure::Outcome;
use life::edit::Pace;
use wasm_bindgen::prelude::*;

fn pace(speed: i32) -> Pace {
    Pace::default().doubled(speed)
}

/// Returns `speed + by`, clamped to the slowest and the fastest pace.
#[wasm_bindgen(js_name = changedSpeed)]
pub fn changed_speed(speed: i32, by: i32) -> i32 {
    let step = |speed: i32, _| if pace(speed + by.signum()) == pace(speed) { speed } else { speed + by.signum() };
    (0..by.abs()).fold(speed, step)
}

#[wasm_bindgen(js_name = describeSpeed)]
pub fn describe_speed(speed: i32) -> String {
    pace(speed).to_string()
}

#[wasm_bindgen(js_name = generationsPerStep)]
pub fn generations_per_step(speed: i32) -> String {
    pace(speed).generations().to_string()
}

#[wasm_bindgen(js_name = millisecondsPerStep)]
pub fn milliseconds_per_step(speed: i32) -> f64 {
    pace(speed).interval().as_secs_f64() * 1e3
}

/// Parses a count such as `1e9` or `2^64`, and returns it in decimal digits.
#[wasm_bindgen(js_name = parseCount)]
pub fn parse_count(text: &str) -> Outcome<String> {
    Ok(life::parse_count(text)?.to_string())
}
