//! Reading an export of a cluster, and finding its composites.

use function_emr_core::yaml;
use function_emr_preview::input::{self, Document};
use function_emr_preview::plan::Action;
use function_emr_preview::{Files, Object, Plan, Platform};

use super::stuck::stuck;
use function_emr_behaviour::claims::blueprint::*;
use function_emr_behaviour::*;

fn read(text: &str) -> Result<Vec<Document>, input::Error> {
    input::read_export("export", text.into(), &mut |_| {})
}

fn plans(objects: &[Value]) -> (Vec<Plan>, Value) {
    let platform =
        Platform::new(Files { observed: documents(objects), ..Files::default() }).unwrap();
    let exported = platform.exported_composites();
    let cases =
        exported.composites.iter().map(|it| platform.resolve_exported(it).unwrap().unwrap());
    (
        cases.map(|it| Plan::of_exported(&it, &mut call).unwrap()).collect(),
        json!(exported.left_alone),
    )
}

#[test]
fn reading_in_pieces_gives_the_same_objects_and_places() {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": old_layout()});
    let object = "apiVersion: v1\n  kind: Note\n  spec:";
    for text in [
        OLD_LAYOUT.to_owned(),
        OLD_LAYOUT.replace('\n', "\r\n"),
        format!("{OLD_LAYOUT}---\n{OLD_LAYOUT}"),
        format!("{list:#}"),
        old_layout().iter().map(|it| format!("---\n{}", yaml::to_string(it))).collect(),
        format!("kind: List\nitems:\n- {object} &a {{b: c}}\n- {object} *a\n"),
        format!("kind: List\nitems:\n- {object} |\n    - a\n\n    ---\n# c\n- {object} 1\n"),
        "apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Part}\nkind: Order\n".to_owned(),
    ] {
        let seen = |documents: Vec<Document>| -> Vec<_> {
            documents.into_iter().map(|it| (it.place("spec"), it.object)).collect()
        };
        let whole = input::read("export", text.as_bytes()).unwrap();
        assert_eq!(seen(read(&text).unwrap()), seen(whole), "{text}");
    }
}

#[test]
fn an_export_may_be_larger_than_another_file_and_a_fault_in_it_has_its_line() {
    let item = format!("- apiVersion: v1\n  kind: Note\n  text: {}\n", "x".repeat(1 << 20));
    let text = format!("kind: List\nitems:\n{}", item.repeat(33));
    assert!(input::read("export", text.as_bytes()).is_err());
    assert_eq!(read(&text).unwrap().len(), 33);

    let broken = text.replacen("  kind: Note\n", "  kind: Note\n  kind: Note\n", 1);
    assert_eq!(
        read(&broken).unwrap_err().to_string(),
        "export:5:3: the key `kind` is repeated from line 4; remove one, or correct the indentation \
         if they belong to different fields"
    );
}

#[test]
fn an_export_that_was_cut_short_is_refused() {
    let (items, _) = OLD_LAYOUT.rsplit_once("- apiVersion").unwrap();
    assert!(read(items).is_err());
}

#[test]
fn past_its_limit_an_export_is_refused_with_the_way_round() {
    let bytes = vec![0; input::MAX_EXPORT_BYTES + 1];
    let error = input::read_export("export", bytes, &mut |_| {}).unwrap_err();
    assert!(error.message.contains("256 MB") && error.message.contains("claim-namespace"));
}

#[test]
fn nested_composites_count_under_their_claim() {
    let (plans, left_alone) = plans(&old_layout());
    let [plan] = &plans[..] else { panic!("{plans:?}") };
    assert_eq!((&*plan.kind, &*plan.namespace, &*plan.name), ("EMRContainer", "sales", "orders"));
    assert_eq!((plan.stuck, plan.blocked, left_alone), (false, false, json!({})));
    let others = plan.changes().filter(|change| change.action != Action::Change);
    assert!(others.map(|change| &change.key).eq(["job-run"]), "once it has ended, it is retired");
    assert!(plan.changes().any(|change| change.key == "irsa-role-only/iam-role"));
    assert!(plan.unchanged.contains(&"write-policy/policy-attachment".into()));
}

#[test]
fn a_stuck_claim_is_singled_out_unless_it_is_suspended() {
    let mut objects = stuck(&["-bucket"]);
    assert!(plans(&objects).0[0].stuck);
    objects[0].set(&["spec", "jobParams", "suspend"], true);
    assert!(!plans(&objects).0[0].stuck);
}

#[test]
fn a_foreign_composite_is_left_alone_but_ours_inside_it_are_planned() {
    let mut objects = old_layout();
    objects[0].set(&["spec", "compositionRef", "name"], "our-own");
    let (plans, left_alone) = plans(&objects);
    assert_eq!(left_alone, json!({"our-own": 1}));
    let kinds: Vec<_> = plans.iter().map(|plan| &plan.kind).collect();
    assert_eq!(kinds, ["XIAMPolicy", "XIRSA", "XIAMPolicy", "XIAMPolicy"]);
}

#[test]
fn an_export_that_lacks_a_kind_is_said_to() {
    let mut objects = old_layout();
    objects.retain(|it| it.kind() != "Policy");
    assert_eq!(plans(&objects).0[0].missing, ["Policy"]);
}
