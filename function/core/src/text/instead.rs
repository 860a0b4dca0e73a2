//! What to write in place of a name from EMR's API or from Terraform, where ours is not alike or we
//! have none on purpose. A field of the settings that is indented wrongly is mended in the same way.

const UNDER_DATA: &str = "it belongs directly under `data`; indent it less";

/// Each row has the foreign names, folded; one of our names that belongs where they would be written;
/// and the fix.
const INSTEAD: &[(&str, &str, &str)] = &[
    (
        "terminatecluster terminatejobflow",
        "CANCEL_AND_WAIT",
        "a step may not end its cluster, since that would destroy HDFS and spend the launch for one \
         failure; write `CANCEL_AND_WAIT`, and `idleTimeoutSeconds` to end a cluster that is left idle",
    ),
    (
        "keepjobflowalivewhennosteps autoterminate",
        "idleTimeoutSeconds",
        "a cluster always outlives its steps, since they are submitted only once it is up, and it \
         would end before the first; remove this, and write `idleTimeoutSeconds` if the cluster is to end \
         when its work is done",
    ),
    (
        "autoscalingpolicy autoscaling",
        "instanceType",
        "a group takes no scaling policy of its own, since an update of the stack could undo its \
         size; write `spec.managedScaling`, which scales the whole cluster",
    ),
    (
        "configurations configurationsjson customamiid",
        "instanceType",
        "a group or an instance type takes none of its own; the field of that name in `spec` is for \
         every node",
    ),
    (
        "additionalmastersecuritygroups additionalmaster",
        "serviceAccess",
        "write `additionalPrimary`",
    ),
    ("additionalslavesecuritygroups additionalslave", "serviceAccess", "write `additionalCore`"),
    (
        "additionalmastersecuritygroups additionalslavesecuritygroups",
        "securityGroups",
        "write `additionalPrimary` or `additionalCore` under `securityGroups`",
    ),
    ("master masterinstancegroup masterinstancefleet", "primary", "write `primary`"),
    ("autoterminationpolicy", "idleTimeoutSeconds", "write `idleTimeoutSeconds`"),
    ("ebsrootvolumesize", "rootVolumeGiB", "write `rootVolumeGiB`"),
    ("visibletoallusers", "rootVolumeGiB", "EMR no longer goes by this; remove it"),
    (
        "servicerole jobflowrole instanceprofile autoscalingrole",
        "rootVolumeGiB",
        "remove it to have roles made, or give an existing one's ARN under `roles`",
    ),
    ("task slave", "serviceAccess", "task nodes share the core nodes' groups; write `core`"),
    (
        "securityconfiguration",
        "securityConfigurationName",
        "write `securityConfigurationName` for an existing one, or `securityConfiguration` for its JSON",
    ),
    ("additional", "serviceAccess", "write `additionalPrimary` or `additionalCore`"),
    ("instancetypeconfigs", "instanceTypes", "write `instanceTypes`"),
    (
        "allocationstrategy launchspecifications",
        "spotOptions",
        "write it under `onDemandOptions` or `spotOptions`",
    ),
    ("ebsconfig ebsconfiguration", "volumes", "write `volumes`"),
    ("weightedcapacity", "weight", "write `weight`"),
    (
        "bidprice bidpriceaspercentageofondemandprice",
        "bidPercent",
        "a fleet bids in per cent of the On-Demand price; write `bidPercent`",
    ),
    ("ebsoptimized", "bidPercent", "only a group has this; remove it"),
    (
        "allow checks permissionsboundaryarn requiredtags rolepath unrestricted",
        "guardrails",
        "it belongs under `guardrails`; indent it there",
    ),
    (
        "awsaccountid eksoidc logs region release roleprefix sparkconf timeout",
        "defaults",
        "it belongs under `defaults`; indent it there",
    ),
    ("finishedruns guardrails providers targets", "rolePrefix", UNDER_DATA),
    ("defaults finishedruns providers targets", "rolePath", UNDER_DATA),
];

/// The fix for the unknown field or value `name`, in a place that takes the `known` ones.
pub fn instead<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'static str> {
    let (name, known) = (name.replace(['_', '-'], "").to_lowercase(), Vec::from_iter(known));
    let mut rows = INSTEAD.iter().filter(|(names, ..)| names.split(' ').any(|it| it == name));
    rows.find(|(_, beside, _)| known.contains(beside)).map(|(.., fix)| *fix)
}
