//! Leaving passwords out.
//!
//! An option or property that is a password goes whole. Where that would lose other text or shift
//! the arguments, a variable takes the password's place, and `plan` blocks until it is dealt with.

use function_emr_core::spark::{self, Secrets};
use function_emr_core::text::{HIDDEN, key_only};
use serde_json::json;

use super::notes::Notes;

pub(super) const STAND_IN: &str = "${PASSWORD}";

const FROM_A_SECRET: &str = "TODO: put each password in a Secret in the job's namespace, have the job \
                             read it from its environment, and add this to `sparkConf`:";

/// A shorter password is too likely to be some other value by chance.
const MIN_RECOGNISED: usize = 8;

/// What becomes of a value.
pub(super) enum Cleaned {
    Unchanged,
    /// What is left of it, with [`HIDDEN`] where a password has left a gap.
    Changed(String),
    Gone,
}

impl Cleaned {
    /// The value of the property or tag `name`.
    pub fn property(name: &str, value: &str) -> Self {
        match hide(value, |text| spark::secrets_in_object(name, &text.into())) {
            Self::Changed(hidden) => {
                let is_gone = |word: &&str| word.starts_with("-D") && is_only_a_password(word);
                let rest = Vec::from_iter(hidden.split(' ').filter(|it| !is_gone(it))).join(" ");
                if rest.trim().is_empty() { Self::Gone } else { Self::Changed(rest) }
            }
            other => other,
        }
    }

    /// A text that cannot be done without, such as an entry point or a whole line.
    pub fn text(text: &str) -> Self {
        match hide(text, |text| spark::secrets_in_object("", &json!([text]))) {
            Self::Gone => Self::Changed(HIDDEN.into()),
            other => other,
        }
    }

    /// An argument that follows `before`, and whether `before` is its option and goes with it.
    pub fn argument(before: &str, word: &str) -> (Self, bool) {
        let is_option = before.starts_with('-') && key_only(before) == before;
        let option = if is_option { before } else { "" };
        let is_secret = |value: &str| !spark::secrets_in_object(option, &value.into()).is_empty();
        if option.ends_with("java-options") {
            return (Self::property(option, word), true);
        } else if !word.starts_with("--") && is_secret("x") && is_secret(word) {
            return (Self::Gone, true);
        }
        let sets_a_pair = Self::is_pair_option(option);
        match Self::text(word) {
            Self::Changed(it) if is_only_a_password(&it) && it.starts_with('-') => {
                (Self::Gone, false)
            }
            Self::Changed(it) if is_only_a_password(&it) && sets_a_pair => (Self::Gone, true),
            other => (other, false),
        }
    }

    /// Also hides a value that is one of the request's `known` passwords, under whatever name.
    pub fn or_known(self, value: &str, known: &[Secrets]) -> Self {
        let is_known = || value.len() >= MIN_RECOGNISED && spark::redact(value, known) == HIDDEN;
        match self {
            Self::Unchanged if is_known() => Self::Changed(HIDDEN.into()),
            other => other,
        }
    }

    /// Whether an option takes `NAME=VALUE`, as `--conf` and `-hivevar` do.
    pub fn is_pair_option(option: &str) -> bool {
        option.ends_with("conf") || option.ends_with("var") || option == "-D"
    }
}

/// Whether a word is `NAME=[hidden]`.
fn is_only_a_password(word: &str) -> bool {
    word.strip_prefix(key_only(word)).and_then(|rest| rest.strip_prefix('=')) == Some(HIDDEN)
        && !key_only(word).contains([':', '/'])
}

/// `text` without the passwords that `in_value` sees, or that it has as lines of `name: value`.
fn hide(text: &str, in_value: impl Fn(&str) -> Vec<Secrets>) -> Cleaned {
    let find = |text: &str| {
        let settings = text.lines().filter_map(|line| line.trim().split_once(": "));
        let settings = settings.filter(|(name, _)| !name.contains([' ', '/']));
        let in_lines = settings.flat_map(|(name, it)| spark::secrets_in_object(name, &it.into()));
        Vec::from_iter(in_lines.chain(in_value(text)))
    };
    let found = find(text);
    if found.is_empty() {
        return Cleaned::Unchanged;
    }
    let hidden = spark::redact(text, &found);
    // Quotes may spell a password otherwise than it is read, and one that is left open shows that
    // only a part was hidden. `true` is never taken for a password.
    let is_clean = find(&hidden.replace(HIDDEN, "true")).is_empty() && !spark::words(&hidden).1;
    match is_clean {
        _ if hidden == HIDDEN => Cleaned::Gone,
        true => Cleaned::Changed(hidden),
        false => Cleaned::Changed(HIDDEN.into()),
    }
}

/// The name that a password stands under: the property's, and in Java's options that option's too.
pub(super) fn holder(name: &str, value: &str) -> String {
    let options = value.split(' ').filter(|_| name.ends_with("JavaOptions"));
    let is_password =
        |word: &&str| word.starts_with("-D") && !matches!(Cleaned::text(word), Cleaned::Unchanged);
    Vec::from_iter([name].into_iter().chain(options.filter(is_password)).map(key_only)).join(" ")
}

/// Says that the password in `holder` is left out, and how to pass it.
pub(super) fn note(field: &str, holder: &str, has_stand_in: bool, notes: &mut Notes<'_>) {
    let last = holder.rsplit('.').next().unwrap_or_default();
    let is_variable = last.starts_with(|c: char| c.is_ascii_uppercase())
        && last.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let variable = if is_variable { last } else { "PASSWORD" };
    let gap = if has_stand_in { format!(", where `{STAND_IN}` marks the gap") } else { "".into() };
    notes.add(field, format!("left out the password in `{holder}`{gap}"));
    let line = |pod| format!("spark.kubernetes.{pod}.secretKeyRef.{variable}: SECRET_NAME:KEY");
    notes.advise(FROM_A_SECRET, ["driver", "executor"].map(line));
}
