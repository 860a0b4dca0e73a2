//! Files as people save them, and the places of fields in them.

use function_emr_preview::Object;
use function_emr_preview::input::read;
use serde_json::json;

const CLEAN: &str = "apiVersion: v1\nkind: Note\ntext: |\n  caf\u{e9} \u{1f600}\n  two\nlast: 1\n";

#[test]
fn a_saved_file_reads_as_the_clean_one() {
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let variants: [(&str, Vec<u8>); 6] = [
        ("clean", CLEAN.into()),
        ("BOM and CRLF", marked.clone().into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("no last newline", CLEAN.trim_end().into()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
    ];
    for (variant, bytes) in variants {
        let documents = read("f", &bytes).unwrap();
        let text = "caf\u{e9} \u{1f600}\ntwo\n";
        let object = json!({"apiVersion": "v1", "kind": "Note", "text": text, "last": 1});
        assert_eq!(*documents[0].object, object, "{variant}");
        assert_eq!(documents[0].place("last").to_string(), "f:6:1", "{variant}");
    }
}

#[test]
fn documents_and_lists_give_their_objects_in_order() {
    let (a, b) = ("{apiVersion: v1, kind: A}", "{apiVersion: v1, kind: B}");
    for text in [
        format!("---\n# none\n---\n{a}\n---\n{b}\n---\n"),
        format!("\u{feff}---\n{a}\n\u{feff}---\n{b}\n"),
        format!("apiVersion: v1\nkind: List\nitems:\n- {a}\n- {b}"),
        format!("[{a}, {b}]"),
        r#"{"apiVersion": "v1", "kind": "A", "a": "\ud83d\ude00"} {"apiVersion": "v1", "kind": "B"}"#
            .to_owned(),
    ] {
        let documents = read("f", text.as_bytes()).unwrap();
        let kinds: Vec<_> = documents.iter().map(|document| document.object.kind()).collect();
        assert_eq!(kinds, ["A", "B"], "{text}");
    }
    assert!(read("f", b"apiVersion: v1\nkind: List\nitems: []").unwrap().is_empty());
}

#[test]
fn a_field_is_placed_at_its_key_or_at_the_nearest_one_around_it() {
    let text = "\
---
---
kind: List
items:
- {apiVersion: v1, kind: First}
- apiVersion: v1
  kind: Second
  spec:
    args: [\u{e9}, b]
    conf:
      spark.executor: 1
      spark.executor.memory: 2
    tags: &tags
    - key: a
      value: b
    same: *tags
";
    let second = read("f", text.as_bytes()).unwrap().remove(1);
    for (field, place) in [
        ("", "f:6:3"),
        ("spec.args[1]", "f:9:15"),
        ("spec.conf.spark.executor.memory", "f:12:7"),
        ("spec.conf[spark.executor]", "f:11:7"),
        ("spec.conf[\"spark.executor.memory\"]", "f:12:7"),
        ("spec.tags[0].value", "f:15:7"),
        ("spec.tags[10].value", "f:13:5"),
        ("spec.same[0].key", "f:16:5"),
        ("spec.argsAbsent", "f:8:3"),
    ] {
        assert_eq!(second.place(field).to_string(), place, "{field}");
    }
}

#[test]
fn unreadable_input_is_refused_with_its_place_and_cause() {
    let cases: [(&[u8], &str, &str); 12] = [
        (b"```yaml\na: 1\n```", "f:1:1", "remove the Markdown fences"),
        (b"a:\xc2\xa01\nb: 2", "f:1:3", "has a no-break space"),
        (b"a: 1\nb: caf\xe9", "f:2:7", "save the file as UTF-8"),
        (b"\xff\xfea\0:", "f:1:2", "save the file as UTF-8"),
        // UTF-16 without a byte order mark, and UTF-32.
        (b"a\0:\0", "f:1:2", "save the file as UTF-8"),
        (b"\xff\xfe\0\0a\0\0\0", "f:1:1", "save the file as UTF-8"),
        (b"a:\n\tb: 1", "f:2:1", "indent with spaces, not tabs"),
        (b"a: [1\nb: 2", "f:1:4", "this `[` is not closed"),
        (b"# title\njust words", "f:2:1", "not a Kubernetes object"),
        (b"apiVersion: v1\nKind: A", "f:2:1", "`Kind` should be `kind`"),
        (b"kind: A", "f:1:1", "needs `apiVersion`"),
        (b"kind: A\nkind: B", "f:2:1", "the key `kind` is repeated"),
    ];
    for (bytes, place, cause) in cases {
        let error = read("f", bytes).unwrap_err();
        assert_eq!(error.place.to_string(), place, "{error}");
        assert!(error.message.contains(cause), "{error}");
    }
}
