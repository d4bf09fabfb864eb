//! Draws patterns to files or to memory, for `Pattern.render` and `Pattern.picture`.

use crate::arguments::{count, narrow, parsed, picture_size, positive, seconds};
use crate::errors::{Outcome, bad_input, stopped};
use crate::keywords::{Keywords, Options};
use crate::rect::window;
use crate::work::Work;
use crate::writing::Sink;
use life::format::Destination;
use life::render::{Canvas, PictureFormat};
use life::run::{Drawing, Drawn};
use pyo3::prelude::*;
use std::path::PathBuf;

fn canvas(keywords: &mut Keywords<'_, '_>) -> Outcome<Canvas> {
    let mut canvas = keywords.apply(Canvas::default(), "window", window, Canvas::with_window)?;
    canvas = keywords.apply(canvas, "size", picture_size, |canvas, (width, height)| canvas.with_size(width, height))?;
    canvas = keywords.apply(canvas, "cell_size", positive, Canvas::with_cell_size)?;
    canvas = keywords.apply(canvas, "theme", parsed, Canvas::with_theme)?;
    canvas = keywords.switch(canvas, "icons", Canvas::with_icons)?;
    keywords.switch(canvas, "grid_lines", Canvas::with_grid_lines)
}

fn drawing(keywords: &mut Keywords<'_, '_>) -> Outcome<Drawing> {
    let mut drawing = Drawing::new(canvas(keywords)?);
    drawing = match (keywords.take("generations", count)?, keywords.take("to", count)?) {
        (Some(_), Some(_)) => return Err(bad_input("give either generations= or to=")),
        (None, Some(generation)) => drawing.at(generation),
        (generations, None) => drawing.after(generations.unwrap_or_default()),
    };
    drawing = keywords.apply(drawing, "age", narrow, Drawing::with_ages)?;
    drawing = keywords.switch(drawing, "counter", Drawing::with_counter)?;
    drawing = keywords.switch(drawing, "without_ships", Drawing::without_ships)?;
    drawing = keywords.apply(drawing, "frames", narrow, Drawing::with_frames)?;
    drawing = keywords.apply(drawing, "every", count, Drawing::every)?;
    keywords.apply(drawing, "delay", seconds, Drawing::with_delay)
}

fn finished(drawn: Drawn) -> Outcome<()> {
    drawn.stop.map_or(Ok(()), |stop| Err(stopped(stop, None, None)))
}

pub fn render(py: Python<'_>, pattern: life::Pattern, path: PathBuf, options: Option<&Options<'_>>) -> Outcome<()> {
    let format =
        PictureFormat::for_path(&path).ok_or_else(|| bad_input("the picture's name must end in .png, .svg or .gif"))?;
    let mut keywords = Keywords::new(options);
    let drawing = drawing(&mut keywords)?;
    finished(Work::of(keywords)?.saving().run(py, move |settings, limits| {
        drawing.write(&pattern, format, &mut Destination::file(path)?, settings, limits)
    })?)
}

/// Draws a pattern in memory, in the format that `extension` names. Returns the file's bytes.
pub fn picture(
    py: Python<'_>,
    pattern: life::Pattern,
    extension: &str,
    options: Option<&Options<'_>>,
) -> Outcome<Vec<u8>> {
    let format: PictureFormat = extension.parse()?;
    let mut keywords = Keywords::new(options);
    let drawing = drawing(&mut keywords)?;
    let (bytes, drawn) = Work::of(keywords)?.run(py, move |settings, limits| {
        Sink::collect("the picture", |file| drawing.write(&pattern, format, file, settings, limits))
    })?;
    finished(drawn).map(|()| bytes)
}
