//! Slips in what gives a document its shape: colons, dashes and indentation.

use super::Slip;
use super::excerpt::{Excerpt, stop_in};
use super::line::Line;
use super::repair::{Edit, Repair};

/// More ways out than this would not help anyone to choose.
const MAX_SUGGESTIONS: usize = 4;

/// The repairs that make the document readable, and leave it tidiest.
pub(super) fn slip(excerpt: &Excerpt<'_>) -> Option<Slip> {
    let step = excerpt.is_small().then(|| usual_step(&excerpt.lines))?;
    let suspects = excerpt.suspects();
    let mut working = Vec::new();
    for repair in suspects.iter().flat_map(|line| Repair::all_of(*line, excerpt)) {
        let lines = excerpt.with(repair.line, &repair.texts);
        let misfits = Vec::from_iter(lines.array_windows().filter(|pair| !fit(pair, step)));
        if misfits.iter().any(|pair| repair.has_made(pair)) {
            continue;
        }
        // A misplaced line may only put the parser off for longer, so moving one must end all trouble.
        let is_past = |number| repair.edit.is_punctuation() && number > excerpt.stopped_at + 1;
        if stop_in(&lines).is_none_or(is_past) {
            working.push((misfits.len(), repair));
        }
    }
    let fewest = working.iter().map(|(misfits, _)| *misfits).min()?;
    let mut repairs: Vec<_> =
        working.into_iter().filter(|it| it.0 == fewest).map(|(_, repair)| repair).collect();
    // A line that is wrong by itself clears the others.
    if let Some(wrong) = repairs.iter().find(|it| it.edit.is_punctuation()).map(|it| it.line) {
        // Just below a block of text, though, it may be a line of that text which has slipped out.
        let may_be_text = excerpt.follows_block_text(wrong);
        repairs.retain(|it| {
            it.line.number == wrong.number && (may_be_text || !matches!(it.edit, Edit::Shift(_)))
        });
    }
    repairs.sort_by_key(Repair::rarity);
    suggest(&repairs, excerpt)
}

fn suggest(repairs: &[Repair<'_>], excerpt: &Excerpt<'_>) -> Option<Slip> {
    let first = repairs.first().filter(|_| repairs.len() <= MAX_SUGGESTIONS)?;
    let fixes: Vec<_> = repairs.iter().map(|it| it.fix(first.line, excerpt)).collect();
    let is_plain = repairs.len() == 1 || matches!(first.edit, Edit::RemoveEmpty(_));
    let problem =
        if is_plain { first.edit.problem() } else { "this line does not fit where it is" };
    let message = format!("{problem}; {}", fixes.join(", or else "));
    Some(Slip::new(first.line.number, first.line.column(first.offset), message))
}

/// The spaces by which this document most often indents a map under its key.
fn usual_step(lines: &[Line<'_>]) -> usize {
    let count = |step| {
        let is_step = |[above, below]: &&[Line<'_>; 2]| {
            above.is_open() && !below.is_item() && below.indent == above.margin + step
        };
        lines.array_windows().filter(is_step).count()
    };
    // The last wins a tie.
    [3, 4, 2].into_iter().max_by_key(|step| count(*step)).unwrap_or(2)
}

/// Whether one line follows another as it would in a tidy document. YAML allows much more: a key
/// with no value, any depth of indentation, and text that runs on over lines.
fn fit([above, below]: &[Line<'_>; 2], step: usize) -> bool {
    match below.indent.checked_sub(above.margin) {
        Some(deeper) if above.is_open() => {
            deeper == step || (below.is_item() && [0, 2].contains(&deeper))
        }
        None if above.is_open() => false,
        _ if above.key().is_some() => below.indent <= above.margin,
        _ => below.indent <= above.indent,
    }
}
