//! Submit lines: any line can be read and redacted, and a property reads back as it was written.

#![no_main]

use function_emr_core::spark::{
    Argument, Property, Service, conf_option, near_miss, on_one_line, properties_in, redact,
    secrets, syntax_error, unfilled_variable,
};

libfuzzer_sys::fuzz_target!(|line: &str| {
    for property in properties_in(line).iter().take(4) {
        near_miss(&property.name);
        property.places();
        Service::named_by(&property.name, &property.value);
    }
    assert_eq!(properties_in(&on_one_line(line)), properties_in(line));
    syntax_error(line);
    assert!(unfilled_variable(line).is_none_or(|variable| line.contains(variable)));

    let arguments: Vec<String> = line.lines().map(String::from).collect();
    assert_eq!(Argument::of_step("command-runner.jar", &arguments).len(), arguments.len());
    redact(line, &secrets(line, &arguments));

    if let Some((name, value)) = line.split_once('=')
        && name.starts_with("spark.")
    {
        let property = Property { name: name.into(), value: value.into() };
        let option = conf_option(&property);
        assert_eq!((properties_in(&option), syntax_error(&option)), (vec![property], None));
    }
});
