//! The editor, its camera and its pace, with no terminal.

use crate::common::states::with_marks;
use crate::common::*;
use fastrand::Rng;
use life::edit::{Action, Camera, Editor, Fate, Pace, View};
use life::{Backend, BigInt, BigUint, Limits, Orientation, Pattern, Rect};
use std::time::Duration;

fn editor_on(pattern: Pattern) -> Editor {
    Editor::new(pattern.into(), &on(Backend::Auto)).unwrap()
}

fn apply(editor: &mut Editor, action: Action) -> Pattern {
    editor.apply(action, &Limits::default()).unwrap();
    editor.state().pattern().clone()
}

/// The model keeps each edited pattern and how far it has run since, and steps with the sparse engine.
#[test]
fn any_actions_give_what_a_plain_model_gives() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let mut edits = vec![(random_cells(rng, [0, 0], [12, 12]), 0u32)];
        let mut undone = Vec::new();
        let mut editor = editor_on(edits[0].0.clone());
        let shown = |edits: &[(Pattern, u32)]| edits.last().map(|(base, age)| by_definition(base, *age)).unwrap();
        for _ in 0..40 {
            let (now, last) = (shown(&edits), edits.len() - 1);
            let (x, y, generations) = (rng.i64(0..12), rng.i64(0..12), rng.u32(0..9));
            let area = Rect::new(x, y, 4u8, 3u8).unwrap();
            let actions = [
                Action::Advance(generations.into()),
                Action::StepBack,
                Action::StepBack,
                Action::Reset,
                Action::Draw(x.into(), y.into(), 1),
                Action::Erase(area.clone()),
                Action::GoTo(edits[last].0.generation() + generations),
                Action::Paint(vec![(x.into(), y.into()), (y.into(), x.into())], rng.u8(0..2)),
                Action::Move { area: area.clone(), orientation: Orientation::default(), to: (y.into(), x.into()) },
                Action::Undo,
                Action::Undo,
                Action::Redo,
            ];
            let action = rng.choice(actions).unwrap();
            match action {
                Action::Advance(_) => edits[last].1 += generations,
                Action::StepBack => edits[last].1 = edits[last].1.saturating_sub(1),
                Action::Reset => edits[last].1 = 0,
                Action::Draw(..) => edits.push((now.xor(&Pattern::from_cells([(x, y)]).unwrap()).unwrap(), 0)),
                Action::Erase(_) => edits.push((now.xor(&now.cropped(&area).unwrap()).unwrap(), 0)),
                Action::GoTo(_) => edits[last].1 = generations,
                Action::Paint(_, state) => {
                    let painted = now.with_cell(x, y, state > 0).and_then(|it| it.with_cell(y, x, state > 0));
                    edits.push((painted.unwrap(), 0));
                }
                Action::Move { .. } => {
                    let part = now.cropped(&area).unwrap();
                    edits.push((now.xor(&part).unwrap().union(&part.shifted(y - x, x - y).unwrap()).unwrap(), 0));
                }
                Action::Redo => edits.extend(undone.pop()),
                _ => undone.extend(edits.drain(last.max(1)..)),
            }
            if edits.len() > last + 1 && !matches!(action, Action::Redo) {
                undone.clear();
            }
            assert_eq!(apply(&mut editor, action), shown(&edits), "seed {seed}");
            let state = editor.state();
            assert_eq!(state.summary, state.pattern().summary(), "seed {seed}");
            assert_eq!([state.can_undo, state.has_unsaved_edits], [edits.len() > 1; 2], "seed {seed}");
            assert_eq!(state.can_redo, !undone.is_empty(), "seed {seed}");
            assert_eq!(state.can_step_back, edits[edits.len() - 1].1 > 0, "seed {seed}");
        }
    }
}

#[test]
fn an_edit_off_the_grid_changes_nothing() {
    let walled = builtin("block.cells").with_grid(Some("P8,8".parse().unwrap())).unwrap();
    let mut editor = editor_on(walled.clone());
    let fill = Action::Fill { area: Rect::new(4, 2, 5u8, 5u8).unwrap(), density: 1.0, seed: 0 };
    for action in [Action::Draw(4.into(), 0.into(), 1), Action::Stamp(builtin("gosper.rle")), fill] {
        assert_eq!(editor.apply(action, &Limits::default()).unwrap_err().to_string(), "that lies outside the grid");
        assert!(*editor.state().pattern() == walled && !editor.state().can_undo);
    }
}

#[test]
fn a_fill_stops_at_the_edges_of_the_grid() {
    let filled = |grid: &str, area: &str| {
        let mut editor = editor_on(Pattern::default().with_grid(Some(grid.parse().unwrap())).unwrap());
        let pattern = apply(&mut editor, Action::Fill { area: area.parse().unwrap(), density: 1.0, seed: 0 });
        pattern.bounding_box().unwrap().to_string()
    };
    assert_eq!(filled("P8,8", "2,3,5x5"), "2,3,2x1");
    assert_eq!(filled("P8,6", "-9000,-9000,1e5x1e5"), "-4,-3,8x6");
    assert_eq!(filled("T0,4", "100,-9,3x30"), "100,-2,3x4");
}

#[test]
fn a_selection_has_every_cell_of_the_dots_that_it_covers() {
    let mut view = View::new(Camera::new(40, 40, 0));
    view.zoom(-3);
    view.anchor = Some(view.cursor.clone());
    view.move_cursor(2, -1);
    let selection = view.selection().unwrap();
    assert_eq!([selection.width(), selection.height()], [24u8.into(), 16u8.into()]);
    assert_eq!(view.camera.dots_over(&selection), [20..23, 19..21]);
    let screen = view.camera.visible().unwrap();
    assert_eq!(view.camera.dot_of(&(screen.x_max().clone(), screen.y_max().clone())), Some((39, 39)));
    assert_eq!([screen.width(), screen.height()], [320u16.into(), 320u16.into()]);
}

#[test]
fn undoing_past_a_save_leaves_unsaved_edits() {
    let mut editor = editor_on(builtin("glider.cells"));
    apply(&mut editor, Action::Clear);
    apply(&mut editor, Action::MarkSaved);
    assert!(!editor.state().has_unsaved_edits && editor.state().fate == Some(Fate::Empty));
    assert_eq!(apply(&mut editor, Action::Undo), builtin("glider.cells"));
    assert!(editor.state().has_unsaved_edits);
}

#[test]
fn a_fitted_camera_shows_the_whole_as_large_as_it_can() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut view = View::new(Camera::new(rng.u32(20..2000), rng.u32(20..2000), 3));
        let scale = [0, 0, 30, 400][rng.usize(..4)];
        let mut side = || BigUint::from(rng.u32(1..3000)) << scale;
        let (width, height) = (side(), side());
        let rect = Rect::new(BigInt::from(rng.i32(..)) << scale, rng.i32(..), width, height).unwrap();
        let corners = [(rect.x_min().clone(), rect.y_min().clone()), (rect.x_max().clone(), rect.y_max().clone())];
        let shows_whole = |view: &View| corners.iter().all(|corner| view.camera.dot_of(corner).is_some());
        view.fit(&rect);
        assert!(shows_whole(&view), "seed {seed}");
        assert_eq!(view.camera.dot_of(&view.camera.cell_at(1, 0)), Some((1, 0)), "seed {seed}");
        if view.camera.magnification() < 3 {
            view.zoom(1);
            assert!(!shows_whole(&view), "seed {seed}");
        }
    }
}

#[test]
fn the_pace_doubles_from_one_generation_a_second() {
    let slowest = Pace::default().doubled(-100);
    assert_eq!((slowest.generations(), slowest.interval()), (1u8.into(), Duration::from_secs(1)));
    let paces = [4, 5, 8, 45].map(|times| slowest.doubled(times).to_string());
    assert_eq!(paces, ["16 a second", "1 a frame", "8 a frame", "2^40 a frame"]);
    assert_eq!(slowest.doubled(45).generations(), (1u64 << 40).into());
}

#[test]
fn edits_and_their_past_keep_to_the_memory() {
    let mut editor = Editor::new(Pattern::default().into(), &on(Backend::Auto).with_memory(2 << 20)).unwrap();
    let fill =
        |side: u32, seed: u64| Action::Fill { area: life::Rect::new(0, 0, side, side).unwrap(), density: 0.5, seed };
    assert_eq!(editor.apply(fill(4096, 0), &Limits::default()).unwrap_err().kind(), life::ErrorKind::Memory);
    // Each takes about a twentieth of the memory.
    let filled: Vec<Pattern> = (0..30).map(|seed| apply(&mut editor, fill(800, seed))).collect();
    assert_eq!(apply(&mut editor, Action::Undo), filled[28]);
    (0..10).for_each(|_| drop(apply(&mut editor, Action::Undo)));
    assert!(!editor.state().can_undo);
}

#[test]
fn slices_lead_where_one_step_does_whatever_is_shown_on_the_way() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let soup = random_cells(rng, [0, 0], [40, 40]);
        let backend = rng.choice([Backend::Auto, Backend::HashLife, Backend::Tiles]).unwrap();
        let mut editor = Editor::new(soup.clone().into(), &on(backend)).unwrap();
        // Later ones may lie before earlier ones.
        for target in [rng.u32(0..400), rng.u32(0..400), rng.u32(0..400)] {
            loop {
                let progress = editor.approach(&target.into(), Duration::from_micros(rng.u64(1..300))).unwrap();
                if progress.reached == target.into() {
                    break;
                }
                if rng.u8(..8) == 0 {
                    apply(&mut editor, Action::GoTo(progress.reached));
                }
            }
            assert_eq!(*editor.state().pattern(), by_definition(&soup, target), "seed {seed}");
        }
    }
}

#[test]
fn an_editor_that_goes_on_from_another_can_go_back_to_its_start() {
    let start = builtin("acorn.rle").with_generation(5u8).unwrap();
    let at = |generations: u8| by_definition(&start, generations);
    let mut editor = editor_on(at(50)).with_start(start.clone());
    assert_eq!(apply(&mut editor, Action::StepBack), at(49));
    let refusal = editor.apply(Action::GoTo(4u8.into()), &Limits::default()).unwrap_err();
    assert!(refusal.to_string().contains("generation 5"), "{refusal}");
    assert_eq!(apply(&mut editor, Action::Reset), start);
}

#[test]
fn a_selection_turns_with_its_cells_and_four_turns_bring_both_back() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let [width, height] = [rng.i64(1..9), rng.i64(1..9)];
        let cells = random_cells(rng, [-3, 2], [width, height]);
        let area = Rect::new(-3, 2, width as u8, height as u8);
        let (mut editor, mut view) = (editor_on(cells.clone()), View::new(Camera::new(9, 9, 0)));
        view.selected = area.clone();
        let mut turn = |view: &mut View| {
            apply(&mut editor, view.move_selection("rot90".parse().unwrap(), Default::default()).unwrap())
        };
        let turned = turn(&mut view);
        let corner = view.selection().unwrap();
        let clockwise = cells.cells().unwrap().into_iter().map(|(x, y)| (height - 1 - (y - 2), x + 3));
        let expected = Pattern::from_cells(clockwise).unwrap().shifted(corner.x_min().clone(), corner.y_min().clone());
        assert_eq!(turned, expected.unwrap(), "seed {seed}");
        assert_eq!((0..3).map(|_| turn(&mut view)).last(), Some(cells), "seed {seed}");
        assert_eq!(view.selection(), area, "seed {seed}");
    }
}

#[test]
fn a_stroke_has_no_gaps_and_one_cell_flips() {
    let (mut editor, mut view) = (editor_on(Pattern::default()), View::new(Camera::new(9, 9, 0)));
    let mut stroke = |cells: &[(i32, i32)]| {
        for &(x, y) in cells {
            view.cursor = (x.into(), y.into());
            view.extend_stroke();
        }
        apply(&mut editor, view.end_stroke(1)).cells().unwrap()
    };
    assert_eq!(stroke(&[(0, 0), (2, 2), (2, 2), (0, 2)]), [(0, 0), (1, 1), (0, 2), (1, 2), (2, 2)]);
    assert_eq!(stroke(&[(1, 1), (1, 1)]), [(0, 0), (0, 2), (1, 2), (2, 2)]);
}

#[test]
fn a_new_rule_drops_marks_and_a_new_grid_takes_in_the_cells() {
    let history = Pattern::from_states(with_marks("LifeHistory"), [(100, 0, 1), (101, 0, 2), (102, 0, 3), (103, 0, 4)]);
    let mut editor = editor_on(history.unwrap());
    let mut set_rule = |rule: &str| apply(&mut editor, Action::SetRule(rule.parse().unwrap())).cells().unwrap();
    assert_eq!(set_rule("Life"), [(100, 0), (102, 0)]);
    assert_eq!(set_rule("Life:T8,8"), [(-1, 0), (1, 0)]);
}

#[test]
fn cells_that_are_moved_on_and_on_leave_whole_what_they_pass_over() {
    let blocks: Pattern = "2o2b2o$2o2b2o!".parse().unwrap();
    let mut editor = editor_on(blocks.clone().with_grid(Some("T20,20".parse().unwrap())).unwrap());
    let mut view = View::new(Camera::new(9, 9, 0));
    view.selected = Rect::new(0, 0, 2u8, 2u8);
    let mut nudge = |_| apply(&mut editor, view.move_selection(Orientation::default(), (1.into(), 0.into())).unwrap());
    let steps: Vec<Pattern> = (0..20).map(&mut nudge).collect();
    assert_eq!(steps[3].population(), 4u8.into());
    assert_eq!(steps[19].cells().unwrap(), blocks.cells().unwrap());
}
