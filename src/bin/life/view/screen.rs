//! The screen: the field, a panel beside it, a line below, and the lists that open over them.

use super::controls::Controls;
use super::mode::{Message, Mode, Prompt, Purpose};
use super::{field, panel};
use crate::formatting::abridged;
use life::printable;
use life::source::Builtin;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, List, ListState, Padding, Paragraph, Wrap};

/// The panel's width in columns: enough for its longest line and its border.
const PANEL_WIDTH: u16 = 27;

const KEYS: [(&str, &str); 20] = [
    ("space", "play or pause"),
    ("n  b  g", "one generation on, or back; go to any, or to (x,y)"),
    ("r", "reset to the last edit"),
    ("]  [   }  {", "faster or slower; by a lot"),
    ("arrows  hjkl", "move the cursor; with shift, pan"),
    ("+  -  wheel", "zoom around the cursor"),
    ("f  I", "fit the pattern; identify it"),
    ("enter  t", "toggle the cell under the cursor"),
    ("click", "toggle; right click for a lower half block"),
    (">  <  i", "draw in the next, last or cursor's state"),
    ("v", "start or drop a selection"),
    ("y  x", "copy or cut the selection, as a stamp"),
    ("p", "stamp a built-in, or paste; r rotates, f flips"),
    ("o  O", "open a built-in, or a file"),
    ("d", "fill the selection, grid or screen at random"),
    ("c  C  ~", "clear the selection or all; its outside; invert it"),
    ("u U", "undo an edit or a run; redo it"),
    ("R", "change the rule; a bare : after it drops the grid"),
    ("s", "save"),
    ("q", "quit"),
];

pub struct Areas {
    pub field: Rect,
    /// The side panel's area, which is empty on a narrow terminal.
    panel: Rect,
    bottom_line: Rect,
}

impl Areas {
    pub fn of(whole: Rect) -> Self {
        let [upper, bottom_line] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(whole);
        // A large cell is two columns wide, so the panel takes any odd column left over.
        let panel_width =
            if whole.width >= 2 * PANEL_WIDTH { PANEL_WIDTH + (whole.width - PANEL_WIDTH) % 2 } else { 0 };
        let [field, panel] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(panel_width)]).areas(upper);
        Self { field, panel, bottom_line }
    }
}

pub fn draw(frame: &mut Frame<'_>, controls: &Controls, is_busy: bool) {
    let areas = Areas::of(frame.area());
    field::draw(controls, areas.field, frame.buffer_mut());
    panel::draw(frame, areas.panel, controls, is_busy);
    frame.render_widget(bottom_line(controls, areas.panel.is_empty()), areas.bottom_line);
    match controls.mode {
        Mode::Help => draw_keys(frame),
        Mode::Choosing { selected, purpose } => draw_builtins(frame, selected, purpose),
        _ => {}
    }
    match &controls.message {
        Some(Message::Failure(text)) => draw_message(frame, " Not done ", text),
        Some(Message::Note(text)) if text.chars().count() > areas.bottom_line.width.into() => {
            draw_message(frame, " Note ", text)
        }
        _ => {}
    }
}

fn draw_keys(frame: &mut Frame<'_>) {
    let rows = KEYS.map(|(key, effect)| Line::from(vec![format!("{key:<14}").bold(), effect.into()]));
    let area = open_box(frame, " Keys ", box_width(&rows), rows.len());
    frame.render_widget(List::new(rows), area);
}

fn draw_builtins(frame: &mut Frame<'_>, selected: usize, purpose: Purpose) {
    let row = |builtin: &Builtin| format!("{:<18} {}", builtin.name(), builtin.document().comments().join(" "));
    let rows: Vec<Line<'_>> = Builtin::all().iter().map(row).map(Line::from).collect();
    let title = if purpose == Purpose::Stamp { " Stamp " } else { " Open " };
    let area = open_box(frame, title, box_width(&rows), rows.len());
    let list = List::new(rows).highlight_style(Style::new().reversed());
    frame.render_stateful_widget(list, area, &mut ListState::default().with_selected(Some(selected)));
}

fn draw_message(frame: &mut Frame<'_>, title: &str, text: &str) {
    /// The columns that a line may lose to the border and to word wrapping.
    const SLACK: u16 = 16;
    let width = frame.area().width.min(64);
    let rows_for = |line: &str| line.chars().count() / usize::from(width.saturating_sub(SLACK).max(1)) + 1;
    let area = open_box(frame, title, width, text.lines().map(rows_for).sum());
    let lines: Vec<Line<'_>> = text.lines().map(|line| printable(line).into()).collect();
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }), area);
}

fn box_width(rows: &[Line<'_>]) -> u16 {
    /// The columns taken by a border and a blank on each side.
    const MARGINS: u16 = 4;
    rows.iter().map(Line::width).max().unwrap_or_default() as u16 + MARGINS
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

fn bottom_line(controls: &Controls, lacks_panel: bool) -> Line<'static> {
    match &controls.mode {
        Mode::Typing { prompt, text, is_suggestion } => {
            let question = match prompt {
                Prompt::Density => "Density: ",
                Prompt::Rule => "Rule: ",
                Prompt::Generation => "Go to generation: ",
                Prompt::Open => "Open: ",
                Prompt::Save { .. } => "Save as: ",
            };
            let answer = if *is_suggestion { printable(text).reversed() } else { printable(text).into() };
            Line::from(vec![question.bold(), answer, "_".into(), "   enter accepts, esc cancels".dim()])
        }
        Mode::ConfirmingOverwrite { path, .. } => {
            format!("Replace {}? y/n", printable(&path.to_string_lossy())).bold().into()
        }
        Mode::ConfirmingQuit => "Quit and lose your unsaved edits? y quits, s saves first, n goes back".bold().into(),
        Mode::Choosing { .. } => "arrows or a first letter choose   enter accepts   esc closes".into(),
        Mode::Help => "any key closes".into(),
        Mode::Normal => usual_line(controls, lacks_panel),
    }
}

fn usual_line(controls: &Controls, lacks_panel: bool) -> Line<'static> {
    let summary = &controls.state.summary;
    if controls.view.stamp.is_some() {
        "arrows move   r rotates   f flips   n b step it   enter places   esc cancels".into()
    } else if let Some(Message::Note(text)) = &controls.message {
        printable(text).into()
    } else if let Some(selection) = controls.view.selection() {
        let size = format!("{} x {}", abridged(selection.width()), abridged(selection.height()));
        format!("{size}   y copies   x cuts   c clears   d fills   esc cancels").into()
    } else if lacks_panel {
        format!("gen {}  pop {}  ? keys", abridged(&summary.generation), abridged(&summary.population)).into()
    } else {
        "space play   n step   ] [ speed   + - zoom   f fit   ? keys   q quit".dim().into()
    }
}
