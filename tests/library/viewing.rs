//! What an editor shows and offers: following and finding the pattern, scripts, states, icons and searches.

use crate::common::*;
use crate::editing::{apply, editor_on};
use fastrand::Rng;
use life::edit::{Action, Camera, Editor, Pace, Question, Script, Target, View};
use life::format::{Document, ReadOptions};
use life::{BigInt, Limits, Pattern, Rect, Settings, parse_count};

pub fn screen() -> View {
    View::new(Camera::new(800, 600, 0).fine(1, [0, 0]))
}

pub fn document(text: &str) -> Document {
    Document::read(text.as_bytes(), &ReadOptions::default()).unwrap()
}

#[test]
fn following_keeps_the_chosen_zoom_until_a_pattern_in_sight_outgrows_it() {
    let square = |corner: i64, side: u32| Rect::new(corner, corner, side, side).unwrap();
    let mut view = screen();
    let mut follow = |viewpoint: Option<&str>, bounds: Rect| {
        viewpoint.into_iter().for_each(|viewpoint| view.camera.set_viewpoint(viewpoint).unwrap());
        view.follow(&bounds);
        view.camera.viewpoint()
    };
    assert_eq!(follow(Some("0,0,2"), square(1 << 40, 3)), format!("{0},{0},2", (1i64 << 40) + 1));
    assert!(follow(None, square(0, 1001)).ends_with(",2^-1"));
    assert_eq!(follow(Some("500,500,8"), square(0, 1001)), "500,500,8");
}

#[test]
fn a_lost_pattern_is_fitted_and_one_in_sight_is_left_alone() {
    let editor = editor_on(builtin("glider.cells"));
    for (before, after) in [("0,0,2^-20", "1,1,24"), ("9000,0,4", "1,1,24"), ("20,0,4", "20,0,4")] {
        let mut view = screen();
        view.camera.set_viewpoint(before).unwrap();
        view.recover(editor.state()).unwrap();
        assert_eq!(view.camera.viewpoint(), after);
    }
}

#[test]
fn the_nearest_cell_is_found_from_any_distance_and_zoom() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let far = BigInt::from(rng.i32(1000..)) << rng.u32(0..300);
        let near = random_cells(rng, [0, 0], [9, 9])
            .with_cell(0, 0, true)
            .unwrap()
            .shifted(far.clone(), -far.clone())
            .unwrap();
        let pattern = near.union(&builtin("block.cells").shifted(-8 * &far, 0).unwrap()).unwrap();
        let mut view = screen();
        view.zoom(-rng.i32(0..8));
        let (x, y) = view.camera.cell_nearest_to_middle(&pattern).unwrap().unwrap();
        assert!(near.get(x, y), "seed {seed}");
        assert_eq!(view.camera.cell_near(&near.shifted(far << 8, 0).unwrap(), [400.0, 300.0], 24.0).unwrap(), None);
    }
}

#[test]
fn a_target_is_a_generation_a_distance_or_a_cell() {
    let mut editor = editor_on(builtin("glider.cells").with_generation(10u8).unwrap());
    apply(&mut editor, Action::GoTo(50u8.into()));
    let target = |text: &str| editor.state().target(text);
    for (text, generation) in [("1,000", 1000u32), ("+1e2", 150), ("-40", 10)] {
        assert_eq!(target(text).unwrap(), Target::Generation(generation.into()));
    }
    for (text, x, y) in [("-5,7", -5, 7), ("(1,000, -2e3)", 1000, -2000), ("(100,200)", 100, 200)] {
        assert_eq!(target(text).unwrap(), Target::Cell((x.into(), y.into())));
    }
    assert!(["-41", "9", "soon", "1,x", "+"].iter().all(|text| target(text).is_err()));
}

#[test]
fn a_script_is_read_from_comments_and_from_after_the_cells() {
    let text = "#C ZOOM 3 [[ \"a ]] STOP 9\" zoom -4 X -7.5 THEME 6 GPS 20\n#C STEP 3 AUTOSTART ]] LOOP 5\nx = 1, y = 1\no!\n[[ TRACKLOOP 4 -1/4 0 T 90 ZOOM 9 STOP 80 ]]";
    let script = Script::of(&document(text));
    assert_eq!((script.zoom, script.offset, script.track), (Some(0.25), [-7.5, 0.0], Some([-0.25, 0.0])));
    assert_eq!((script.starts, script.stop, script.loop_length), (true, Some(80), Some(4)));
    assert_eq!(script.pace, Pace::new(&3u8.into(), 20).ok());
    let mut view = screen();
    view.obey(&script);
    assert_eq!(view.camera.viewpoint(), "-7,0,2^-2");
    let nonsense = "#C [[ ZOOM 0 ZOOM 1/0 X NaN STEP -3 LOOP 0 AUTOSTART OFF TRACK 1 STOP ]]\nx = 1, y = 1\no!";
    assert_eq!(Script::of(&document(nonsense)), Script::default());
}

#[test]
fn play_stops_and_loops_as_a_script_says_until_the_pattern_is_edited() {
    let scripted = document("#C [[ STOP 6 LOOP 9 ]]\nx = 3, y = 1\n3o!");
    let mut editor = Editor::new(scripted, &Settings::default()).unwrap();
    let play = |editor: &mut Editor| {
        let (generation, pauses) = editor.state().next_in_play(Pace::new(&4u8.into(), 1).unwrap());
        apply(editor, Action::GoTo(generation.clone()));
        format!("{generation}{}", if pauses { "!" } else { "" })
    };
    assert_eq!([(); 5].map(|()| play(&mut editor)), ["4", "6!", "9", "0", "4"]);
    apply(&mut editor, Action::Draw(9.into(), 9.into(), 1));
    assert_eq!([(); 2].map(|()| play(&mut editor)), ["8", "12"]);
}

#[test]
fn a_selection_is_searched_and_each_result_replaces_the_last() {
    let far = parse_count("1e6").map(BigInt::from).unwrap();
    let (bystander, bend) =
        (builtin("block.cells"), "b2o$obo!".parse::<Pattern>().unwrap().shifted(far.clone(), 7).unwrap());
    let ask = |question: Question, cells: &Pattern| {
        question.ask(cells, &Settings::default(), &Limits::default()).unwrap().list
    };
    assert!(by_definition(&ask(Question::Parent, &bend)[0].cells, 1u8).same_cells(&bend));
    let still = ask(Question::StillLife, &bend).remove(0);
    assert_eq!(still.caption, "boat, 5 cells");
    assert!(bend.difference(&still.cells).unwrap().is_empty());

    let block = bystander.shifted(far, 7).unwrap();
    let mut editor = editor_on(bystander.union(&block).unwrap());
    let excerpt = editor.excerpt(block.bounding_box().unwrap()).unwrap();
    let collisions = ask(Question::Collisions(builtin("glider.cells")), excerpt.cells());
    // A glider hits a block in six ways, of which three leave nothing.
    assert_eq!([collisions.len(), collisions.iter().filter(|it| it.caption == "nothing").count()], [6, 3]);
    for collision in collisions {
        let placed = apply(&mut editor, Action::Substitute(excerpt.clone().into(), collision.cells));
        assert!(placed.population() == 13u8.into() && block.difference(&placed).unwrap().is_empty());
        assert_eq!(
            apply(&mut editor, Action::Advance(400u32.into())).same_cells(&bystander),
            collision.caption == "nothing"
        );
    }
}
