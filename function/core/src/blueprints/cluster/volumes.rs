//! The EBS volumes of a cluster's instances.

use serde_json::{Value, json};

use crate::api::{EmrClusterSpec, Volume};
use crate::aws::{Release, VolumeType};
use crate::checks::{Check, Findings};

/// The largest root volume that AWS's guide allows, in GiB.
const MAX_ROOT: u32 = 100;

/// The property `EbsBlockDeviceConfigs` of the group or instance type at `field`.
pub fn block_devices(field: &str, volumes: &[Volume], findings: &mut Findings) -> Value {
    let read =
        |(index, volume)| block_device(&format!("{field}.volumes[{index}]"), volume, findings);
    volumes.iter().enumerate().map(read).collect()
}

fn block_device(field: &str, volume: &Volume, findings: &mut Findings) -> Value {
    let at = |name| format!("{field}.{name}");
    if volume.size_gib.is_none() {
        findings.invalid(at("sizeGiB"), "is required; give the size of each volume");
    }
    let sort: Option<VolumeType> = findings.optional(&at("type"), &volume.r#type);
    let sort = sort.as_ref().map_or("gp3", VolumeType::as_str);
    if sort == "io2" {
        let message = "`io2` is not among the types that EMR's API lists, so the launch may fail; \
                       use `gp3` or `io1`";
        findings.add(Check::DOUBTFUL_VALUE, at("type"), message);
    }
    if volume.throughput.is_some() && sort != "gp3" {
        let message = format_args!("is only for `gp3`, and this volume is `{sort}`; remove it");
        findings.invalid(at("throughput"), message);
    }
    // A gp3 volume has 3,000 IOPS unless it is given more, and a quarter of a MiB a second for each.
    let (iops, throughput) = (volume.iops.unwrap_or(3000), volume.throughput.unwrap_or(0));
    if sort == "gp3" && (125..=1000).contains(&throughput) && iops < throughput * 4 {
        let message = format_args!(
            "`{throughput}` may fail the launch, since EBS needs 4 IOPS for each MiB a second; set \
             `iops` to {} or more",
            throughput * 4
        );
        findings.add(Check::DOUBTFUL_VALUE, at("throughput"), message);
    }
    json!({
        "VolumeSpecification": {
            "SizeInGB": findings.at_least(1, at("sizeGiB"), volume.size_gib),
            "VolumeType": sort,
            "Iops": findings.at_least(1, at("iops"), volume.iops),
            "Throughput": findings.within(125..=1000, at("throughput"), volume.throughput),
        },
        "VolumesPerInstance": findings.at_least(1, at("count"), volume.count).unwrap_or(1),
    })
}

/// The property `EbsRootVolumeSize`.
pub fn root_size(
    spec: &EmrClusterSpec,
    release: Option<&Release>,
    findings: &mut Findings,
) -> Option<u32> {
    let field = "spec.rootVolumeGiB";
    let size = findings.at_least(10, field, spec.root_volume_gib)?;
    let least = release.map_or(10, Release::least_root_volume);
    if !(least..=MAX_ROOT).contains(&size) {
        let message = format_args!(
            "`{size}` may fail the launch, since EMR is said to take {least} to {MAX_ROOT} in this \
             release; stay within that, and put data on `volumes`"
        );
        findings.add(Check::DOUBTFUL_VALUE, field, message);
    }
    Some(size)
}
