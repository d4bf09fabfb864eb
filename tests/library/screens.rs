//! A screen of pixels: its camera, and what is painted on it.

use crate::common::states::with_marks;
use crate::common::*;
use fastrand::Rng;
use life::edit::{Action, Camera, Editor, Frame, Painter, Pixel, View};
use life::render::Theme;
use life::{Backend, BigInt, Limits, Pattern, Rect};

const SIZE: (u32, u32) = (211, 160);

fn camera_at(viewpoint: &str, grain: u8, has_hexagons: bool) -> Camera {
    let mut camera = Camera::new(SIZE.0, SIZE.1, 0).fine(grain, [10, 20]);
    camera.set_hexagons(has_hexagons);
    camera.set_viewpoint(viewpoint).unwrap();
    camera
}

fn random_pixel(rng: &mut Rng) -> Pixel {
    [rng.u32(..SIZE.0), rng.u32(..SIZE.1)].map(|pixel| f64::from(pixel) + 0.5)
}

/// Where the frame was painted for an `earlier` camera.
fn colour_at(frame: &Frame, earlier: &Camera, camera: &Camera, [x, y]: Pixel) -> [u8; 3] {
    let [left, top, width, height] = camera.place(earlier, frame.area);
    let column = (x - left) / width * f64::from(frame.size.0);
    let row = (y - top) / height * f64::from(frame.size.1);
    assert!(column >= 0.0 && row >= 0.0 && column < frame.size.0.into() && row < frame.size.1.into());
    let [red, green, blue, _] = frame.pixels[row as usize * frame.size.0 as usize + column as usize];
    [red, green, blue]
}

#[test]
fn every_pixel_shows_the_cell_that_a_click_there_would_edit() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let far: BigInt = BigInt::from(rng.i32(..)) << [0, 300][rng.usize(..2)];
        let rule = with_marks(rng.choice(["Life", "345/2/4", "LifeHistory"]).unwrap());
        let soup = by_definition(&random_cells(rng, [-60, -60], [120, 120]).with_rule(rule), 2u8);
        let editor = Editor::new(soup.shifted(far.clone(), 0).unwrap().into(), &on(Backend::Auto)).unwrap();
        let mut camera = camera_at(&format!("{far},0,{}", rng.u8(1..30)), rng.u8(1..4), rng.bool());
        camera.drag([rng.f64() * 50.0, rng.f64() * -50.0]);
        let frame = Painter::new(Theme::Dark, false, false).paint(&editor, &View::new(camera.clone())).unwrap();
        let colours = Theme::Dark.state_colours(soup.rule());
        for pixel in (0..300).map(|_| random_pixel(rng)) {
            let (x, y) = camera.cell_under(pixel);
            let state = soup.state(x - &far, y);
            assert_eq!(colour_at(&frame, &camera, &camera, pixel), colours[usize::from(state)], "seed {seed}");
        }
    }
}

#[test]
fn a_frame_that_is_moved_and_enlarged_shows_what_a_new_one_would() {
    let rng = &mut Rng::with_seed(0);
    let soup = random_cells(rng, [-60, -60], [120, 120]);
    let editor = Editor::new(soup.clone().into(), &on(Backend::Auto)).unwrap();
    let earlier = camera_at("3,-4,3", 1, false);
    let frame = Painter::default().paint(&editor, &View::new(earlier.clone())).unwrap();
    let mut camera = earlier.clone();
    camera.zoom_about([90.0, 70.0], 3);
    camera.drag([17.0, -9.0]);
    for pixel in (0..500).map(|_| random_pixel(rng)) {
        let (x, y) = camera.cell_under(pixel);
        assert_eq!(colour_at(&frame, &earlier, &camera, pixel) != frame.surround, soup.get(x, y));
    }
}

#[test]
fn zooming_out_to_a_googol_and_back_keeps_the_cell_under_the_pointer() {
    for has_hexagons in [false, true] {
        let mut camera = camera_at("5,5,64", 2, has_hexagons);
        let (pointer, cell) = ([30.0, 140.0], camera.cell_under([30.0, 140.0]));
        (0..344).for_each(|_| camera.zoom_about(pointer, -1));
        assert!(camera.viewpoint().ends_with(",2^-333"));
        camera.zoom_about(pointer, 344);
        assert_eq!(camera.cell_under(pointer), cell);
    }
}

#[test]
fn the_six_neighbours_of_a_hexagon_touch_it() {
    let camera = camera_at("0,0,32", 1, true);
    let around = (0..6).map(|side| (f64::from(side) * 60.0).to_radians().sin_cos());
    let cells: Vec<_> =
        around.map(|(down, right)| camera.cell_under([105.5 + 20.0 * right, 80.0 + 20.0 * down])).collect();
    assert_eq!(cells, [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)].map(|(x, y)| (x.into(), y.into())));
}

#[test]
fn a_viewpoint_reads_back_and_a_wrong_one_changes_nothing() {
    for viewpoint in ["10,-4,12", "0,0,1", "-1000000000000000000000000,7,2^-30"] {
        let mut camera = camera_at(viewpoint, 3, false);
        for wrong in ["", "1,2", "1,2,3,4", "a,2,3", "1,2,-3", "1,2,2^-x", "1,2,2^-99999999"] {
            assert!(camera.set_viewpoint(wrong).is_err(), "{wrong}");
        }
        assert_eq!(camera.viewpoint(), viewpoint);
    }
}

#[test]
fn a_followed_pattern_stays_on_the_screen_and_an_oscillator_does_not_shake_it() {
    let viewpoints = |file: &str, step: u32| {
        let (mut view, mut pattern) = (View::new(camera_at("900,900,4", 1, false)), builtin(file));
        view.follow(&pattern.bounding_box().unwrap());
        let mut follow = |_| {
            pattern = run(&pattern, &on(Backend::Auto), step);
            let bounds: Rect = pattern.bounding_box().unwrap();
            view.follow(&bounds);
            let camera = &view.camera;
            let is_on_screen = |[x, y]: &Pixel| (0.0..=SIZE.0.into()).contains(x) && (0.0..=SIZE.1.into()).contains(y);
            assert!(camera.outline(&bounds).iter().all(is_on_screen), "{file}");
            camera.viewpoint()
        };
        (0..60).map(&mut follow).collect::<Vec<_>>()
    };
    assert!(viewpoints("gosper.rle", 999).last().unwrap().contains("2^-"));
    assert!(!viewpoints("lwss.rle", 7).last().unwrap().contains("2^-"));
    let pulsar = viewpoints("pulsar.rle", 1);
    assert!(pulsar[3..].iter().all(|viewpoint| *viewpoint == pulsar[3]));
}

#[test]
fn by_age_the_ends_of_a_blinker_are_young_and_leave_a_trail() {
    let mut editor = Editor::new("3o!".parse::<Pattern>().unwrap().into(), &on(Backend::Auto)).unwrap();
    let (camera, mut painter) = (camera_at("1,0,10", 1, false), Painter::new(Theme::Light, true, false));
    let view = View::new(camera.clone());
    let frames = (0..11).map(|_| {
        editor.apply(Action::Advance(1u8.into()), &Limits::default()).unwrap();
        painter.paint(&editor, &view).unwrap()
    });
    let frame = frames.last().unwrap();
    let brightness = |[right, down]: [f64; 2]| -> u32 {
        colour_at(&frame, &camera, &camera, [105.5 + 8.0 * right, 80.0 + 8.0 * down]).map(u32::from).iter().sum()
    };
    let [old, young, trail, empty] = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(brightness);
    assert!(old < young && young < trail && trail < empty);
    assert_eq!(Painter::new(Theme::Light, true, false).paint(&editor, &view).unwrap().pixels, frame.pixels);
}
