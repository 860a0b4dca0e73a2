//! The settings by themselves: checking them, and the rules that `iam` and `who-can` go by.

use function_emr_core::audit::Auditor;
use function_emr_preview::{Finding, Object, Platform, settings};

use super::{Error, findings, report};

/// The findings on all the settings of a platform.
pub(super) fn check(platform: &Platform) -> Vec<Finding> {
    let mut all = Vec::new();
    for document in platform.settings() {
        all.extend(settings::rules(document).1);
        if !platform.reads(document.object.name()) {
            all.push(settings::unread(document));
        }
    }
    all
}

/// The rules of a platform that has one EnvironmentConfig. If it is invalid, there are none, and
/// standard error has the findings.
pub(super) fn rules(platform: &Platform) -> Result<Option<Auditor>, Error> {
    let [document] = platform.settings() else {
        let count = platform.settings().len();
        return Err(Error::Usage(format!(
            "this takes one EnvironmentConfig, and {count} are given"
        )));
    };
    let (rules, found) = settings::rules(document);
    found.iter().filter(|it| it.is_error()).for_each(|it| report(&findings::finding(it)));
    Ok(rules)
}
