//! Carries a user's text into a claim, without passwords and with variables marked. All such text
//! passes through here.

use function_emr_core::spark::names_a_secret;
use function_emr_core::text::key_only;

use super::found::Found;
use super::notes::Notes;
use super::passwords::{Gap, Passwords, is_access_key};
use super::variables;

const FROM_A_SECRET: &str = "TODO: put each password in a Secret in the job's namespace, have the job \
                             read it from its environment, and add this to `sparkConf`:";

const MARKERS: &str = "TODO: remove each password's marker, since nothing fills it in, and read the \
                       variable of that name in the job's code. If it was no password, put the \
                       value back.";

pub(super) struct Carrier<'a> {
    pub notes: Notes<'a>,
    pub passwords: Passwords,
    /// Whether the text is from the description of a run.
    has_run: bool,
}

impl<'a> Carrier<'a> {
    pub fn new(found: &'a Found, passwords: Passwords) -> Self {
        Self { notes: Notes::new(found), passwords, has_run: found.has_run() }
    }

    /// A name and its value, unless that is a password.
    pub fn property(&mut self, field: &str, name: &str, value: &str) -> Option<(String, String)> {
        let holder = key_only(name);
        let gaps = self.passwords.gaps_in_property(name, holder, value);
        if is_access_key(name, value) {
            let text = format!(
                "left out `{holder}`, so that the job reaches S3 as its role; give the role that \
                 access, and remove any credentials provider that needs the key"
            );
            self.notes.lack(field, text);
            return None;
        }
        let mut value = self.carry(field, value, &gaps);
        if gaps.iter().any(|gap| !gap.is_marked) {
            value = Some(value.trim().to_owned()).filter(|rest| !rest.is_empty())?;
        }
        let gaps = self.passwords.gaps("", holder, name);
        Some((self.carry(field, name, &gaps), value))
    }

    pub fn text(&mut self, field: &str, text: &str) -> String {
        let gaps = self.passwords.gaps("", field.rsplit('.').next().unwrap_or_default(), text);
        self.carry(field, text, &gaps)
    }

    /// The words of a command, each of which comes after its field. None is left out.
    pub fn arguments(&mut self, words: Vec<(String, String)>) -> Vec<String> {
        let mut kept = Vec::<String>::new();
        for (field, word) in words {
            let option = kept.last().filter(|it| it.starts_with('-') && key_only(it) == *it);
            let carried = match option {
                Some(option) if !is_option(&word) => {
                    let gaps = self.passwords.gaps(option, option, &word);
                    self.carry(&field, &word, &gaps)
                }
                Some(option) if names_a_secret(option) && is_odd_option(&word) => {
                    let text = format!(
                        "took the word after `{option}` for an option; if it is a password, remove it"
                    );
                    self.notes.add(&field, text);
                    self.text(&field, &word)
                }
                _ => self.text(&field, &word),
            };
            kept.push(carried);
        }
        kept
    }

    /// What a claim gets of `text`: all but its `gaps`, each of which is noted.
    fn carry(&mut self, field: &str, text: &str, gaps: &[Gap]) -> String {
        let (has_run, notes) = (self.has_run, &mut self.notes);
        let (mut carried, mut from) = (String::new(), 0);
        for Gap { range, holder, variable, is_marked } in gaps {
            let before = text.get(from..range.start).unwrap_or_default();
            carried += &variables::mark(field, before, has_run, notes);
            from = range.end;
            let mut note = format!("left out the password in `{holder}`");
            if *is_marked {
                carried += &format!("${{{variable}}}");
                note += &format!(", where `${{{variable}}}` marks the gap");
                notes.advise(MARKERS, []);
            } else {
                note += &format!(", which is to come from the variable `{variable}`");
            }
            notes.lack(field, note);
            let line =
                |pod| format!("spark.kubernetes.{pod}.secretKeyRef.{variable}: SECRET_NAME:KEY");
            notes.advise(FROM_A_SECRET, ["driver", "executor"].map(line));
        }
        carried + &variables::mark(field, text.get(from..).unwrap_or_default(), has_run, notes)
    }
}

/// As `--verbose`, `-v` and `-Da=b` are. A word such as `-Hunter2` may as well be a value.
fn is_option(word: &str) -> bool {
    word.starts_with("--")
        || (word.starts_with('-') && word.len() == 2)
        || (word.starts_with("-D") && word.contains('='))
}

/// Whether an option is spelt as a password may be, as `--abc123def` is.
fn is_odd_option(word: &str) -> bool {
    word.len() > 2 && key_only(word).contains(|c: char| !c.is_lowercase() && !"-_.".contains(c))
}
