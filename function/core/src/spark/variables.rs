//! Variables that a template has left behind, told from those that Spark or a shell fills in.

/// How a plain `${` is written.
pub const ESCAPED_VARIABLE: &str = "$${";

/// What Spark itself puts in for `{{NAME}}`.
const SPARKS_OWN: [&str; 2] = ["APP_ID", "EXECUTOR_ID"];

/// How Terraform's variables begin. Any other name with a dot is a property of Spark's or Hadoop's.
const TERRAFORMS: [&str; 5] = ["var.", "local.", "module.", "data.", "each."];

/// How far the end of a variable is looked for.
const MAX_LENGTH: usize = 256;

/// `text` with `${` for each `$${`.
pub fn unescape(text: &str) -> String {
    text.replace(ESCAPED_VARIABLE, "${")
}

/// The first `${NAME}` or `{{ name }}` in `text` that nothing will fill in.
pub fn unfilled_variable(text: &str) -> Option<&str> {
    text.match_indices('{').find_map(|(brace, _)| {
        let (before, rest) = text.split_at_checked(brace)?;
        let rest = rest.get(..rest.floor_char_boundary(MAX_LENGTH))?;
        if let Some(inner) = rest.strip_prefix("{{") {
            let (inner, _) = inner.split_once("}}").filter(|(it, _)| is_for_a_template(it))?;
            return rest.get(..inner.len() + "{{}}".len());
        }
        let before = before.strip_suffix('$').filter(|before| !before.ends_with('$'))?;
        let (inner, _) = rest.get(1..)?.split_once('}').filter(|(it, _)| is_for_a_shell(it))?;
        text.get(before.len()..before.len() + inner.len() + "${}".len())
    })
}

/// Whether the inside of `${…}` is a shell's variable. `DATE` and `DATE:-today` are, and `env:DATE`
/// and `user.name` are not.
fn is_for_a_shell(inner: &str) -> bool {
    let rest = inner.trim_start().trim_start_matches(is_in_a_name);
    let has_source = rest.strip_prefix(':').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let is_property = rest.starts_with('.') && !TERRAFORMS.iter().any(|it| inner.starts_with(it));
    inner.trim_start().starts_with(is_in_a_name) && !has_source && !is_property
}

/// Whether the inside of `{{…}}` is a template's expression. Jinja's ` ds ` and Helm's `
/// .Values.day ` are, and the JSON `"a": 1` is not.
fn is_for_a_template(inner: &str) -> bool {
    let name = inner.trim_start_matches([' ', '-', '.', '$']);
    let rest = name.trim_start_matches(is_in_a_name);
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !rest.starts_with([':', ',', '}'])
        && !SPARKS_OWN.contains(&inner)
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Which of a command's words is the script of `bash -c`.
pub fn shell_script(words: &[String]) -> Option<usize> {
    let is_shell = |word: &String| matches!(word.rsplit('/').next(), Some("sh" | "bash"));
    let shell = words.iter().position(is_shell)?;
    let takes_script =
        |it: &&String| it.starts_with('-') && !it.starts_with("--") && it.contains('c');
    let (option, _) = words.iter().enumerate().skip(shell).find(|(_, word)| takes_script(word))?;
    Some(option + 1)
}
