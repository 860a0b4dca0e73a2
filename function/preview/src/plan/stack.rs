//! What a Stack's template says, in a few lines and without its passwords.

use function_emr_core::spark;
use serde_json::Value;

use crate::object::Object;
use crate::provider::{CLUSTER, STEP, is_stack, properties, template};

/// Whether an object is the Stack of a step.
pub(crate) fn is_step(object: &Value) -> bool {
    is_stack(object) && !properties(&template(object), STEP).is_null()
}

/// The ID of the cluster that a Stack has launched.
pub(super) fn cluster_id(object: &Value) -> Option<&str> {
    object.at(&["status", "atProvider", "outputs", "ClusterId"]).as_str()
}

/// The properties of each resource in a template's text, by its logical ID.
pub(super) fn resources(text: &Value) -> Option<Value> {
    let template: Value = serde_json::from_str(text.as_str()?).ok()?;
    let resources = template.entries(&["Resources"]);
    Some(resources.map(|(name, it)| (name, it.at(&["Properties"]).clone())).collect())
}

/// The cluster or step that a Stack makes, as lines of `LABEL: TEXT`.
pub(super) fn shape(object: &Value) -> Vec<String> {
    let template = template(object);
    let lines = match properties(&template, STEP) {
        Value::Null => cluster(properties(&template, CLUSTER)),
        own => step(own),
    };
    let secrets = spark::secrets_in_object("", &template);
    let lines = lines.into_iter().filter(|(_, text)| !text.is_empty());
    lines.map(|(label, text)| spark::redact(&format!("{label}: {text}"), &secrets)).collect()
}

fn cluster(cluster: &Value) -> Vec<(String, String)> {
    let instances = cluster.at(&["Instances"]);
    let names = |list, name| join(cluster.list(&[list]).iter().map(|it| it.text(&[name]).into()));
    let mut lines = vec![
        ("release".into(), cluster.text(&["ReleaseLabel"]).into()),
        ("OS release".into(), cluster.text(&["OSReleaseLabel"]).into()),
        ("applications".into(), names("Applications", "Name")),
    ];
    for (label, role) in [("primary", "Master"), ("core", "Core")] {
        let own = ["Group", "Fleet"].map(|sort| instances.get(format!("{role}Instance{sort}")));
        lines.extend(own.into_iter().flatten().map(|it| (label.into(), nodes(it))));
    }
    let tasks = ["TaskInstanceGroups", "TaskInstanceFleets"].map(|sort| instances.list(&[sort]));
    let tasks = tasks.into_iter().flatten();
    lines.extend(tasks.map(|it| (format!("task `{}`", it.text(&["Name"])), nodes(it))));

    let idle = cluster.at(&["AutoTerminationPolicy", "IdleTimeout"]).as_u64();
    let is_protected = instances.at(&["TerminationProtected"]) == true;
    let others = [
        ("scaling", scaling(cluster.at(&["ManagedScalingPolicy", "ComputeLimits"]))),
        ("ends", idle.map(|seconds| format!("after {seconds} idle seconds")).unwrap_or_default()),
        ("termination protection", if is_protected { "on".into() } else { String::new() }),
        ("configurations", names("Configurations", "Classification")),
        ("bootstrap actions", names("BootstrapActions", "Name")),
        ("security configuration", cluster.text(&["SecurityConfiguration"]).into()),
        ("Kerberos realm", cluster.text(&["KerberosAttributes", "Realm"]).into()),
    ];
    lines.extend(others.map(|(label, text)| (label.into(), text)));
    lines
}

/// A group or a fleet.
fn nodes(nodes: &Value) -> String {
    if let Some(count) = nodes.get("InstanceCount") {
        let market = if nodes.text(&["Market"]) == "SPOT" { "Spot" } else { "On-Demand" };
        return format!("{count} {market} {}", nodes.text(&["InstanceType"]));
    }
    let targets = [("TargetOnDemandCapacity", "On-Demand"), ("TargetSpotCapacity", "Spot")];
    let targets = targets.into_iter().filter_map(|(field, market)| {
        let units = nodes.at(&[field]).as_u64().filter(|units| *units > 0)?;
        let own = format!("{}Specification", market.replace('-', ""));
        let strategy = nodes.at(&["LaunchSpecifications", &own, "AllocationStrategy"]).as_str();
        Some(format!(
            "{units} {market}{}",
            strategy.map(|it| format!(" ({it})")).unwrap_or_default()
        ))
    });
    let targets = targets.reduce(|first, second| format!("{first} and {second}"));
    let types = nodes.list(&["InstanceTypeConfigs"]).iter().map(|it| {
        let weight = it.get("WeightedCapacity").map(|weight| format!(" (counts {weight})"));
        format!("{}{}", it.text(&["InstanceType"]), weight.unwrap_or_default())
    });
    format!("{} from {}", targets.as_deref().unwrap_or("0"), join(types))
}

fn scaling(limits: &Value) -> String {
    let unit = match limits.text(&["UnitType"]) {
        "" => return String::new(),
        "Instances" => "instances",
        "VCPU" => "vCPUs",
        _ => "units",
    };
    let (min, max) = (limits.at(&["MinimumCapacityUnits"]), limits.at(&["MaximumCapacityUnits"]));
    let caps =
        [("MaximumCoreCapacityUnits", "core"), ("MaximumOnDemandCapacityUnits", "On-Demand")]
            .map(|(field, sort)| Some(format!("at most {} {sort}", limits.get(field)?)));
    join([format!("{min} to {max} {unit}")].into_iter().chain(caps.into_iter().flatten()))
}

/// Any argument may be a password, so only the program and the places in S3 are shown.
fn step(step: &Value) -> Vec<(String, String)> {
    let jar = Some(step.text(&["HadoopJarStep", "Jar"])).filter(|jar| *jar != "command-runner.jar");
    let arguments = step.list(&["HadoopJarStep", "Args"]).iter().map(|it| it.text(&[]));
    let words = jar.into_iter().chain(arguments).enumerate().map(|(place, word)| {
        let is_shown = place == 0 || word.starts_with("s3://");
        if is_shown && !word.contains(char::is_whitespace) { word } else { "…" }
    });
    let mut words: Vec<_> = words.collect();
    words.dedup();
    vec![("runs".into(), words.join(" ")), ("on".into(), step.text(&["JobFlowId"]).into())]
}

fn join(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
