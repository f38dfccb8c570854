//! Puts numbers on verdicts: labelled cases replayed through a judge, and logs summed up.

pub mod cases;
pub mod offline;
pub mod score;
pub mod stats;

fn percent(part: usize, whole: usize) -> String {
    if whole == 0 { "n/a".to_owned() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}

fn rate(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn dollars(cost: Option<f64>) -> String {
    cost.map_or("not reported".to_owned(), |cost| format!("${cost:.4}"))
}

/// Numbers count from 1, blank lines included.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .map(|(number, line)| (number, crate::text::without_bom(line).trim()))
        .filter(|(_, line)| !line.is_empty())
}
