//! Plots of a run's population and size against generation.

use super::encode::write_png;
use super::theme::{Paint, Theme};
use crate::error::{Error, Result, printable};
use crate::rule::states::Rgb;
use crate::series::{Sample, Series};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::io::Write;
use std::ops::Range;

const SIZE: (u32, u32) = (900, 640);
/// Our name for DejaVu Sans, which is under the Bitstream Vera and Arev licences: see `DejaVu-LICENSE.txt`.
const FONT: &str = "life-sans";

/// The scale of both axes of a plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// Equal differences are equally far apart.
    #[default]
    Linear,
    /// Equal ratios are equally far apart. Zeros are left out.
    Log,
}

impl std::str::FromStr for Axes {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "linear" => Ok(Self::Linear),
            "log" => Ok(Self::Log),
            _ => Err(Error::Invalid("axes are linear or log".into())),
        }
    }
}

/// One axis of a plot. Samples come as decimal logarithms, since the values can be too large for a float. The axis
/// maps those to positions, and positions to labels.
struct Axis {
    axes: Axes,
    /// The exponent of a linear axis's unit: positions count in multiples of 10^`unit`.
    unit: f64,
    range: Range<f64>,
}

impl Axis {
    /// Creates an axis that covers the values with these decimal logarithms. A linear one starts at 0 if `from_zero` is
    /// set.
    fn over(logs: impl Iterator<Item = f64>, axes: Axes, from_zero: bool) -> Self {
        let logs = logs.filter(|log| axes == Axes::Linear || log.is_finite());
        let (least, most) = logs.fold((f64::INFINITY, 0.0f64), |(least, most), log| (least.min(log), most.max(log)));
        // Values of up to seven digits are written out. Each 1e-9 absorbs a rounding error, or keeps a range from being
        // empty.
        let (least, unit) = (least.min(most), if most < 7.0 { 0.0 } else { (most + 1e-9).floor() });
        let range = match axes {
            Axes::Log => (least + 1e-9).floor()..(most - 1e-9).ceil().max((least + 1e-9).floor() + 1.0),
            Axes::Linear if from_zero => 0.0..1.05 * 10f64.powf(most - unit),
            Axes::Linear => {
                10f64.powf(least - unit)..10f64.powf(most - unit).max(10f64.powf(least - unit) * (1.0 + 1e-9) + 1e-9)
            }
        };
        Self { axes, unit, range }
    }

    fn position(&self, log: f64) -> f64 {
        if self.axes == Axes::Log { log } else { 10f64.powf(log - self.unit) }
    }

    /// Returns the number of tick labels: few enough that they fall on whole numbers, or on whole powers of ten.
    fn label_count(&self) -> usize {
        let span = self.range.end - self.range.start;
        match self.axes {
            // Labels that differ only in their late digits are long.
            Axes::Linear if self.unit > 0.0 && span < 1e-3 => 4,
            Axes::Linear if self.unit > 0.0 => 10,
            _ => (span as usize + 1).clamp(2, 10),
        }
    }

    fn label(&self, position: f64) -> String {
        match self.axes {
            // Powers up to 10,000 are written out.
            Axes::Log if position > 4.5 => power_of_ten(position),
            Axes::Log => format!("{:.0}", 10f64.powf(position)),
            Axes::Linear => format!("{position:.10}").trim_end_matches('0').trim_end_matches('.').into(),
        }
    }

    fn title(&self, name: &str) -> String {
        if self.axes == Axes::Linear && self.unit > 0.0 {
            format!("{name} (\u{d7} {})", power_of_ten(self.unit))
        } else {
            name.into()
        }
    }
}

/// Formats a power of ten with a superscript exponent, like `10⁶`.
fn power_of_ten(exponent: f64) -> String {
    let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit.wrapping_sub(b'0')));
    "10".chars().chain(format!("{exponent:.0}").bytes().filter_map(raised)).collect()
}

/// One line of a plot: its label, the function that reads its value from a sample, and its accent colour's index.
type Curve = (&'static str, fn(&Sample) -> f64, usize);

/// Registers the embedded font with plotters.
#[cfg(not(target_family = "wasm"))]
fn load_font() -> Result<(), &'static str> {
    let font = dejavu::sans::regular();
    plotters::style::register_font(FONT, plotters::style::FontStyle::Normal, font).map_err(|_| "the font is damaged")
}

/// Always fails: in WebAssembly, plotters can draw text only on a web page.
#[cfg(target_family = "wasm")]
fn load_font() -> Result<(), &'static str> {
    Err("plots cannot be drawn in WebAssembly")
}

/// Writes a PNG of a run's population, and of the width and height of its bounding box.
pub fn plot(series: &Series, title: &str, axes: Axes, theme: Theme, output: impl Write) -> Result<()> {
    let failed = |reason: String| Error::Io(std::io::Error::other(reason));
    load_font().map_err(|reason| failed(reason.into()))?;
    let mut image = vec![0; size_of::<Rgb>() * (SIZE.0 * SIZE.1) as usize];
    let draw = |page: DrawingArea<BitMapBackend<'_>, Shift>| -> Result<(), Box<dyn std::error::Error>> {
        page.fill(&colour(theme.colour(Paint::Background)))?;
        let title: String = printable(title).chars().take(80).collect();
        let body = page
            .margin(12, 0, 0, 0)
            .titled(&title, (FONT, 22).into_font().color(&colour(theme.colour(Paint::ALIVE))))?;
        let (upper, lower) = body.split_vertically(SIZE.1 / 2 - 20);
        panel(&upper, series, "population", &[("population", |sample| sample.population, 0)], axes, theme)?;
        let sides: [Curve; 2] = [("width", |sample| sample.width, 1), ("height", |sample| sample.height, 2)];
        panel(&lower, series, "bounding box", &sides, axes, theme)?;
        Ok(page.present()?)
    };
    draw(BitMapBackend::with_buffer(&mut image, SIZE).into_drawing_area())
        .map_err(|error| failed(error.to_string()))?;
    write_png(SIZE.into(), None, output, |stream| Ok(stream.write_all(&image)?))
}

fn colour([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

/// Draws one chart of `curves` against generation, with `name` as the title of its vertical axis.
fn panel(
    area: &DrawingArea<BitMapBackend<'_>, Shift>,
    series: &Series,
    name: &str,
    curves: &[Curve],
    axes: Axes,
    theme: Theme,
) -> Result<(), Box<dyn std::error::Error>> {
    let across = Axis::over(series.samples.iter().map(|sample| sample.generation), axes, false);
    let up = Axis::over(curves.iter().flat_map(|curve| series.samples.iter().map(curve.1)), axes, true);
    let [ink, faint, background] =
        [Paint::ALIVE, Paint::Line, Paint::Background].map(|paint| colour(theme.colour(paint)));
    let text = (FONT, 16).into_font().color(&ink);
    let mut chart = ChartBuilder::on(area)
        .margin(12)
        .margin_right(40)
        .x_label_area_size(44)
        .y_label_area_size(90)
        .build_cartesian_2d(across.range.clone(), up.range.clone())?;
    chart
        .configure_mesh()
        .x_labels(across.label_count())
        .y_labels(up.label_count().min(7))
        .x_label_formatter(&|&position| across.label(position))
        .y_label_formatter(&|&position| up.label(position))
        .x_desc(across.title("generation"))
        .y_desc(up.title(name))
        .max_light_lines(0)
        .bold_line_style(faint)
        .axis_style(ink)
        .label_style(text.clone())
        .draw()?;
    for &(label, value, accent) in curves {
        // The curve of the width is thicker, so that it still shows where that of the height is drawn over it.
        let style = colour(theme.accents()[accent]).stroke_width(if accent == 1 { 4 } else { 2 });
        let points =
            series.samples.iter().map(|sample| (across.position(sample.generation), up.position(value(sample))));
        let line = LineSeries::new(points.filter(|point| point.0.is_finite() && point.1.is_finite()), style);
        chart.draw_series(line)?.label(label).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
    }
    if curves.len() > 1 {
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .background_style(background)
            .border_style(faint)
            .label_font(text)
            .draw()?;
    }
    Ok(())
}
