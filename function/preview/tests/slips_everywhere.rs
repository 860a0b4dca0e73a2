//! One slip at a time, on every line of the examples' claims.

#![allow(clippy::indexing_slicing, clippy::string_slice, clippy::unwrap_used)]

use std::fs;

use function_emr_preview::input::{Error, read};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The words with which a message suggests a repair that it has tried.
const REPAIRS: [&str; 6] = ["; put ", "; write ", "; add ", "; start ", "; indent ", "; remove "];

/// A line with a slip, and words of the fix that undoes it.
struct Slip {
    line: String,
    fix: String,
}

/// The slips that can be made on a line, one of each kind. `LINE` stands for its name in a fix.
fn slips(line: &str, random: &mut ChaCha8Rng) -> Vec<Slip> {
    let body = line.trim_start();
    let indent = line.len() - body.len();
    let mut all = Vec::new();
    let mut add = |line: String, fix: &str| all.push(Slip { line, fix: fix.to_owned() });
    let spaces = |count| format!("LINE by {count} space{}", if count == 1 { "" } else { "s" });

    let by = random.random_range(1..=2);
    add(" ".repeat(by) + line, &format!("{} less", spaces(by)));
    if indent >= 2 {
        let by = random.random_range(1..=2);
        add(line[by..].to_owned(), &format!("{} more", spaces(by)));
        add(format!("\t{body}"), "not tabs");
    }
    if body.starts_with("- ") {
        add(line.replacen("- ", ["", "  "].choose(random).unwrap(), 1), "`- `");
        add(line.replacen("- ", "-", 1), "a space after the dash");
    }
    if let Some(key) = line.strip_suffix(':') {
        add(key.to_owned(), "put `:`");
    }
    if let Some((key, value)) = line.split_once(": ").filter(|(key, _)| !key.contains('{')) {
        add(format!("{key} {value}"), "put `:`");
        add(format!("{key}:{value}"), "a space after the colon");
        if !body.starts_with('-') && value != "|" {
            add(format!("{line}\n{line}"), "is repeated");
        }
        if value.starts_with(char::is_alphanumeric) {
            add(format!("{key}: \"{value}"), "add the `\"`");
            add(format!("{key}: note: {value}"), "in quotes");
            add(format!("{key}: *{value}"), "in quotes");
        }
    }
    for closer in ['"', ']', '}'] {
        if let Some((before, after)) = line.rsplit_once(closer) {
            add(format!("{before}{after}"), &format!("add the `{closer}`"));
        }
    }
    all
}

fn claims() -> Vec<String> {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let claims =
        folders.map(|folder| fs::read_to_string(folder.unwrap().path().join("claim.yaml")));
    let mut claims: Vec<_> = claims.flatten().collect();
    claims.sort();
    claims
}

/// Whether the message has a line's number in it.
fn names(message: &str, number: usize) -> bool {
    let numbers = message.split("line ").skip(1);
    numbers.filter_map(|it| it.split([' ', ',', ';']).next()).any(|it| it == number.to_string())
}

#[test]
fn a_slip_that_is_refused_has_its_line_named_and_is_given_no_wrong_fix() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let (mut refused, mut marked, mut fixed, mut faults) = (0, 0, 0, Vec::new());
    for claim in claims() {
        let lines: Vec<_> = claim.lines().collect();
        for (index, line) in lines.iter().enumerate() {
            let is_comment = line.trim_start().starts_with('#');
            for slip in if is_comment { Vec::new() } else { slips(line, &mut random) } {
                let text =
                    [&lines[..index], &[&slip.line], &lines[index + 1..]].concat().join("\n");
                // What is still YAML is for the schema to judge.
                if function_emr_core::yaml::documents(&text).is_ok() {
                    continue;
                }
                let Error { place, message } = read("f", text.as_bytes()).unwrap_err();
                let number = index + slip.line.lines().count();
                let is_marked = place.line == number;
                let name =
                    if is_marked { "this line".to_owned() } else { format!("line {number}") };
                let is_fixed = message.contains(&slip.fix.replace("LINE", &name))
                    || (slip.fix.contains("LINE") && message.contains("correct the indentation"));
                let is_sure = REPAIRS.iter().any(|it| message.contains(it));
                if !(is_marked || names(&message, number)) || (is_sure && !is_fixed) {
                    faults.push(format!("{number}: {}\n    {place}: {message}", slip.line));
                }
                refused += 1;
                marked += usize::from(is_marked);
                fixed += usize::from(is_fixed);
            }
        }
    }
    let rates = format!("of {refused} slips, {marked} are marked and {fixed} get their own fix");
    println!("{rates}");
    assert!(faults.is_empty(), "{rates}\n{}", faults.join("\n"));
    assert!(
        refused > 2000 && marked * 100 >= refused * 99 && fixed * 100 >= refused * 99,
        "{rates}"
    );
}

#[test]
fn a_claim_that_is_mangled_at_random_is_read_or_refused_on_one_of_its_lines() {
    let pieces =
        ["\"", "'", "[", "}", ": ", "- ", "\n", "\t", " ", "\u{a0}", "\u{2028}", "é", "\\", "#"];
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for claim in claims().iter().cycle().take(1000) {
        let mut text = claim.clone();
        for _ in 0..3 {
            let at = text.floor_char_boundary(random.random_range(0..text.len()));
            text.insert_str(at, pieces.choose(&mut random).unwrap());
        }
        if let Err(error) = read("f", text.as_bytes()) {
            let lines = text.split(['\n', '\u{2028}']).count();
            assert!((1..=lines).contains(&error.place.line), "{error}\n{text}");
        }
    }
}
