//! Mistakes in a submit line that would have `spark-submit` take its options for something else.

use super::options::{FLAGS, known_options};
use super::parameters::{is_option, words};

/// The first such mistake in `line`, and the fix. No word is repeated: it may be a secret.
pub fn syntax_error(line: &str) -> Option<String> {
    first_mistake(line, &[])
}

/// The same for the options of `spark-sql`, which takes some of Hive's too.
pub fn sql_syntax_error(line: &str) -> Option<String> {
    first_mistake(line, &["-hivevar", "-hiveconf", "-database", "-d", "-i", "-S"])
}

fn first_mistake(line: &str, more_options: &[&str]) -> Option<String> {
    let (words, open_quote) = words(line);
    if open_quote {
        return Some(
            "has a quote that is never closed, and swallows what follows; close it".into(),
        );
    }
    if line.chars().rev().take_while(|c| *c == '\\').count() % 2 == 1 {
        return Some("ends in a backslash, which joins it to what follows; remove that".into());
    }
    let is_known = |word: &str| known_options().any(|option| option == word) || word == "-c";
    let mut words = (1..).zip(words.iter().map(String::as_str)).peekable();
    while let Some((number, word)) = words.next() {
        if FLAGS.contains(&word) || (is_option(word) && word.contains('=')) {
            continue;
        } else if word.starts_with('#') {
            return Some(format!(
                "word {number} begins with `#`, which starts no comment here, so Spark would take \
                 it for the application; move the comment out of the text"
            ));
        } else if word.starts_with("-hi") && !is_option(word) && !more_options.contains(&word) {
            return Some(format!(
                "word {number} is not an option that this entry point takes; a `.sql` file takes \
                 `-hivevar` and `-hiveconf`, and a script or a jar takes neither"
            ));
        } else if !is_option(word) && !more_options.contains(&word) {
            return Some(format!(
                "word {number} belongs to no option, so Spark would take it for the application, \
                 and all that follows for its arguments; put `--conf` before a property, and a \
                 value that has spaces in quotes"
            ));
        }
        // A value may look like an option, as Java's `--add-opens` does.
        let value = words.next_if(|(_, next)| {
            !is_known(next.split('=').next().unwrap_or_default()) && !more_options.contains(next)
        });
        let takes_a_pair = matches!(word.trim_start_matches('-'), "hivevar" | "hiveconf");
        if takes_a_pair && value.is_none_or(|(_, pair)| !pair.contains('=')) {
            return Some(format!("`{word}` needs a name and a value; write `{word} NAME=VALUE`"));
        }
        if value.is_none() && is_known(word) {
            return Some(format!("`{word}` has no value, and swallows what follows; give it one"));
        }
    }
    None
}
