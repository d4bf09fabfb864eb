//! Draws the side panel: the generation, the population and other statistics.

use super::controls::Controls;
use super::field::state_colours;
use super::scale::Scale;
use crate::formatting::{abridged, time};
use life::edit::{Fate, State};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Padding, Paragraph, Sparkline};

const CURVE_ROWS: u16 = 3;
/// The number of heights in the population chart. Each row of characters can show eight.
const CURVE_HEIGHTS: u64 = 8 * CURVE_ROWS as u64;

pub fn draw(frame: &mut Frame<'_>, area: Rect, controls: &Controls, is_busy: bool) {
    let block = Block::new().borders(Borders::LEFT).padding(Padding::left(1));
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let upper = upper_lines(&controls.state, inner.width.into());
    let rows = [Constraint::Length(upper.len() as u16), Constraint::Length(CURVE_ROWS), Constraint::Fill(1)];
    let [top, curve, bottom] = Layout::vertical(rows).areas(inner);
    frame.render_widget(Paragraph::new(upper), top);
    frame.render_widget(population_curve(&controls.state, curve.width), curve);
    frame.render_widget(Paragraph::new(lower_lines(controls, is_busy, inner.width)), bottom);
}

fn label(text: &'static str) -> Line<'static> {
    Line::from(text).dim()
}

fn upper_lines(state: &State, width: usize) -> Vec<Line<'static>> {
    let mark = if state.has_unsaved_edits { "* " } else { "" };
    // A long rule goes on in the blank line below.
    let rule = state.pattern().rule_string();
    let mut signs = rule.chars();
    let [first, mut second] = [(); 2].map(|()| signs.by_ref().take(width).collect::<String>());
    if signs.next().is_some() {
        second.pop();
        second.push('\u{2026}');
    }
    vec![
        Line::from(format!("{mark}{}", state.document.name().unwrap_or("untitled"))).bold(),
        first.into(),
        second.into(),
        label("generation"),
        abridged(&state.summary.generation).into(),
        label(if state.pattern().background_is_alive() { "population (dead cells)" } else { "population" }),
        abridged(&state.summary.population).into(),
    ]
}

/// Returns a chart of the latest populations, scaled from their minimum to their maximum. The minimum still gets a
/// visible bar.
fn population_curve(state: &State, width: u16) -> Sparkline<'static> {
    let latest = || {
        state
            .populations
            .iter()
            .map(|(_, population)| *population)
            .skip(state.populations.len().saturating_sub(width.into()))
    };
    let least = latest().fold(f64::MAX, f64::min);
    let range = (latest().fold(0.0, f64::max) - least).max(1.0);
    let heights = latest().map(|population| 1 + ((population - least) / range * (CURVE_HEIGHTS - 1) as f64) as u64);
    Sparkline::default().data(heights).max(CURVE_HEIGHTS).cyan()
}

fn lower_lines(controls: &Controls, is_busy: bool, width: u16) -> Vec<Line<'static>> {
    let state = &controls.state;
    let activity = match (controls.is_playing, is_busy) {
        (true, _) => "playing",
        (false, true) => "working",
        (false, false) => "paused",
    };
    let mut lines = vec![label("box")];
    match &state.summary.bounding_box {
        Some(bounds) => lines.extend(pair(abridged(bounds.width()), " x ", abridged(bounds.height()), width)),
        None => lines.push("none".into()),
    }
    lines.extend([
        state.fate.as_ref().map(describe_fate).unwrap_or_default().bold().into(),
        describe_pen(controls),
        format!("{activity}, {}", controls.pace).into(),
        state.step_time.map(|taken| format!("{} a step", time(taken))).unwrap_or_default().into(),
        describe_scale(controls.scale()).into(),
        match state.pattern().rule().states() {
            2 => label("cursor"),
            _ => Line::from(format!("cursor, on state {}", controls.state_at_cursor())).dim(),
        },
    ]);
    let (x, y) = &controls.view.cursor;
    lines.extend(pair(abridged(x), ", ", abridged(y), width));
    lines
}

/// Returns the line that shows the drawing state, which is blank under a rule of two states.
fn describe_pen(controls: &Controls) -> Line<'static> {
    let colours = state_colours(controls);
    let Some(&colour) = colours.get(usize::from(controls.pen())) else {
        return Line::default();
    };
    Line::from(vec![format!("draws state {} ", controls.pen()).into(), " ██ ".fg(colour).bg(colours[0]), " > <".dim()])
}

/// Lays out two numbers on one line if they fit, and otherwise on two.
fn pair(first: String, between: &str, second: String, width: u16) -> Vec<Line<'static>> {
    let whole = format!("{first}{between}{second}");
    if whole.len() <= width.into() { vec![whole.into()] } else { vec![(first + between).into(), second.into()] }
}

fn describe_fate(fate: &Fate) -> String {
    match fate {
        Fate::RepeatsWithin(generations) => format!("repeats within {}", abridged(generations)),
        _ => fate.to_string(),
    }
}

fn describe_scale(scale: Scale) -> String {
    match scale {
        Scale::Large => "large cells".into(),
        Scale::HalfBlocks => "half blocks".into(),
        Scale::Braille(0) => "a cell to a dot".into(),
        Scale::Braille(zoom @ ..10) => format!("{0}x{0} cells to a dot", 1 << zoom),
        Scale::Braille(zoom) => format!("a dot is 2^{zoom} wide"),
    }
}
