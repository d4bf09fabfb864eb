//! The screen: the field, a panel beside it, a line below, and the lists that open over them.

use super::camera::Scale;
use super::editor::{Editor, Mode, Prompt};
use super::field;
use crate::builtins::BUILTINS;
use crate::report::{abridged, time};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Clear, List, ListState, Padding, Paragraph, Sparkline, Wrap};

const PANEL_WIDTH: u16 = 27;

const KEYS: [(&str, &str); 17] = [
    ("space", "play or pause"),
    ("n  b", "one generation on, or back"),
    ("r", "reset to the last edit"),
    ("]  [   }  {", "faster or slower; by a lot"),
    ("arrows  hjkl", "move the cursor; with shift, pan"),
    ("+  -  wheel", "zoom around the cursor"),
    ("f", "fit the pattern"),
    ("enter  t", "toggle the cell under the cursor"),
    ("click", "toggle; right click for a lower half block"),
    ("p", "stamp a built-in; r rotates, f flips"),
    ("o", "open a built-in"),
    ("d", "fill the screen or the grid at random"),
    ("c", "clear"),
    ("u", "undo an edit"),
    ("R", "change the rule; end with : to drop the grid"),
    ("s", "save"),
    ("q", "quit"),
];

/// The field, the panel and the bottom line. A narrow terminal has no panel.
pub fn areas(whole: Rect) -> [Rect; 3] {
    let [upper, line] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(whole);
    let panel_width = if whole.width >= 2 * PANEL_WIDTH { PANEL_WIDTH + (whole.width - PANEL_WIDTH) % 2 } else { 0 };
    let [field, panel] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(panel_width)]).areas(upper);
    [field, panel, line]
}

pub fn draw(frame: &mut Frame<'_>, editor: &Editor, is_busy: bool) {
    let [_, panel, line] = areas(frame.area());
    field::draw(editor, frame.buffer_mut());
    draw_panel(frame, panel, editor, is_busy);
    frame.render_widget(bottom_line(editor, panel.is_empty()), line);
    match editor.mode {
        Mode::Help => {
            let keys =
                List::new(KEYS.map(|(key, effect)| Line::from(vec![format!("{key:<14}").bold(), effect.into()])));
            let area = open_box(frame, " Keys ", 62, KEYS.len());
            frame.render_widget(keys, area);
        }
        Mode::Choosing { selected, to_stamp } => {
            let rows = BUILTINS
                .iter()
                .map(|builtin| format!("{:<18} {}", builtin.name(), builtin.document().comments().join(" ")));
            let area = open_box(frame, if to_stamp { " Stamp " } else { " Open " }, 80, BUILTINS.len());
            frame.render_stateful_widget(
                List::new(rows).highlight_style(Style::new().reversed()),
                area,
                &mut ListState::default().with_selected(Some(selected)),
            );
        }
        _ => {}
    }
    let (title, message) =
        editor.now.message.as_ref().map_or_else(|failure| (" Not done ", failure), |note| (" Note ", note));
    if editor.now.message.is_err() || message.chars().count() > line.width.into() {
        let (message, width) = (life::printable(message), frame.area().width.min(64));
        let area =
            open_box(frame, title, width, message.chars().count() / usize::from(width.saturating_sub(16).max(1)) + 1);
        frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), area);
    }
}

/// Clears a bordered box in the middle, and returns its inside.
fn open_box(frame: &mut Frame<'_>, title: &str, width: u16, lines: usize) -> Rect {
    let above_line = Rect { height: frame.area().height.saturating_sub(1), ..frame.area() };
    let area = above_line.centered(Constraint::Max(width), Constraint::Max(lines as u16 + 2));
    let block = Block::bordered().title(title.to_owned()).padding(Padding::horizontal(1));
    frame.render_widget(Clear, area);
    frame.render_widget(&block, area);
    block.inner(area)
}

fn draw_panel(frame: &mut Frame<'_>, area: Rect, editor: &Editor, is_busy: bool) {
    let block = Block::new().borders(Borders::LEFT).padding(Padding::left(1));
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let (now, label) = (&editor.now, |text: &'static str| Line::from(text).dim());
    let name =
        format!("{}{}", if now.has_unsaved_edits { "* " } else { "" }, now.document.name().unwrap_or("untitled"));
    let upper = vec![
        Line::from(name).bold(),
        now.pattern().rule_string().into(),
        "".into(),
        label("generation"),
        abridged(now.pattern().generation()).into(),
        label(if now.pattern().background_is_alive() { "population (dead cells)" } else { "population" }),
        abridged(&now.population).into(),
    ];
    let pair = |a: String, between: &str, b: String| match a.len() + b.len() + between.len() <= inner.width.into() {
        true => vec![Line::from(format!("{a}{between}{b}"))],
        false => vec![format!("{a}{between}").into(), b.into()],
    };
    let size = now
        .bounding_box
        .as_ref()
        .map_or(vec!["none".into()], |bounds| pair(abridged(bounds.width()), " x ", abridged(bounds.height())));
    let state = if editor.is_playing {
        "playing"
    } else if is_busy {
        "working"
    } else {
        "paused"
    };
    let zoom = match editor.camera.scale {
        Scale::Large => "large cells".into(),
        Scale::HalfBlocks => "half blocks".into(),
        Scale::Braille(0) => "a cell to a dot".into(),
        Scale::Braille(zoom @ ..10) => format!("{0}x{0} cells to a dot", 1 << zoom),
        Scale::Braille(zoom) => format!("a dot is 2^{zoom} wide"),
    };
    let lower = [
        vec![label("box")],
        size,
        vec![
            now.fate.clone().unwrap_or_default().bold().into(),
            "".into(),
            format!("{state}, {}", editor.speed_in_words()).into(),
        ],
        vec![
            now.step_time.map(|taken| format!("{} a step", time(taken))).unwrap_or_default().into(),
            zoom.into(),
            label("cursor"),
        ],
        pair(abridged(&editor.cursor.0), ", ", abridged(&editor.cursor.1)),
    ];
    let [top, curve, bottom] =
        Layout::vertical([Constraint::Length(upper.len() as u16), Constraint::Length(3), Constraint::Fill(1)])
            .areas(inner);
    frame.render_widget(Paragraph::new(upper), top);
    frame.render_widget(Paragraph::new(lower.concat()), bottom);

    let points: Vec<f64> = now.curve.iter().skip(now.curve.len().saturating_sub(curve.width.into())).copied().collect();
    let (least, most) =
        points.iter().fold((f64::MAX, 0.0f64), |(least, most), &point| (least.min(point), most.max(point)));
    let heights = points.iter().map(|point| 1 + (23.0 * (point - least) / (most - least).max(1.0)) as u64);
    frame.render_widget(Sparkline::default().data(heights).max(24).cyan(), curve);
}

fn bottom_line(editor: &Editor, lacks_panel: bool) -> Line<'static> {
    match &editor.mode {
        Mode::Typing { prompt, text, is_offered } => {
            let question = match prompt {
                Prompt::Density => "Density: ",
                Prompt::Rule => "Rule: ",
                Prompt::Save { .. } => "Save as: ",
            };
            let answer = if *is_offered { life::printable(text).reversed() } else { life::printable(text).into() };
            Line::from(vec![question.bold(), answer, "_".into(), "   enter accepts, esc cancels".dim()])
        }
        Mode::ConfirmingOverwrite { path, .. } => {
            format!("Replace {}? y/n", life::printable(&path.to_string_lossy())).bold().into()
        }
        Mode::ConfirmingQuit => "Quit and lose your unsaved edits? y quits, s saves first, n goes back".bold().into(),
        Mode::Stamping(_) => "arrows move   r rotates   f flips   enter places   esc cancels".into(),
        Mode::Choosing { .. } => "arrows or a first letter choose   enter accepts   esc closes".into(),
        Mode::Help => "any key closes".into(),
        Mode::Normal => match &editor.now.message {
            Ok(message) if !message.is_empty() => life::printable(message).into(),
            _ if lacks_panel => format!(
                "gen {}  pop {}  ? keys",
                abridged(editor.now.pattern().generation()),
                abridged(&editor.now.population)
            )
            .into(),
            _ => "space play   n step   ] [ speed   + - zoom   f fit   ? keys   q quit".dim().into(),
        },
    }
}
