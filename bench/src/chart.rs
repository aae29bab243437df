//! The README's chart.

use crate::measure::Figures;

/// The jobs that it shows, in order, and what it calls them.
const JOBS: [(&str, &str); 4] = [
    ("fill", "Fill 128 layers"),
    ("replace", "Replace all stone"),
    ("mix", "Fill with a random mix"),
    ("undo", "Undo that replace"),
];
/// The name and colour of each of a job's bars.
const BARS: [(&str, &str); 3] = [
    ("Chunkwright, with undo", "#1a7f37"),
    ("fastanvil, without", "#bf8700"),
    ("only recompressing", "#8c959f"),
];

/// In pixels: the room for a job's name, the longest bar, and the height of a bar's row.
const LEFT: usize = 170;
const LONGEST: f64 = 480.0;
const ROW: usize = 18;

/// An SVG of the headline jobs, if all of them have been run.
pub(crate) fn draw(results: &[(&str, Figures)]) -> Option<String> {
    let find = |(job, label)| {
        let (_, figures) = results.iter().find(|(name, _)| *name == job)?;
        Some((label, [Some(figures.time), figures.peer, Some(figures.floor)]))
    };
    let jobs: Vec<_> = JOBS.into_iter().map(find).collect::<Option<_>>()?;
    let slowest = jobs.iter().flat_map(|(_, times)| times).flatten().copied().fold(0.0, f64::max);

    let mut parts =
        vec![text(12, 8, "Seconds for 4,096 real chunks, disk to disk; less is better")];
    for (index, (name, colour)) in BARS.into_iter().enumerate() {
        let x = LEFT + index * 185;
        parts.extend([bar(x, 34, 14, colour), text(x + 20, 34, name)]);
    }
    let mut y = 66;
    for (label, times) in jobs {
        parts.push(text(12, y, label));
        for (time, (_, colour)) in times.into_iter().zip(BARS) {
            let Some(time) = time else { continue };
            let width = (time / slowest * LONGEST) as usize;
            parts.extend([
                bar(LEFT, y, width, colour),
                text(LEFT + width + 6, y, &format!("{time:.2}")),
            ]);
            y += ROW;
        }
        y += ROW * 2 / 3;
    }
    Some(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='{y}' font-family='sans-serif' \
         font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n{}\n</svg>\n",
        parts.join("\n")
    ))
}

fn bar(x: usize, y: usize, width: usize, colour: &str) -> String {
    format!("<rect x='{x}' y='{y}' width='{width}' height='14' fill='{colour}'/>")
}

fn text(x: usize, top: usize, words: &str) -> String {
    format!("<text x='{x}' y='{}'>{words}</text>", top + 12)
}
