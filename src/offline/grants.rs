//! A plan's grants, for people.

use function_emr_preview::plan::{BorrowedRole, Grant, StepPlan};

use super::style::{FAINT, GOOD, WARNING, heading, paint, plain, widest};

/// A longer resource has its reason on the next line, so that it does not push all reasons aside.
const MAX_RESOURCE_COLUMN: usize = 48;

/// What each role has, what each is not granted, and what the job needs of a role that it does not make.
pub(super) fn sections(step: &StepPlan) -> Vec<String> {
    let lists = [("Grants", &step.grants), ("Asked for, and not granted", &step.not_granted)];
    let sections = lists.into_iter().flat_map(|(title, grants)| {
        grants.chunk_by(|a, b| a.role == b.role).map(|grants| table(title, grants))
    });
    sections.chain(step.borrowed_role.iter().flat_map(|role| borrowed(role, &step.needs))).collect()
}

fn borrowed(role: &BorrowedRole, needs: &[Grant]) -> Vec<String> {
    let title = format!("What the job needs of {}", role.name());
    let needs = (!needs.is_empty()).then(|| table(&title, needs));
    let documents = role.documents().map(|(title, document)| {
        let text = format!("{document:#}");
        text.lines().fold(heading(title), |all, line| all + "  " + &plain(line) + "\n")
    });
    needs.into_iter().chain(documents).collect()
}

/// The grants of one role.
fn table(title: &str, grants: &[Grant]) -> String {
    let access_width = widest(grants.iter().map(|grant| &grant.access));
    let resources = grants.iter().map(|grant| &grant.resource);
    let resource_width = widest(resources.filter(|it| it.chars().count() <= MAX_RESOURCE_COLUMN));
    let mut text = match grants.first().and_then(|grant| grant.role.as_ref()) {
        Some(role) => heading(&format!("{title} to the {role} role")),
        None => heading(title),
    };
    for grant in grants {
        let style = if grant.access == "write" || !grant.asked { WARNING } else { GOOD };
        let access = paint(style, &format!("{:access_width$}", grant.access));
        text += &format!("  {access}  {}", plain(&format!("{:resource_width$}", grant.resource)));
        if grant.resource.chars().count() > resource_width {
            text += &format!("\n  {:access_width$}  {:resource_width$}", "", "");
        }
        text += &format!("  {}\n", paint(FAINT, &grant.reason));
    }
    text
}
