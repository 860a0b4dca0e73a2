use serde_json::{Value, json};

use super::{MAX_BYTES, Problem, documents, to_string};

fn one(text: &str) -> Value {
    let mut all = documents(text).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
    assert_eq!(all.len(), 1, "{text}");
    all.remove(0)
}

#[test]
fn bare_words_mean_what_they_mean_to_kubernetes() {
    for (text, value) in [
        ("yes", json!(true)),
        ("Off", json!(false)),
        ("oFF", json!("oFF")),
        ("'yes'", json!("yes")),
        ("\"no\"", json!("no")),
        ("!!str no", json!("no")),
        ("|-\n  no", json!("no")),
        ("0644", json!(420)),
        ("-0644", json!(-420)),
        ("012345678901", json!(12_345_678_901.0)),
        ("'012345678901'", json!("012345678901")),
        ("1_000", json!(1000)),
        ("9007199254740993", json!(9_007_199_254_740_993_u64)),
        ("'3.4'", json!("3.4")),
        ("1.2.3", json!("1.2.3")),
        ("--1", json!("--1")),
        ("-inf", json!("-inf")),
        ("2026-12-25", json!("2026-12-25")),
        ("{}", json!({})),
    ] {
        assert_eq!(one(&format!("a: {text}")), json!({"a": value}), "{text}");
    }
}

#[test]
fn keys_stay_as_written() {
    let value = json!({"on": 1, "010": 2, "<<": 3});
    assert_eq!(one("{on: 1, 010: 2, '<<': 3}"), value);
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_merges_over_later() {
    let value = one("a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {p: 3, <<: [*a, *b]}");
    assert_eq!(value["c"], json!({"p": 3, "q": 1, "r": 2}));
}

#[test]
fn empty_documents_are_skipped() {
    let text = "\u{feff}---\n# nothing\n---\na: 1\r\n---\n---\nb: 2\n...\n";
    assert_eq!(documents(text), Ok(vec![json!({"a": 1}), json!({"b": 2})]));
    assert_eq!(documents(""), Ok(vec![]));
}

#[test]
fn an_error_has_its_place_and_no_value() {
    for (text, message) in [
        ("a: 1\nb: 2\na: hunter2", "line 3, column 1: the key `a` is repeated"),
        ("a: 1\n---\nb: hunter2: c", "line 3, column 11: mapping values are not allowed"),
        ("a:\n  b: !!int hunter2", "line 2, column 6: this tag cannot be applied"),
        ("a: !hunter2 b", "line 1, column 4: this tag cannot be applied"),
        ("a: *hunter2", "line 1, column 4: unknown anchor"),
        ("a: {{ hunter2 }}", "line 1, column 5: a key must be text"),
        ("a: {<<: hunter2}", "line 1, column 4: `<<` takes a map"),
        ("a: .inf", "line 1, column 4: a number must be finite"),
        ("a: 1\nb: hunter2\u{0}", "line 2, column 11: control characters"),
        ("a: 'hunter2", "line 1, column 12: found unexpected end of stream"),
    ] {
        let error = documents(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
        assert!(!error.contains("hunter2"), "{error}");
    }
}

#[test]
fn text_past_a_limit_is_refused() {
    let aliases = |anchor: &str, count| format!("a: &a {anchor}\nb: [{}]", "*a,".repeat(count));
    let mut laughs = String::from("l0: &l0 [ha]\n");
    for level in 1..30 {
        laughs += &format!("l{level}: &l{level} [*l{0}, *l{0}, *l{0}]\n", level - 1);
    }
    for (text, problem) in [
        (laughs, Problem::TooLarge),
        (aliases(&"x".repeat(1 << 16), 600), Problem::TooLarge),
        (aliases(&format!("[{}]", "1,".repeat(1000)), 1000), Problem::TooLarge),
        (" ".repeat(MAX_BYTES + 1), Problem::TooLarge),
        ("[".repeat(1_000_000), Problem::TooDeep),
        ("{a: ".repeat(100_000), Problem::TooDeep),
        ("- ".repeat(10_000), Problem::TooDeep),
        ("&a [*a]".to_owned(), Problem::TooDeep),
    ] {
        assert_eq!(documents(&text).unwrap_err().problem, problem, "{text:.40}");
    }
    let brackets = "[".repeat(5000);
    assert_eq!(one(&format!("a: '{brackets}'")), json!({"a": brackets}));
}

#[test]
fn writes_in_the_style_of_kubectl() {
    let value = json!({
        "list": [{"a": 1, "b": [true, null]}, [1, 2], "*"],
        "empty": {"list": [], "map": {}, "text": ""},
        "lines": "{\n  \"a\": 1\n\n}\n",
        "long": "--conf spark.executor.instances=2 --conf spark.executor.memory=1G \
                 --conf spark.executor.cores=1 --verbose",
        "policy": r#"{"a":"it's"}"#,
        "on": ["no", "012345678901", "1:30", "2026-12-25T05:11:46Z", "1e3", "arn:aws:s3:::b/*"],
    });
    let text = r#"empty:
  list: []
  map: {}
  text: ""
lines: |
  {
    "a": 1

  }
list:
- a: 1
  b:
  - true
  - null
- - 1
  - 2
- "*"
long: --conf spark.executor.instances=2 --conf spark.executor.memory=1G --conf spark.executor.cores=1 --verbose
"on":
- "no"
- "012345678901"
- "1:30"
- "2026-12-25T05:11:46Z"
- "1e3"
- arn:aws:s3:::b/*
policy: '{"a":"it''s"}'
"#;
    assert_eq!(to_string(&value), text);
}

#[test]
fn any_text_reads_back_the_same() {
    let (word, sentence) = ("w".repeat(1100), "some words ".repeat(10));
    let mut pieces = vec![" ", "\n", "\t", "\r", "\0", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}"];
    pieces.extend(["\u{202e}", "\u{e0041}", "{\""]);
    pieces.extend("- --- ... ? : # ' \" \\ | > [ & ! % << ~ 0 8 . e x _ + no é 😀".split(' '));
    pieces.extend(["", &word, &sentence]);
    for a in &pieces {
        for b in &pieces {
            let texts: Vec<_> = pieces.iter().map(|c| format!("{a}{b}{c}")).collect();
            let pair = format!("{a}{b}");
            // Kubernetes takes no key that is longer.
            let key: String = pair.chars().take(317).collect();
            for value in [json!({"y": texts, "z": {"z": pair}}), json!({key: [pair]})] {
                let text = to_string(&value);
                assert_eq!(one(&text), value);
                assert_eq!(crate::text::visible(&text), text);
            }
        }
    }
}
