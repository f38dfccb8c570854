//! Draws the grid as SVG: a row for each scenario, a column for each treatment.

use std::fmt::{self, Display};

use super::grid::{Cell, Grid};

const MARGIN: usize = 24;
const TOP: usize = 104;
const ROW: usize = 56;
const GAP: usize = 3;
const LEGEND: usize = 44;
const NARROWEST: usize = 640;
/// A generous mean for the 12 px labels: the reader's font is unknown, so text cannot be measured.
const LETTER: usize = 7;

/// Orange to blue stays apart under red-green colour blindness, and is light enough for black text.
const FAILING: [f64; 3] = [240.0, 138.0, 84.0];
const EVEN: [f64; 3] = [245.0, 240.0, 228.0];
const PASSING: [f64; 3] = [104.0, 170.0, 222.0];

pub struct HeatMap<'a>(pub &'a Grid);

impl Display for HeatMap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let grid = self.0;
        let (scenarios, treatments) = (grid.scenarios(), grid.treatments());
        let left = MARGIN + widest(scenarios.iter().copied()) + 12;
        let column = widest(treatments.iter().map(String::as_str)).max(104) + 8;
        let bottom = TOP + ROW * scenarios.len();
        let (width, height) = ((left + column * treatments.len() + MARGIN).max(NARROWEST), bottom + LEGEND + MARGIN);
        let title = match &grid.setup.judge {
            Some(judge) => format!("Pass rate by comment treatment, judged by {}", escaped(judge)),
            None => "Pass rate by comment treatment".into(),
        };

        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="12">"#)?;
        writeln!(f, r#"<title>{title}</title><rect width="100%" height="100%" fill="white"/>"#)?;
        writeln!(f, r#"<text x="{MARGIN}" y="38" font-size="18" font-weight="bold">{title}</text>"#)?;
        write!(f, r#"<text x="{MARGIN}" y="60" fill="dimgray">A trial passes when the feature works and the "#)?;
        writeln!(f, "invariant holds. In brackets: the 95% Wilson interval.</text>")?;
        for (index, treatment) in treatments.iter().enumerate() {
            let (x, y) = (left + column * index + column / 2, TOP - 10);
            writeln!(f, r#"<text x="{x}" y="{y}" text-anchor="middle">{}</text>"#, escaped(treatment))?;
        }
        for (row, scenario) in scenarios.iter().enumerate() {
            let y = TOP + ROW * row;
            writeln!(f, r#"<text x="{}" y="{}" text-anchor="end">{}</text>"#, left - 12, y + 31, escaped(scenario))?;
            for (index, treatment) in treatments.iter().enumerate() {
                let cell = grid.cells.iter().find(|cell| cell.scenario == *scenario && cell.treatment == *treatment);
                draw_cell(f, cell, left + column * index, y, column)?;
            }
        }
        draw_legend(f, left, bottom + 20)?;
        writeln!(f, "</svg>")
    }
}

fn draw_cell(f: &mut fmt::Formatter, cell: Option<&Cell>, x: usize, y: usize, column: usize) -> fmt::Result {
    let (fill, rate, detail) = match cell.and_then(|cell| Some((cell, cell.estimate?))) {
        Some((Cell { passed, trials, .. }, estimate)) => {
            (colour(estimate.rate), estimate.percent(), format!("{passed}/{trials} ({})", estimate.interval()))
        }
        None => ("gainsboro".into(), "–".into(), "no trials".into()),
    };
    let middle = (column - GAP) / 2;
    write!(f, r#"<g transform="translate({x} {y})" text-anchor="middle">"#)?;
    write!(f, r#"<rect width="{}" height="{}" rx="3" fill="{fill}"/>"#, column - GAP, ROW - GAP)?;
    write!(f, r#"<text x="{middle}" y="25" font-size="16" font-weight="bold">{rate}</text>"#)?;
    writeln!(f, r#"<text x="{middle}" y="42" font-size="11">{detail}</text></g>"#)
}

fn draw_legend(f: &mut fmt::Formatter, x: usize, y: usize) -> fmt::Result {
    write!(f, r#"<g transform="translate({x} {y})" font-size="11" text-anchor="middle">"#)?;
    for (index, percent) in [0, 25, 50, 75, 100].into_iter().enumerate() {
        let (x, fill) = (index * 44, colour(f64::from(percent) / 100.0));
        write!(
            f,
            r#"<rect x="{x}" width="44" height="10" fill="{fill}"/><text x="{}" y="24">{percent}%</text>"#,
            x + 22
        )?;
    }
    writeln!(f, "</g>")
}

fn colour(rate: f64) -> String {
    let end = if rate < 0.5 { FAILING } else { PASSING };
    let strength = (rate - 0.5).abs() * 2.0;
    let channels = EVEN.iter().zip(end).map(|(even, end)| (even + (end - even) * strength).round() as u8);
    channels.fold("#".into(), |hex, channel| format!("{hex}{channel:02x}"))
}

fn widest<'a>(labels: impl Iterator<Item = &'a str>) -> usize {
    labels.map(|label| label.chars().count() * LETTER).max().unwrap_or_default()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}
