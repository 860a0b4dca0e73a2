//! A file as people really save it gives the same result as a clean one.

use function_emr_core::yaml;

use crate::{CLAIM, run};

#[test]
fn however_a_claim_is_saved_it_gives_the_same_output() {
    let windows = format!("\u{feff}{}", CLAIM.replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect();
    let object = yaml::documents(CLAIM).unwrap().remove(0);
    let merged = CLAIM.replace("region: eu-west-1", "<<: [{region: eu-west-1}, {region: x}]");
    let variants: [(&str, Vec<u8>); 10] = [
        ("BOM and CRLF", windows.clone().into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("comments", format!("# caf\u{e9}\n{}", CLAIM.replace('\n', " # why\n")).into()),
        ("empty documents", format!("---\n# Source: a.yaml\n---\n{CLAIM}...\n---\n").into()),
        ("another object", format!("{{apiVersion: v1, kind: Namespace}}\n---\n{CLAIM}").into()),
        ("a List", format!("apiVersion: v1\nkind: List\nitems: [{object}]").into()),
        ("JSON with tabs", format!("{object:#}").replace("  ", "\t").into()),
        ("merge keys", merged.into()),
        ("nulls", format!("{CLAIM}    maxAttempts:\n  access: ~\n").into()),
    ];
    for command in ["plan", "render"] {
        let clean = run(&[command, "-"], CLAIM);
        assert_eq!((clean.status, clean.stdout.contains("Bucket")), (0, true), "{clean:?}");
        for (variant, bytes) in &variants {
            let output = run(&[command, "-"], bytes);
            assert_eq!(
                (output.status, &output.stdout),
                (0, &clean.stdout),
                "{variant}: {output:?}"
            );
        }
    }
}

#[test]
fn each_claim_of_a_file_is_run_as_if_alone() {
    let other = CLAIM.replace("wordcount", "linecount");
    let alone = [CLAIM, &other].map(|claim| run(&["render", "-"], claim).stdout).concat();
    assert_eq!(run(&["render", "-"], format!("{CLAIM}---\n{other}")).stdout, alone);
}

#[test]
fn an_object_that_is_left_out_is_named() {
    let output = run(&["plan", "-"], format!("{CLAIM}---\napiVersion: v1\nkind: Secret\n"));
    let note = "note: <stdin>:15:1: skipped this Secret, which is not a claim\n";
    assert_eq!(output.stderr, format!("{note}{}", crate::NO_SETTINGS));
}
