//! How the states of a rule are drawn: as icons when zoomed in, and by rank when zoomed out.

use crate::editing::editor_on;
use crate::pictures::pixels;
use crate::viewing::{document, screen};
use life::Pattern;
use life::edit::Painter;
use life::render::{Canvas, Raster, Theme};

fn pixels_of(canvas: &Canvas, pattern: &Pattern) -> image::RgbImage {
    pixels(&canvas.draw(pattern).unwrap())
}

#[test]
fn a_dot_of_many_cells_shows_the_signal_and_not_the_wire() {
    for (rule, wire, signal) in [("WireWorld", 3, 2), ("JvN29", 9, 13), ("LifeHistory", 2, 1)] {
        let state = |x: i64, y: i64| if (x, y) == (70, 5) { signal } else { wire };
        let cells = (0..128).flat_map(|x| (1..65).map(move |y| (x, y, state(x, y))));
        let pattern = Pattern::from_states(rule.parse().unwrap(), cells).unwrap();
        for zoom in 1..=6 {
            let raster = Raster::new(&pattern, &Default::default(), zoom, 128 >> zoom, 64 >> zoom).unwrap();
            assert_eq!([raster.state(0, 0), raster.state(70 >> zoom, 4 >> zoom)], [wire, signal], "{rule} at {zoom}");
        }
        let colours = Theme::Light.state_colours(pattern.rule());
        for width in [90, 20] {
            let picture = pixels_of(&Canvas::default().with_size(width, width), &pattern);
            let count = |state: u8| picture.pixels().filter(|pixel| pixel.0 == colours[usize::from(state)]).count();
            assert!(count(signal) == 1 && count(wire) > 100, "{rule} in {width} pixels");
        }
    }
}

#[test]
fn von_neumanns_arrows_point_where_their_names_say() {
    let rule: life::Rule = "JvN29".parse().unwrap();
    // A point beside the shaft, just ahead of the middle, is in the head. The opposite point is empty.
    for (state, name, [x, y]) in [(9, "ordinary arrow east", [13, 5]), (22, "excited special arrow north", [5, 10])] {
        let cell = Pattern::from_states(rule.clone(), [(0, 0, state)]).unwrap();
        let picture = pixels_of(&Canvas::default().with_cell_size(24).with_icons(), &cell);
        let colours = Theme::Light.state_colours(&rule);
        assert_eq!([picture[(x, y)].0, picture[(23 - x, 23 - y)].0], [colours[usize::from(state)], colours[0]]);
        assert_eq!(rule.state_name(state), Some(name));
    }
}

#[test]
fn a_rule_above_its_pattern_gives_names_and_icons() {
    let rows: String = (0..7).map(|_| "\"AAA....\"\n").collect();
    let table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2";
    let rule = format!(
        "@RULE Flags\nTry\nx = 1, y = 1\no!\n{table}\n@NAMES\n2 left flag # note\n@COLORS\n0 0 0 0\n2 9 9 200\n@ICONS\nXPM\n\"7 7 2 1\"\n\"A c #FFFFFF\"\n\". c #000000\"\n{rows}"
    );
    assert_eq!(life::format::rule_file_name("", rule.as_bytes()).as_deref(), Some("Flags.rule"));
    let opened = document(&format!("#CXRLE Gen=7\n{rule}\n#N Flag\nx = 1, y = 1, rule = Flags\nB!"));
    assert_eq!((opened.name(), opened.comments().len(), opened.pattern().generation()), (Some("Flag"), 0, &7u8.into()));
    assert_eq!([1, 2].map(|state| opened.pattern().rule().state_name(state)), [None, Some("left flag")]);
    let picture = pixels_of(&Canvas::default().with_cell_size(14).with_icons(), opened.pattern());
    assert_eq!([picture[(5, 9)].0, picture[(6, 9)].0], [[9, 9, 200], [0; 3]]);

    let (editor, mut view) = (editor_on(opened.pattern().clone()), screen());
    view.camera.set_viewpoint("0,0,48").unwrap();
    let frame = Painter::new(Theme::Dark, true, false).paint(&editor, &view).unwrap();
    assert_eq!(frame.pixels.iter().filter(|&&pixel| pixel == [9, 9, 200, 255]).count(), 20 * 48);

    for (from, to) in
        [("7 7 2 1", "0 7 2 1"), ("7 7 2 1", "7 9999999999 77777777 1"), ("AAA....", "é"), ("#FFFFFF", "#é")]
    {
        let damaged = document(&format!("{}\nx = 1, y = 1, rule = Flags\nB!", rule.replace(from, to)));
        assert_eq!(pixels_of(&Canvas::default().with_cell_size(14).with_icons(), damaged.pattern()).width(), 14);
    }
}
