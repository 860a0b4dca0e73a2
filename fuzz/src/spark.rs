//! Submit lines: any line can be read, a property reads back as it was written, and redacting hides
//! every password and nothing else.

use function_emr_core::spark::{
    Argument, Property, Service, conf_option, is_secret, near_miss, on_one_line, properties_in,
    redact, secrets, syntax_error, unfilled_variable,
};
use function_emr_core::text::HIDDEN;

/// How the password that [`a_planted_password_is_hidden`] adds begins.
const MARK: &str = "Zq7x";

pub fn check(line: &str) {
    for property in properties_in(line).iter().take(4) {
        assert!(near_miss(&property.name).is_none_or(|meant| meant != property.name));
        // These two only have to return.
        property.places();
        Service::named_by(&property.name, &property.value);
    }
    assert_eq!(properties_in(&on_one_line(line)), properties_in(line));
    syntax_error(line);
    assert!(unfilled_variable(line).is_none_or(|variable| line.contains(variable)));

    let arguments: Vec<String> = line.lines().map(String::from).collect();
    assert_eq!(Argument::of_step("command-runner.jar", &arguments).len(), arguments.len());
    its_own_passwords_are_hidden(line, &arguments);
    if !line.contains(MARK) {
        a_planted_password_is_hidden(line);
    }

    if let Some((name, value)) = line.split_once('=')
        && name.starts_with("spark.")
    {
        let property = Property { name: name.into(), value: value.into() };
        let option = conf_option(&property);
        assert_eq!((properties_in(&option), syntax_error(&option)), (vec![property], None));
    }
}

fn its_own_passwords_are_hidden(line: &str, arguments: &[String]) {
    let redacted = redact(line, &secrets(line, arguments));
    for property in properties_in(line) {
        // A shorter password is hidden only as a whole word.
        if property.name.ends_with("password") && is_secret(&property) && property.value.len() >= 4
        {
            let survives = redacted.split(HIDDEN).any(|kept| kept.contains(&property.value));
            assert!(!survives, "{property:?} is still in {redacted:?}");
        }
    }
}

/// The password ends in `text`, and stands between two copies of it, as in an error from AWS.
fn a_planted_password_is_hidden(text: &str) {
    let password = format!("{MARK}{text}");
    let option =
        conf_option(&Property { name: "spark.db.password".into(), value: password.clone() });
    let planted = secrets(&option, &[]);
    assert_eq!(redact(text, &planted), text, "a text without the password changed");

    let redacted = redact(&format!("{text} {password} {text}"), &planted);
    let expected = format!("{text} {HIDDEN} {text}");
    if text.contains(['"', '\\']) {
        // A long password is found by its start, and as much is hidden as its escaped form takes.
        let rest = redacted.strip_prefix(&format!("{text} {HIDDEN}"));
        assert!(rest.is_some_and(|rest| format!(" {text}").ends_with(rest)), "{redacted:?}");
    } else {
        assert_eq!(redacted, expected);
    }
    assert!(!redact(&option, &planted).contains(MARK), "the password is still in {option:?}");
}
