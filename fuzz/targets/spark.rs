//! Submit lines: any line can be read and redacted, and a property reads back as it was written.

#![no_main]

use function_emr_core::spark::{
    Argument, Parameters, Property, Service, conf_option, near_miss, on_one_line, redact, secrets,
};

libfuzzer_sys::fuzz_target!(|line: &str| {
    for property in Parameters::read(line).properties.iter().take(4) {
        near_miss(&property.name);
        property.places();
        Service::named_by(&property.name, &property.value);
    }
    assert_eq!(Parameters::read(&on_one_line(line)), Parameters::read(line));

    let arguments: Vec<String> = line.lines().map(String::from).collect();
    assert_eq!(Argument::of_step("command-runner.jar", &arguments).len(), arguments.len());
    redact(line, &secrets(line, &arguments));

    if let Some((name, value)) = line.split_once('=')
        && name.starts_with("spark.")
    {
        let property = Property { name: name.into(), value: value.into() };
        let read = Parameters::read(&conf_option(&property));
        assert_eq!(read, Parameters { properties: vec![property], open_quote: false });
    }
});
