//! The LifeViewer scripts that forum posts carry in their comments, as in `[[ ZOOM 8 GPS 20 AUTOSTART ]]`.

use super::pace::Pace;
use crate::format::Document;

/// The steps a second at which LifeViewer plays, unless a script says otherwise.
const LIFEVIEWER_STEPS: u32 = 60;

/// How a pattern's author wants it shown. Commands that have no field here are ignored, as are values that make no sense.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Script {
    /// `ZOOM`: the width of a cell in pixels.
    pub zoom: Option<f64>,
    /// `X` and `Y`: the cells from the middle of the pattern to the middle of the screen.
    pub offset: [f64; 2],
    /// `GPS` and `STEP`: the steps a second, and the generations in each.
    pub pace: Option<Pace>,
    /// `AUTOSTART`: whether it plays at once.
    pub starts: bool,
    /// `AUTOFIT`: whether the camera follows the pattern.
    pub follows: bool,
    /// `STOP`: the generations after which play pauses.
    pub stop: Option<u64>,
    /// `LOOP` or `TRACKLOOP`: the generations after which play starts again.
    pub loop_length: Option<u64>,
    /// `TRACK` or `TRACKLOOP`: the cells by which the camera moves in each generation.
    pub track: Option<[f64; 2]>,
}

impl Script {
    /// Returns whether the script asks for a first view other than the fitted one.
    pub fn sets_view(&self) -> bool {
        self.zoom.is_some() || self.offset != [0.0; 2]
    }

    /// Reads the scripts in a document's comments, and in the text after its cells.
    pub fn of(document: &Document) -> Self {
        let (mut script, mut words) = (Self::default(), commands(document).into_iter().peekable());
        let (mut steps, mut step, mut is_at_waypoint) = (None, None, false);
        while let Some(word) = words.next() {
            let is_off = words.next_if(|next| next == "OFF").is_some();
            let values: Vec<f64> = std::iter::from_fn(|| words.next_if_map(|next| number(&next).ok_or(next))).collect();
            let length = values.first().filter(|&&length| length >= 1.0).map(|&length| length as u64);
            match (&*word, &values[..]) {
                ("AUTOSTART", _) => script.starts = !is_off,
                ("STOP", _) => script.stop = length,
                ("LOOP", _) => script.loop_length = length,
                ("TRACK", &[x, y, ..]) => script.track = Some([x, y]),
                ("TRACKLOOP", &[_, x, y, ..]) => (script.loop_length, script.track) = (length, Some([x, y])),
                // What follows a waypoint or a point of interest is about a later view than the first.
                ("T" | "PAUSE" | "POI", _) => is_at_waypoint = true,
                _ if is_at_waypoint => {}
                ("AUTOFIT", _) => script.follows = !is_off,
                ("ZOOM" | "Z", &[zoom]) if zoom != 0.0 => {
                    script.zoom = Some(if zoom < 0.0 { -1.0 / zoom } else { zoom })
                }
                ("X", &[x]) => script.offset[0] = x,
                ("Y", &[y]) => script.offset[1] = y,
                ("GPS", _) => steps = length.map(|steps| steps.min(LIFEVIEWER_STEPS.into()) as u32),
                ("STEP", _) => step = length,
                _ => {}
            }
        }
        if steps.is_some() || step.is_some() {
            script.pace = Pace::new(&step.unwrap_or(1).into(), steps.unwrap_or(LIFEVIEWER_STEPS)).ok();
        }
        script
    }
}

/// Returns the words between `[[` and `]]` in capitals, without those of quoted titles and labels.
fn commands(document: &Document) -> Vec<String> {
    let (mut words, mut is_inside) = (Vec::new(), false);
    for line in document.remarks() {
        let mut is_quoted = false;
        for word in line.split_whitespace() {
            let has_quotes = is_quoted || word.contains('"');
            is_quoted ^= is_inside && word.matches('"').count() % 2 == 1;
            match word {
                _ if has_quotes => {}
                "[[" | "]]" => is_inside = word == "[[",
                _ if is_inside => words.push(word.to_ascii_uppercase()),
                _ => {}
            }
        }
    }
    words
}

/// Reads a decimal number, or a fraction such as `-1/4`.
fn number(word: &str) -> Option<f64> {
    /// The largest value. No script of a real pattern comes near it, and sums of such values stay exact.
    const LARGEST: f64 = 1e15;
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|value| value.abs() <= LARGEST)
}
