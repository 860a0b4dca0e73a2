//! A diff, for people: on a terminal, and as a comment on a pull request.

use std::collections::BTreeMap;

use anstyle::Style;
use function_emr_preview::diff::{ClaimDiff, Effect, Fate, ObjectChange, SettingChange, Verb};
use function_emr_preview::{ClaimId, Finding};

use super::style::{BAD, GOOD, JOB, STRONG, WARNING, listed, paint, plain};

/// GitHub takes 65,536 characters in a comment, and a workflow may add some of its own.
const MAX_MARKDOWN: usize = 59_000;

/// One claim's lines must not crowd out all the others.
const MAX_LINE: usize = 1_000;

/// How many edited fields a heading names.
const MAX_FIELDS: usize = 8;

const UNCHANGED: &str = "No changes.\n";

pub(super) struct Report {
    pub(super) settings: Vec<SettingChange>,
    pub(super) objects: Vec<ObjectChange>,
    /// Those on the settings.
    pub(super) findings: Vec<Finding>,
    pub(super) claims: Vec<ClaimDiff>,
}

/// A line, after the sign that gives it its colour in a `diff` block. A heading has none.
struct Line {
    sign: Option<char>,
    text: String,
}

impl Report {
    pub(super) fn text(&self) -> String {
        let line = |Line { sign, text }: &Line| match sign {
            None => format!("{}\n", paint(STRONG, text)),
            Some(sign) => format!("  {}\n", paint(style(*sign), &format!("{sign} {text}"))),
        };
        let blocks = self
            .blocks()
            .into_iter()
            .map(|block| block.iter().map(line).collect::<String>() + "\n");
        blocks.chain([self.summary()]).collect()
    }

    /// All that comes from users' files stands in one code block, where nothing is a link, a mention
    /// or markup.
    pub(super) fn markdown(&self) -> String {
        let lines = self.blocks().into_iter().flatten().map(|Line { sign, text }| {
            let text = shortened(&plain(&text));
            sign.map_or_else(|| format!("@@ {text} @@\n"), |sign| format!("{sign} {text}\n"))
        });
        let (mut body, mut left_out) = (String::new(), 0);
        for line in lines {
            match left_out == 0 && body.len() + line.len() + 2 * MAX_LINE < MAX_MARKDOWN {
                true => body += &line,
                false => left_out += 1,
            }
        }
        if body.is_empty() {
            return self.summary();
        }
        let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or_default();
        let fence = "`".repeat(longest_run.max(2) + 1);
        let rest = match left_out {
            0 => String::new(),
            _ => format!(
                "\n{left_out} more lines do not fit here. `function-emr diff` prints them all.\n"
            ),
        };
        format!("{}\n{fence}diff\n{body}{fence}\n{rest}", self.summary())
    }

    /// One sentence, with counts and none of users' text.
    fn summary(&self) -> String {
        let count =
            |is: &dyn Fn(&ClaimDiff) -> bool| self.claims.iter().filter(|it| is(it)).count();
        let does = |verbs: &[Verb]| {
            count(&|claim| claim.effects.iter().any(|it| verbs.contains(&it.verb)))
        };
        let counts = [
            (count(&|it| it.blocked), "held"),
            (count(&|it| it.change == Fate::Added), "added"),
            (count(&|it| it.change == Fate::Renamed), "renamed"),
            (count(&|it| it.change == Fate::Deleted), "deleted"),
            (does(&[Verb::Starts]), "starting work"),
            (does(&[Verb::Cancels]), "cancelling work"),
            (does(&[Verb::Deletes]), "deleting resources"),
            (does(&[Verb::Widens, Verb::Gains]), "gaining access"),
            (does(&[Verb::Narrows, Verb::Loses]), "losing access"),
        ];
        let counts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"));
        let counts = Some(Vec::from_iter(counts).join(", ")).filter(|it| !it.is_empty());
        let counts = counts.map(|it| format!(": {it}")).unwrap_or_default();
        let claims = match self.claims.len() {
            0 if self.settings.is_empty() && self.objects.is_empty() => return UNCHANGED.into(),
            0 => "no claim".to_owned(),
            1 => "1 claim".to_owned(),
            count => format!("{count} claims"),
        };
        let others = match self.objects.len() {
            0 => None,
            1 => Some("changes 1 other object".to_owned()),
            count => Some(format!("changes {count} other objects")),
        };
        let settings = match self.settings.iter().any(|it| it.loosens) {
            true => Some("loosens the guardrails".to_owned()),
            false => self.settings.first().map(|_| "changes the settings".to_owned()),
        };
        let parts: Vec<_> =
            settings.into_iter().chain(others).chain([format!("affects {claims}")]).collect();
        format!("Merging {}{counts}.\n", listed(&parts))
    }

    /// The headings of claims, with the lines that they share. New settings do the same to many.
    fn blocks(&self) -> Vec<Vec<Line>> {
        let mut groups: Vec<Vec<&ClaimDiff>> = Vec::new();
        let mut places = BTreeMap::new();
        for (index, claim) in self.claims.iter().enumerate() {
            let apart = (claim.change != Fate::Affected).then_some(index);
            let place = *places
                .entry((apart, &claim.effects, &claim.findings, &claim.notes))
                .or_insert(groups.len());
            groups.resize(groups.len().max(place + 1), Vec::new());
            groups.get_mut(place).into_iter().for_each(|group| group.push(claim));
        }
        let claims = groups.into_iter().map(|group| {
            let headings = group.iter().map(|claim| Line { sign: None, text: heading(claim) });
            headings.chain(group.first().map(|claim| lines(claim)).unwrap_or_default()).collect()
        });
        let block = |title: &str, lines: Vec<Line>| {
            let heading = Line { sign: None, text: title.into() };
            (!lines.is_empty()).then(|| [heading].into_iter().chain(lines).collect())
        };
        // What is cut from a long comment should be the least grave, and settings may have many lines.
        let faults = block("The settings' findings", self.findings.iter().map(finding).collect());
        let settings = block("The settings", self.settings.iter().map(setting).collect());
        let objects = block(
            "Other objects, whose own effects are not shown",
            self.objects.iter().map(object).collect(),
        );
        faults.into_iter().chain(claims).chain(settings).chain(objects).collect()
    }
}

fn setting(SettingChange { field, from, to, loosens }: &SettingChange) -> Line {
    let (sign, values) = match (from.is_null(), to.is_null()) {
        (true, _) => ('+', to.to_string()),
        (_, true) => ('-', from.to_string()),
        _ => ('~', format!("{from} to {to}")),
    };
    match loosens {
        true => Line {
            sign: Some('!'),
            text: format!("loosens every claim's guardrails: {sign} {field}: {values}"),
        },
        false => Line { sign: Some(sign), text: format!("{field}: {values}") },
    }
}

fn object(ObjectChange { kind, name, change }: &ObjectChange) -> Line {
    let (sign, what) = match (change, kind.as_str()) {
        (Fate::Deleted, "Namespace") => ('-', "deleted, with every claim in it"),
        (Fate::Deleted, "CompositeResourceDefinition") => {
            ('-', "deleted, with every claim of its kind")
        }
        (Fate::Deleted, _) => ('-', "deleted"),
        (Fate::Added, _) => ('+', "added"),
        _ => ('~', "edited"),
    };
    Line { sign: Some(sign), text: format!("{kind} {name} is {what}") }
}

fn heading(claim: &ClaimDiff) -> String {
    let title = format!("{} {}", claim.id.kind, claim.id);
    match (claim.change, &claim.renamed_from) {
        (_, Some(old)) => {
            let group = |it: &ClaimId| {
                if old.group == claim.id.group {
                    String::new()
                } else {
                    format!(" of {}", it.group)
                }
            };
            format!(
                "{} {old}{} is renamed to {}{}, which is a new claim",
                old.kind,
                group(old),
                claim.id,
                group(&claim.id)
            )
        }
        (Fate::Deleted, _) => format!("{title} is deleted"),
        (Fate::Added, _) => format!("{title} is added"),
        (Fate::Edited, _) => {
            let more = claim.fields.len().checked_sub(MAX_FIELDS).filter(|more| *more > 0);
            let fields = claim
                .fields
                .iter()
                .take(MAX_FIELDS)
                .cloned()
                .chain(more.map(|it| format!("and {it} more")));
            format!("{title} is edited: {}", Vec::from_iter(fields).join(", "))
        }
        _ => title,
    }
}

fn lines(claim: &ClaimDiff) -> Vec<Line> {
    let mut lines: Vec<_> =
        claim.effects.iter().map(effect).chain(claim.findings.iter().map(finding)).collect();
    lines.extend(
        claim.notes.iter().map(|note| Line { sign: Some(' '), text: format!("note: {note}") }),
    );
    if lines.is_empty() {
        lines.push(Line {
            sign: Some(' '),
            text: "no grant changes, and nothing starts or stops".into(),
        });
    }
    lines
}

fn effect(Effect { verb, what, step }: &Effect) -> Line {
    let sign = match verb {
        Verb::Holds | Verb::Cancels | Verb::Deletes | Verb::Stops | Verb::Narrows | Verb::Loses => {
            '-'
        }
        Verb::Widens | Verb::Gains | Verb::Creates | Verb::Releases => '+',
        Verb::Starts | Verb::Schedules => '>',
        Verb::Leaves | Verb::Changes => '~',
    };
    let (verb, step) =
        (format!("{verb:?}").to_lowercase(), step.as_ref().map(|it| format!(" (step `{it}`)")));
    Line { sign: Some(sign), text: format!("{verb:<9} {what}{}", step.unwrap_or_default()) }
}

fn finding(finding: &Finding) -> Line {
    let level = if finding.is_error() { "error" } else { "warning" };
    let place = finding.place.as_ref().map(|it| format!(" at {it}")).unwrap_or_default();
    let text = format!("{level}[{}] {}{place}: {}", finding.check, finding.field, finding.message);
    Line { sign: Some('!'), text }
}

fn style(sign: char) -> Style {
    match sign {
        '-' => BAD,
        '+' => GOOD,
        '>' => JOB,
        '!' | '~' => WARNING,
        _ => Style::new(),
    }
}

fn shortened(text: &str) -> String {
    match text.get(..text.floor_char_boundary(MAX_LINE)) {
        Some(start) if start.len() < text.len() => format!("{start}…"),
        _ => text.to_owned(),
    }
}
