//! A slip in YAML is reported at the line that must change, in plain words and with its fix.

#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use function_emr_preview::input::{self, read};

macro_rules! example {
    ($path:literal) => {
        include_str!(concat!("../../../examples/", $path, ".yaml"))
    };
}

const NIGHTLY: &str = example!("nightly/claim");
const HIVE: &str = example!("cluster-hive/claim");
const ACCESS: &str = example!("data-access/claim");
const KAFKA: &str = example!("kafka/claim");
const SETTINGS: &str = example!("wordcount/settings");
const INSTALLED: &str = include_str!("../../../package/install/settings.yaml");

fn refusal(text: &str) -> String {
    read("f", text.as_bytes()).map_or_else(|error| error.to_string(), |_| "it is read".to_owned())
}

/// Each case is a file, a piece of it, what is typed for that, and the error.
fn check(cases: &[(&str, &str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(file, right, typed, expected)| {
        assert!(file.contains(right), "{right}");
        let said = refusal(&file.replacen(right, typed, 1));
        (said != *expected).then(|| format!("{typed:?} => {said:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
#[rustfmt::skip]
fn a_slip_of_punctuation_is_placed_on_its_line() {
    check(&[
        (NIGHTLY, "name: nightly", "name nightly",
            "f:5:7: this key has no colon; put `:` after the key"),
        (NIGHTLY, "timeout: 2h", "timeout 2h",
            "f:13:10: this key has no colon; put `:` after the key"),
        (NIGHTLY, "schedule:", "schedule",
            "f:10:11: this key has no colon; put `:` after the key"),
        (NIGHTLY, "timeout: 2h", "timeout = 2h",
            "f:13:10: this key has no colon; write `: ` in place of the `=`"),
        (NIGHTLY, "apiVersion: ", "apiVersion:",
            "f:2:11: this colon runs into its value; put a space after the colon"),
        (NIGHTLY, "entryPoint: ", "entryPoint:",
            "f:8:13: this colon runs into its value; put a space after the colon"),
        (HIVE, "securityGroups: {", "securityGroups {",
            "f:13:17: this key has no colon; put `:` after the key"),
        (HIVE, "- name: load", "-name: load",
            "f:48:5: this dash runs into its entry; put a space after the dash"),
        (ACCESS, "- s3://sales-refunds", "-s3://sales-refunds",
            "f:18:5: this dash runs into its entry; put a space after the dash"),
        (NIGHTLY, "  timeout", "\ttimeout",
            "f:13:1: this line is indented with a tab; indent with spaces, not tabs"),
        (NIGHTLY, "name: nightly", "name:\u{a0}nightly",
            "f:5:8: this line has a no-break space; retype its spaces"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_slip_in_a_value_is_placed_in_that_value() {
    check(&[
        (NIGHTLY, "* * *\"", "* * *",
            "f:11:11: this quote is not closed; add the `\"` that ends it"),
        (NIGHTLY, "\"$(date)\",", "\"$(date),",
            "f:9:18: this quote is not closed; add the `\"` that ends it"),
        (NIGHTLY, "Europe/Berlin", "'Europe/Berlin",
            "f:12:15: this quote is not closed; add the `'` that ends it"),
        (NIGHTLY, "Europe/Berlin", "'it's'",
            "f:12:19: the quotes end before the value does; put the whole value in one pair, of a kind that it does not hold"),
        (NIGHTLY, "sales-orders/]", "sales-orders/",
            "f:18:11: this `[` is not closed; add the `]` that ends it"),
        (NIGHTLY, "sales-marts/orders/]", "sales-marts/orders/",
            "f:19:12: this `[` is not closed; add the `]` that ends it"),
        (NIGHTLY, "sales-orders/]", "sales-orders/]]",
            "f:18:31: nothing opens this `]`; remove it, or open it"),
        (HIVE, "m6i.xlarge}", "m6i.xlarge",
            "f:14:12: this `{` is not closed; add the `}` that ends it"),
        (HIVE, "256}]", "256]",
            "f:18:15: this `{` is not closed; add the `}` that ends it"),
        (HIVE, "spot: true}", "spot: true",
            "f:20:7: this `{` is not closed; add the `}` that ends it"),
        (HIVE, "{instanceType: m6i", "instanceType: m6i",
            "f:14:24: this line ends in a `}` that nothing opens; add the `{`"),
        (NIGHTLY, "nightly-etl", "etl: nightly",
            "f:5:12: a colon inside a value is read as the end of a key; put the value in quotes, or start a new line if this is another key"),
        (NIGHTLY, "\"0 2 * * *\"", "*/5 * * * *",
            "f:11:11: text cannot start with `*` unless it is in quotes; add them"),
        (NIGHTLY, "\"0 2 * * *\"", "@daily",
            "f:11:11: text cannot start with `@` unless it is in quotes; add them"),
        (NIGHTLY, "2h", "- 2h",
            "f:13:12: text cannot start with `-` unless it is in quotes; add them"),
        (NIGHTLY, "Europe/Berlin", "\"Europe\\Warsaw\"",
            "f:12:22: a backslash in double quotes starts an escape; write it twice, or use single quotes"),
        (SETTINGS, "[analytics]", "[*]",
            "f:12:20: text cannot start with `*` unless it is in quotes; add them"),
        (SETTINGS, "[analytics]", "[*-dev]",
            "f:12:20: `*` refers to an `&` anchor, and none has this name; put text in quotes"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_slip_of_layout_gets_each_repair_that_would_do() {
    let uncommented = INSTALLED.replace("#   ", "   ");
    let empty = "apiVersion: a/v1\nkind: EnvironmentConfig\ndata: {}\n";
    check(&[
        (NIGHTLY, "  restartPolicy", "   restartPolicy",
            "f:14:4: this line is indented wrongly; indent this line by 1 space less to match line 13"),
        (NIGHTLY, "  restartPolicy", "    restartPolicy",
            "f:14:5: this line does not fit where it is; indent this line by 2 spaces less to match line 13, or else indent line 13 by 2 spaces more to match line 12"),
        (NIGHTLY, "  name:", "    name:",
            "f:5:5: this line is indented wrongly; indent this line by 2 spaces less"),
        (NIGHTLY, "  name:", "name:",
            "f:5:1: this line does not fit where it is; indent this line by 2 spaces more, or else start this line with `- ` if it begins a list"),
        (NIGHTLY, "  timeout", " timeout",
            "f:13:2: this line does not fit where it is; indent this line by 1 space more to match line 10, or else indent this line by 3 spaces more to match line 12"),
        (NIGHTLY, "  entryPoint", "entryPoint",
            "f:8:1: this line does not fit where it is; indent this line by 2 spaces more, or else start this line with `- ` if it begins a list"),
        (KAFKA, "        kind: KafkaTopic", "       kind: KafkaTopic",
            "f:17:8: this line is indented wrongly; indent this line by 1 space more to match line 16"),
        (ACCESS, "- s3://sales-refunds", "s3://sales-refunds",
            "f:18:5: this entry of a list has no dash; start this line with 4 spaces and `- `"),
        (HIVE, "- name: create", "  name: create",
            "f:45:7: this entry of a list has no dash; start this line with 4 spaces and `- `"),
        (HIVE, "- name: load", "name: load",
            "f:48:5: this entry of a list has no dash; start this line with 4 spaces and `- `"),
        (HIVE, "- name: load", "  name: load",
            "f:48:7: the key `name` is repeated from line 45; remove one, or put `- ` before this one if it starts a new entry"),
        (NIGHTLY, "  restartPolicy", "  timeout: 3h\n  restartPolicy",
            "f:14:3: the key `timeout` is repeated from line 13; remove one, or correct the indentation if they belong to different fields"),
        (empty, "{}\n", "{}\n  guardrails:\n    unrestricted: true\n",
            "f:3:7: this value is written as empty, but has lines under it; remove the `{}` from this line, or else indent lines 4 to 5 by 2 spaces less to match line 3"),
        (&uncommented, "   defaults:", "   defaults:",
            "f:12:4: this line does not fit where it is; indent lines 12 to 26 by 1 space less to match line 9, or else indent lines 12 to 26 by 3 spaces less to match line 7"),
    ]);
}

#[test]
#[rustfmt::skip]
fn where_no_repair_is_sure_both_places_are_named() {
    let json = "{\n\t\"kind\": \"A\",\n\t\"apiVersion\": \"v1\"\n}\n";
    check(&[
        (json, "\"A\",", "\"A\"",
            "f:3:2: this does not fit in the `{` of line 1; close that, or look for a missing comma, colon or quote before this"),
        (NIGHTLY, "[s3://sales-orders/]", "[\n      \"a\"\n      \"b\"]",
            "f:20:7: this does not fit in the `[` of line 18; close that, or look for a missing comma, colon or quote before this"),
        (NIGHTLY, "  timeout: 2h\n  restartPolicy", "  timeout: 2h\n            restartPolicy",
            "f:14:26: this does not follow from line 13; check the indentation, colons, dashes and quotes of both"),
        (NIGHTLY, "  timeout: 2h", "  $(timeout)",
            "f:13:3: this line is neither `key: value` nor `- entry`; correct it, or indent it further if it continues the line above"),
    ]);
}

#[test]
fn the_first_of_two_slips_is_reported() {
    let text = NIGHTLY.replace("name: nightly", "name nightly").replace("orders/]", "orders/");
    assert_eq!(refusal(&text), "f:5:7: this key has no colon; put `:` after the key");
}

#[test]
fn lines_are_counted_from_the_start_of_the_file() {
    let slipped = "kind: A\nkind: B\n";
    let said = "f:12:1: the key `kind` is repeated from line 11; remove one";
    assert!(input::values("f", slipped, 10).unwrap_err().to_string().starts_with(said));
    let later = format!("{}---\n{slipped}---\nb: [", "a: 1\n".to_owned() + &"\n".repeat(8));
    assert!(refusal(&later).starts_with(said), "{}", refusal(&later));
}

#[test]
fn a_document_too_large_for_trials_still_has_both_places_named() {
    let keys: String = (0..20_000).map(|n| format!("key{n}: value\n")).collect();
    assert_eq!(
        refusal(&format!("a: 1\n  b: 2\n{keys}")),
        "f:2:4: this does not follow from line 1; check the indentation, colons, dashes and quotes \
         of both"
    );
}

#[test]
fn a_line_that_has_slipped_out_of_a_block_of_text_may_be_put_back() {
    let said = refusal("script: |\n  import sys\nprint sys.argv\nrun: 1\n");
    assert!(
        said.starts_with("f:3:") && said.contains("indent this line by 2 spaces more"),
        "{said}"
    );
}

#[test]
fn a_tab_inside_a_block_of_text_is_not_blamed() {
    let said = refusal("sql: |\n  select\n  \ta\nname: @x\n");
    assert!(said.starts_with("f:4:") && !said.contains("tab"), "{said}");
}

#[test]
fn repairs_are_tried_beside_a_few_aliases_and_not_beside_many() {
    let slip_after =
        |count| refusal(&format!("a: &a 1\nb: [{}]\nc 1\nd: 1\n", vec!["*a"; count].join(", ")));
    assert_eq!(slip_after(8), "f:3:2: this key has no colon; put `:` after the key");
    assert_ne!(slip_after(80), slip_after(8));
}

#[test]
fn no_message_repeats_a_value() {
    for slip in [
        "password hunter2",
        "password:hunter2",
        "password=hunter2",
        "hunter2",
        "password: \"hunter2",
        "password: *hunter2",
        "password: @hunter2",
        "password: hunter2: x",
        "password: [hunter2",
        "password: \"\\hunter2\"",
        "  password: hunter2",
        "b: {password=hunter2, password=hunter2}",
    ] {
        let said = refusal(&format!("a: 1\n{slip}\nz: 1\n"));
        assert!(said.starts_with("f:2:") && !said.contains("unter2"), "{slip}: {said}");
    }
}
