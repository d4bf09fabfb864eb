//! The editor, its camera and its pace, with no terminal.

use crate::common::states::with_marks;
use crate::common::*;
use fastrand::Rng;
use life::edit::{Action, Camera, Editor, Fate, Pace, PasteMode, View};
use life::{Backend, BigInt, BigUint, Limits, Orientation, Pattern, Rect};
use std::time::Duration;

pub fn editor_on(pattern: Pattern) -> Editor {
    Editor::new(pattern.into(), &on(Backend::Auto)).unwrap()
}

pub fn apply(editor: &mut Editor, action: Action) -> Pattern {
    editor.apply(action, &Limits::default()).unwrap();
    editor.state().pattern().clone()
}

/// An editor as the manual describes it, which steps by the rule's plain definition.
#[derive(Clone)]
struct Moment {
    start: Pattern,
    age: u32,
    /// How many edits have led to `start`.
    edits: u32,
}

/// Each step of Undo and Redo is a moment to go back to, and whether a run leads from it.
struct Model {
    now: Moment,
    undo: Vec<(Moment, bool)>,
    redo: Vec<(Moment, bool)>,
}

impl Model {
    fn shown(&self) -> Pattern {
        by_definition(&self.now.start, self.now.age)
    }

    fn run_to(&mut self, age: u32) {
        match self.undo.last() {
            _ if age == self.now.age => {}
            Some((before, true)) if before.age == age => drop(self.undo.pop()),
            Some((_, true)) => {}
            _ => self.undo.push((self.now.clone(), true)),
        }
        self.now.age = age;
    }

    fn reset(&mut self) {
        self.undo.extend((self.now.age > 0).then(|| (self.now.clone(), false)));
        self.now.age = 0;
    }

    fn edit(&mut self, start: life::Result<Pattern>) {
        let edited = Moment { start: start.unwrap(), age: 0, edits: self.now.edits + 1 };
        if edited.start != self.shown() {
            self.undo.push((std::mem::replace(&mut self.now, edited), false));
            self.redo.clear();
        }
    }

    fn go_over_a_step(&mut self, is_undo: bool) {
        let (from, to) = if is_undo { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        to.extend(from.pop().map(|(moment, is_run)| (std::mem::replace(&mut self.now, moment), is_run)));
    }
}

#[test]
fn any_actions_give_what_a_plain_model_gives() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let now = Moment { start: random_cells(rng, [0, 0], [12, 12]), age: 0, edits: 0 };
        let (mut editor, mut model) = (editor_on(now.start.clone()), Model { now, undo: Vec::new(), redo: Vec::new() });
        // Each area has a size of its own, so that none is that of a floating selection.
        for width in 2..42u8 {
            let (now, age) = (model.shown(), model.now.age);
            let (x, y, generations) = (rng.i64(0..12), rng.i64(0..12), rng.u32(0..9));
            let area = Rect::new(x, y, width, 3u8).unwrap();
            let (part, stamp) = (now.cropped(&area).unwrap(), Pattern::from_cells([(x, y), (x + 3, y + 2)]).unwrap());
            let beside_stamp = now.xor(&now.cropped(&stamp.bounding_box().unwrap()).unwrap()).unwrap();
            let actions = [
                Action::Advance(generations.into()),
                Action::StepBack,
                Action::StepBack,
                Action::Reset,
                Action::Draw(x.into(), y.into(), 1),
                Action::Erase(area.clone()),
                Action::EraseOutside(area.clone()),
                Action::Invert(area.clone()),
                Action::Paste(
                    stamp.clone(),
                    rng.choice([PasteMode::Or, PasteMode::Copy, PasteMode::Xor, PasteMode::And]).unwrap(),
                ),
                Action::GoTo(model.now.start.generation() + generations),
                Action::Paint(vec![(x.into(), y.into()), (y.into(), x.into())], rng.u8(0..2)),
                Action::Move { area: area.clone(), orientation: Orientation::default(), to: (y.into(), x.into()) },
                Action::Undo,
                Action::Undo,
                Action::Redo,
            ];
            let action = rng.choice(actions).unwrap();
            match action {
                Action::Advance(_) => model.run_to(age + generations),
                Action::StepBack => model.run_to(age.saturating_sub(1)),
                Action::GoTo(_) => model.run_to(generations),
                Action::Reset => model.reset(),
                Action::Draw(..) => model.edit(now.xor(&Pattern::from_cells([(x, y)]).unwrap())),
                Action::Erase(_) => model.edit(now.xor(&part)),
                Action::EraseOutside(_) => model.edit(Ok(part)),
                Action::Invert(_) => {
                    let solid = (x..x + i64::from(width)).flat_map(|x| (y..y + 3).map(move |y| (x, y)));
                    model.edit(now.xor(&Pattern::from_cells(solid).unwrap()));
                }
                Action::Paste(_, PasteMode::Or) => model.edit(now.union(&stamp)),
                Action::Paste(_, PasteMode::Xor) => model.edit(now.xor(&stamp)),
                Action::Paste(_, PasteMode::Copy) => model.edit(beside_stamp.union(&stamp)),
                Action::Paste(..) => model.edit(beside_stamp.union(&now.intersection(&stamp).unwrap())),
                Action::Paint(_, state) => {
                    model.edit(now.with_cell(x, y, state > 0).and_then(|it| it.with_cell(y, x, state > 0)))
                }
                Action::Move { .. } => model.edit(now.xor(&part).unwrap().union(&part.shifted(y - x, x - y).unwrap())),
                _ => model.go_over_a_step(matches!(action, Action::Undo)),
            }
            assert_eq!(apply(&mut editor, action), model.shown(), "seed {seed}");
            let state = editor.state();
            assert_eq!(state.summary, state.pattern().summary(), "seed {seed}");
            assert_eq!(
                [state.can_undo, state.can_redo],
                [!model.undo.is_empty(), !model.redo.is_empty()],
                "seed {seed}"
            );
            assert_eq!(
                [state.can_step_back, state.has_unsaved_edits],
                [model.now.age > 0, model.now.edits > 0],
                "seed {seed}"
            );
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
fn a_step_has_any_size() {
    let pace = |step: &str, steps: u32| Pace::new(&life::parse_count(step).unwrap(), steps);
    for (step, steps, words) in [("30", 4, "4 × 30 a second"), ("7e100", 30, "7e100 a frame"), ("1", 60, "60 a second")]
    {
        let typed = pace(step, steps).unwrap();
        assert_eq!((typed.generations(), typed.to_string()), (life::parse_count(step).unwrap(), words.into()));
        assert_eq!(typed.doubled(1).doubled(-1), typed);
    }
    for (step, steps) in [("0", 1), ("1", 0), ("1", 61), ("3^99", 1), ("2^4000", 1)] {
        assert!(pace(step, steps).is_err(), "{step} {steps}");
    }
}

#[test]
fn edits_and_their_past_keep_to_the_memory() {
    let mut editor = Editor::new(Pattern::default().into(), &on(Backend::Auto).with_memory(2 << 20)).unwrap();
    let fill =
        |side: u32, seed: u64| Action::Fill { area: life::Rect::new(0, 0, side, side).unwrap(), density: 0.5, seed };
    assert_eq!(editor.apply(fill(4096, 0), &Limits::default()).unwrap_err().kind(), life::ErrorKind::Memory);
    let drawn = [0, 1].map(|x| apply(&mut editor, Action::Draw(x.into(), 0.into(), 1)));
    // Each takes about a twentieth of the memory.
    let filled: Vec<Pattern> = (0..30).map(|seed| apply(&mut editor, fill(800, seed))).collect();
    assert!(editor.state().steps_dropped > 20);
    let undone: Vec<Pattern> =
        std::iter::from_fn(|| editor.state().can_undo.then(|| apply(&mut editor, Action::Undo))).collect();
    assert_eq!(undone[0], filled[28]);
    assert!(undone.len() < 10 && undone.ends_with(&[drawn[1].clone(), drawn[0].clone(), Pattern::default()]));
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
    let steps: Vec<Pattern> = (0..20).map(|_| nudge(&mut editor, &mut view, 1)).collect();
    assert_eq!(steps[3].population(), 4u8.into());
    assert_eq!(steps[19].cells().unwrap(), blocks.cells().unwrap());
    assert_eq!(view.selected, Rect::new(0, 0, 2u8, 2u8), "the selection has gone round with its cells");
}

/// Moves the selected cells to the right, as a front end does.
fn nudge(editor: &mut Editor, view: &mut View, right: i32) -> Pattern {
    editor.note_view(view);
    let moved = apply(editor, view.move_selection(Orientation::default(), (right.into(), 0.into())).unwrap());
    editor.adjust_view(view);
    moved
}

#[test]
fn floating_cells_stay_apart_through_a_run_a_reset_and_an_undo() {
    let blocks: Pattern = "2o2b2o$2o2b2o!".parse().unwrap();
    let (mut editor, mut view) = (editor_on(blocks.clone()), View::new(Camera::new(9, 9, 0)));
    view.selected = Rect::new(0, 0, 2u8, 2u8);
    nudge(&mut editor, &mut view, 3);
    [Action::Advance(5u8.into()), Action::Reset].into_iter().for_each(|action| drop(apply(&mut editor, action)));
    assert_eq!(nudge(&mut editor, &mut view, -3), blocks);
    apply(&mut editor, Action::Undo);
    editor.adjust_view(&mut view);
    let area = Rect::new(3, 0, 2u8, 2u8).unwrap();
    assert_eq!(view.selected.as_ref(), Some(&area));
    assert_eq!(apply(&mut editor, Action::Erase(area)).cells().unwrap(), [(4, 0), (5, 0), (4, 1), (5, 1)]);
}

#[test]
fn a_pattern_that_fills_the_memory_leaves_small_old_steps() {
    let mut editor = Editor::new(Pattern::default().into(), &on(Backend::Auto).with_memory(8 << 20)).unwrap();
    let drawn = apply(&mut editor, Action::Draw(0.into(), 0.into(), 1));
    let large = life::format::Document::random(3000, 3000, 0.5, 1, &Default::default()).unwrap();
    for action in [Action::Open(large), Action::Rename("large".into()), Action::Clear, Action::Undo, Action::Undo] {
        apply(&mut editor, action);
    }
    assert!(!editor.state().is_edited && editor.state().has_unsaved_edits);
    assert_eq!(apply(&mut editor, Action::Undo), drawn);
}

#[test]
fn marks_stay_when_live_cells_are_rewound_or_replaced_and_a_stamp_revives_no_state() {
    let history =
        |rle: &str| format!("#CXRLE Pos=0,0\nx = 3, y = 3, rule = LifeHistory\n{rle}").parse::<Pattern>().unwrap();
    let mut editor = editor_on(history("D.B$ACA$D!"));
    let area = editor.state().pattern().extent().unwrap();
    let excerpt = editor.excerpt(area.clone()).unwrap();
    assert_eq!(apply(&mut editor, Action::StepPart(area, -1)), history("DAB$.C$DA!"));
    assert_eq!(apply(&mut editor, Action::Substitute(excerpt.into(), "$2o$o!".parse().unwrap())), history("D.B$AC$A!"));
    let dying = "x = 3, y = 1, rule = 345/2/4\nABC!".parse().unwrap();
    assert_eq!(apply(&mut editor_on(Pattern::default()), Action::Stamp(dying)).population(), 1u8.into());
}

#[test]
fn a_selection_stays_whole_across_the_edge_of_a_torus_and_small_on_hexagons() {
    let block = builtin("block.cells").with_grid(Some("T8,8".parse().unwrap())).unwrap();
    let (mut editor, mut view) = (editor_on(block.clone()), View::new(Camera::new(9, 9, 0).fine(1, [0, 0])));
    view.selected = block.bounding_box();
    nudge(&mut editor, &mut view, 3);
    apply(&mut editor, Action::Advance(1u8.into()));
    assert!(editor.excerpt(view.selection().unwrap()).unwrap().cells_to_search().is_err());
    assert!(nudge(&mut editor, &mut view, -3).same_cells(&block));

    let mut editor = editor_on("x = 3, y = 2, rule = B2/S34H\n3o$o!".parse().unwrap());
    view.camera.set_hexagons(true);
    view.selected = editor.state().extent();
    for _ in 0..6 {
        apply(&mut editor, view.move_selection(Orientation::ROT_90, Default::default()).unwrap());
        editor.adjust_view(&mut view);
    }
    assert_eq!(view.selected.map(|area| [area.width(), area.height()]), Some([3u8.into(), 2u8.into()]));
}

#[test]
fn a_held_key_is_one_step_of_undo() {
    let mut editor = editor_on(Pattern::default());
    let draw = |x: i32| Action::Draw(x.into(), 0.into(), 1);
    let first = apply(&mut editor, draw(0));
    apply(&mut editor, draw(1));
    (2..9).for_each(|x| editor.repeat(draw(x), &Limits::default()).unwrap());
    assert_eq!(editor.state().summary.population, 9u8.into());
    assert_eq!(apply(&mut editor, Action::Undo), first);
}

#[test]
fn a_selection_and_a_stamp_are_stepped_on_their_own() {
    let (glider, blinker) = (builtin("glider.cells"), builtin("blinker.cells").shifted(20, 0).unwrap());
    let (mut editor, mut view) = (editor_on(blinker.union(&glider).unwrap()), View::new(Camera::new(9, 9, 0)));
    let glider_at = |generation: u8| by_definition(&glider.shifted(-1, -1).unwrap(), generation);
    (view.selected, view.stamp) = (glider.bounding_box(), Some(glider.clone()));
    for (generations, phase) in [(1, 5), (2, 7), (-6, 1)] {
        let stepped = apply(&mut editor, Action::StepPart(view.selection().unwrap(), generations));
        editor.adjust_view(&mut view);
        assert_eq!(stepped, blinker.union(&glider_at(phase)).unwrap());
        view.step_stamp(glider.rule(), generations).unwrap();
        assert!(view.stamp.as_ref().unwrap().same_cells(&glider_at(phase)));
    }
    view.stamp = Some(builtin("acorn.rle"));
    assert!(view.step_stamp(glider.rule(), -1).unwrap_err().to_string().contains("cannot be rewound"));
}

#[test]
fn a_copied_stamp_clears_its_rectangle_across_the_edges_of_a_torus() {
    let mut editor = editor_on(Pattern::default().with_grid(Some("T6,6".parse().unwrap())).unwrap());
    apply(&mut editor, Action::Invert("-3,-3,6x6".parse().unwrap()));
    let pasted = apply(&mut editor, Action::Paste(Pattern::from_cells([(2, 2), (3, 3)]).unwrap(), PasteMode::Copy));
    assert_eq!(pasted.population(), 34u8.into());
    assert!(!pasted.get(-3, 2) && !pasted.get(2, -3));
}
