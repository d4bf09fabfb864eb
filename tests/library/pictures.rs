//! Pictures, decoded and compared with the cells.

use crate::common::*;
use image::{AnimationDecoder, RgbImage};
use life::format::{Destination, Document, ReadOptions};
use life::render::{Axes, Canvas, Picture, PictureFormat, Raster, Theme, plot};
use life::run::Drawing;
use life::{Backend, BigInt, Pattern, Rect, Series, parse_count};
use std::io::Cursor;

const WHITE: [u8; 3] = [255; 3];

fn png(picture: &Picture) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write_png(&mut bytes).unwrap();
    bytes
}

pub fn pixels(picture: &Picture) -> RgbImage {
    image::load_from_memory(&png(picture)).unwrap().into_rgb8()
}

fn marked(image: &RgbImage) -> Vec<(i64, i64)> {
    image.enumerate_pixels().filter(|pixel| pixel.2.0 != WHITE).map(|(x, y, _)| (x.into(), y.into())).collect()
}

#[test]
fn png_and_svg_show_exactly_the_cells_of_the_window() {
    let pattern = random_cells(&mut fastrand::Rng::with_seed(3), [-70, -40], [150, 90]);
    let window = Rect::new(-33, -50, 77u8, 61u8).unwrap();
    let picture = Canvas::default().with_window(window.clone()).with_cell_size(3).draw(&pattern).unwrap();
    let cells = pattern.cropped(&window).unwrap().shifted(33, 50).unwrap().cells().unwrap();
    let expected =
        Pattern::from_cells(cells.iter().flat_map(|(x, y)| (0..9).map(move |at| (3 * x + at % 3, 3 * y + at / 3))))
            .unwrap()
            .cells()
            .unwrap();
    assert_eq!((picture.size(), marked(&pixels(&picture))), ((231, 183), expected.clone()));

    let mut svg = Vec::new();
    picture.write_svg(&mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let boxes = svg.lines().filter(|line| !line.contains("#ffffff")).flat_map(|line| line.split('M').skip(1));
    let covered = boxes.flat_map(|patch| {
        let numbers: Vec<i64> = patch.split([' ', 'h', 'v']).take(4).map(|number| number.parse().unwrap()).collect();
        (0..numbers[2] * numbers[3]).map(move |at| (numbers[0] + at % numbers[2], numbers[1] + at / numbers[2]))
    });
    assert_eq!(Pattern::from_cells(covered).unwrap().cells().unwrap(), expected);
}

#[test]
fn a_picture_at_one_pixel_a_cell_reads_back_as_the_same_cells() {
    let gun = by_definition(&builtin("gosper.rle"), 210u8);
    assert!(read(png(&Canvas::default().with_cell_size(1).draw(&gun).unwrap())).unwrap().pattern().same_cells(&gun));
}

#[test]
fn greys_become_cells_by_threshold_or_by_dithering() {
    let mut jpeg = Vec::new();
    image::GrayImage::from_pixel(200, 100, [191].into())
        .write_to(&mut Cursor::new(&mut jpeg), image::ImageFormat::Jpeg)
        .unwrap();
    let population =
        |options: ReadOptions| Document::read(&jpeg[..], &options).unwrap().pattern().cells().unwrap().len();
    assert_eq!(population(ReadOptions::default()), 0);
    assert_eq!(population(ReadOptions::default().with_threshold(0.8).with_picture_size(50, 50)), 50 * 25);
    assert!(population(ReadOptions::default().with_dithering()).abs_diff(5000) < 250);
}

#[test]
fn a_raster_counts_the_cells_of_each_dot() {
    let pattern = random_cells(&mut fastrand::Rng::with_seed(4), [-70, -40], [150, 90]);
    for zoom in 0..10 {
        let raster = Raster::new(&pattern, &((-5).into(), (-3).into()), zoom, 9, 7).unwrap();
        for (column, row) in (0..63).map(|at| (at % 9, at / 9)) {
            let dot = Rect::new(
                (i64::from(column) - 5) << zoom,
                ((i64::from(row) - 3) << zoom) + 1,
                1u32 << zoom,
                1u32 << zoom,
            )
            .unwrap();
            let cells = pattern.cropped(&dot).unwrap().cells().unwrap().len();
            assert!(
                (raster.density(column, row) * (1 << (2 * zoom)) as f32 - cells as f32).abs() < 0.01,
                "zoom {zoom}"
            );
        }
    }
}

#[test]
fn lone_gliders_stay_visible_at_any_distance() {
    let (glider, far) = (builtin("glider.cells"), BigInt::from(10).pow(100));
    let picture = Canvas::default()
        .with_size(200, 200)
        .draw(&glider.union(&glider.shifted(far.clone(), far).unwrap()).unwrap())
        .unwrap();
    let seen = marked(&pixels(&picture));
    assert!(seen.len() <= 8 && seen[0].0 < 16 && seen[seen.len() - 1].1 > 184, "{seen:?}");
}

/// The bytes of the file that a drawing makes.
fn drawn(drawing: &Drawing, pattern: &Pattern, format: PictureFormat) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut destination = Destination::file(file.path()).unwrap();
    drawing.write(pattern, format, &mut destination, &on(Backend::Auto), &Default::default()).unwrap();
    std::fs::read(file.path()).unwrap()
}

#[test]
fn ages_lines_and_themes_change_the_colours() {
    let blinker = builtin("blinker.cells");
    let aged = Drawing::new(Canvas::default().with_cell_size(8).with_grid_lines()).after(2u8).with_ages(2);
    let image = image::load_from_memory(&drawn(&aged, &blinker, PictureFormat::Png)).unwrap().into_rgb8();
    assert!(image[(4, 4)] == image[(20, 4)] && image[(4, 4)] != image[(12, 4)] && image[(8, 4)] != image[(9, 4)]);
    let dark = pixels(&Canvas::default().with_theme(Theme::Dark).with_size(100, 100).draw(&blinker).unwrap());
    assert!(dark[(0, 0)][0] < 40 && dark[(50, 50)][0] > 200);
}

#[test]
fn a_gif_holds_each_frame() {
    // A frame of the soup fills the table of codes several times, and one of the block changes nothing.
    let soup = random_cells(&mut fastrand::Rng::with_seed(1), [5, 5], [400, 300]);
    for start in [builtin("glider.cells").shifted(90, 7).unwrap(), "2o$2o!".parse().unwrap(), soup] {
        let states = [0u8, 1, 2].map(|generation| by_definition(&start, generation));
        let canvas = Canvas::default().with_window(Rect::new(0, 0, 999u16, 333u16).unwrap()).with_cell_size(1);
        let gif = drawn(&Drawing::new(canvas).with_frames(3), &start, PictureFormat::Gif);
        let frames = image::codecs::gif::GifDecoder::new(Cursor::new(gif)).unwrap().into_frames();
        let shown: Vec<_> =
            frames.map(|frame| marked(&image::DynamicImage::from(frame.unwrap().into_buffer()).into_rgb8())).collect();
        assert_eq!(shown, states.map(|state| state.cells().unwrap()));
    }
}

#[test]
fn a_plot_of_linear_growth_is_a_rising_line_past_the_range_of_floats() {
    for (axes, spelling) in [(Axes::Linear, "@e998"), (Axes::Log, "10^@0")] {
        let (mut series, mut bytes) = (Series::default(), Vec::new());
        for generation in (1..=100).map(|at| parse_count(&spelling.replace('@', &at.to_string())).unwrap()) {
            series.push(&generation, &(&generation / 6u8), None);
        }
        plot(&series, "growth", axes, Theme::Light, &mut bytes).unwrap();
        let image = image::load_from_memory(&bytes).unwrap().into_rgb8();
        let height_at = |x: u32| (0..image.height()).find(|&y| image[(x, y)].0 == [0x00, 0x72, 0xb2]).unwrap();
        let [left, middle, right] = [200, 500, 800].map(height_at);
        assert!(left > right + 100 && middle.abs_diff(left.midpoint(right)) <= 3, "{axes:?}");
    }
}

#[test]
fn gif_delays_are_rounded_to_hundredths_and_at_least_two() {
    for (asked, stored) in [(0, 20), (5, 20), (16, 20), (26, 30), (84, 80), (1_000_000, 655_350)] {
        let drawing = Drawing::new(Canvas::default()).with_delay(std::time::Duration::from_millis(asked));
        let gif = drawn(&drawing, &builtin("glider.cells"), PictureFormat::Gif);
        let frame = image::codecs::gif::GifDecoder::new(Cursor::new(gif)).unwrap().into_frames().next().unwrap();
        assert_eq!(frame.unwrap().delay().numer_denom_ms(), (stored, 1));
    }
}

#[test]
fn a_picture_does_not_depend_on_the_memory_that_it_is_drawn_in() {
    let folder = tempfile::tempdir().unwrap();
    let soup = random_cells(&mut fastrand::Rng::with_seed(1), [-333, -77], [700, 500]);
    for canvas in [Canvas::default().with_size(411, 300), Canvas::default().with_cell_size(4).with_grid_lines()] {
        let [tight, ample] = [3 << 20, 1 << 30].map(|memory| {
            let path = folder.path().join("a.png");
            let mut file = life::format::Destination::file(&path).unwrap();
            let (drawing, settings) = (
                life::run::Drawing::new(canvas.clone()).after(2u8).with_ages(2),
                on(Backend::Tiles).with_memory(memory),
            );
            let drawn =
                drawing.write(&soup, life::render::PictureFormat::Png, &mut file, &settings, &Default::default());
            assert_eq!(drawn.unwrap().stop, None);
            std::fs::read(path).unwrap()
        });
        assert!(tight == ample);
    }
}

#[test]
fn states_have_the_colours_of_their_rule_on_a_ground_that_shows_them() {
    let [white, near_black] = [[0xff; 3], [0x10, 0x13, 0x18]];
    let cases = [
        ("1 200 0 0\n2 0 0 200", Theme::Light, [white, [200, 0, 0], [0, 0, 200]]),
        ("1 200 0 0\n2 250 250 0", Theme::Light, [near_black, [200, 0, 0], [250, 250, 0]]),
        ("0 0 0 0 0 200", Theme::Dark, [white, [0, 0, 0], [0, 0, 200]]),
        ("0 9 9 90\n1 1 1 1 one\n2 2 2 2\n3 3 3 3", Theme::Light, [[9, 9, 90], [1, 1, 1], [2, 2, 2]]),
    ];
    for (colours, theme, expected) in cases {
        let table = "@RULE Random\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none";
        let rule = states::rule_of(&format!("{table}\n@COLORS\n{colours}")).unwrap();
        let pattern = life::Pattern::from_states(rule, [(0, 0, 1), (2, 0, 2)]).unwrap();
        let mut png = Vec::new();
        Canvas::default().with_theme(theme).with_cell_size(1).draw(&pattern).unwrap().write_png(&mut png).unwrap();
        let pixels = image::load_from_memory(&png).unwrap().into_rgb8();
        assert_eq!([1, 0, 2].map(|x| pixels[(x, 0)].0), expected, "{colours}");
    }
}

/// The frames of a drawing as a GIF.
fn frames(drawing: Drawing, file: &str) -> Vec<RgbImage> {
    let gif = drawn(&drawing, &builtin(file), PictureFormat::Gif);
    let decoder = image::codecs::gif::GifDecoder::new(Cursor::new(gif)).unwrap();
    decoder.into_frames().map(|frame| image::DynamicImage::from(frame.unwrap().into_buffer()).into_rgb8()).collect()
}

#[test]
fn one_period_loops_without_a_seam_and_follows_a_ship() {
    let one_period = |every: u8| Drawing::new(Canvas::default().with_cell_size(1)).every(every);
    let cases = [
        ("pulsar.rle", 1, 3),
        ("copperhead.rle", 1, 10),
        ("copperhead.rle", 4, 5),
        ("block.cells", 1, 1),
        ("acorn.rle", 1, 1),
    ];
    for (file, every, count) in cases {
        assert_eq!(frames(one_period(every), file).len(), count, "{file}");
    }
    for ages in [0, 5] {
        let (first_lap, later_lap) = (one_period(1).with_ages(ages), one_period(1).with_ages(ages).at(4000u32));
        assert_eq!(frames(first_lap, "lwss.rle"), frames(later_lap, "lwss.rle"));
    }
    // It is five cells long, and moves two in a period.
    assert_eq!(frames(one_period(1), "lwss.rle")[0].width(), 6);
}

#[test]
fn a_picture_can_leave_out_ships_and_count_generations() {
    let plain = Drawing::new(Canvas::default().with_cell_size(1)).at(1103u32);
    assert_eq!(frames(plain.clone().without_ships(), "r-pentomino.cells")[0].dimensions(), (109, 51));
    let blinks = Drawing::new(Canvas::default().with_size(90, 90)).with_frames(3);
    let (bare, counted) = (frames(blinks.clone(), "blinker.cells"), frames(blinks.with_counter(), "blinker.cells"));
    assert!(bare[0] == bare[2] && counted[0] != counted[2] && counted[0].dimensions() == (90, 90));
}
