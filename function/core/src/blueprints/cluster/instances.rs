//! A cluster's hardware: groups or fleets, and the limits on their size.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::{Value, json};

use super::limits::MAX_NAME;
use super::template::set;
use super::{ClusterClaim, network, strategies, volumes};
use crate::api::{EmrClusterSpec, FleetInstanceType, Instances, ScalingUnit};
use crate::aws::{InstanceType, Price};
use crate::checks::{Check, Findings};
use crate::settings::{Allowed, List};
use crate::text::{present, quoted, shown};

/// How many instance types EMR takes in a fleet.
const MAX_TYPES: usize = 30;

/// The property `Instances`.
pub fn instances(cluster: ClusterClaim<'_>, findings: &mut Findings) -> Value {
    let (spec, subnets) = (cluster.spec, network::subnets(cluster, findings));
    let mut layout =
        Layout { has_fleets: has_fleets(spec), allowed: &cluster.claim.allowed, findings };
    let primary = layout.primary(spec.primary.as_ref());
    let core = spec.core.as_ref().map(|core| layout.nodes("spec.core", "core", core));
    let task = layout.task(&spec.task);
    if spec.subnet_ids.len() > 1 && !layout.has_fleets {
        layout.report(network::SUBNETS, "groups run in one subnet; keep one, or use fleets");
    }
    let mut instances = match layout.has_fleets {
        true => json!({
            "MasterInstanceFleet": primary,
            "CoreInstanceFleet": core,
            "TaskInstanceFleets": task,
            "Ec2SubnetIds": subnets,
        }),
        false => json!({
            "MasterInstanceGroup": primary,
            "CoreInstanceGroup": core,
            "TaskInstanceGroups": task,
            "Ec2SubnetId": subnets.first(),
        }),
    };
    let key_name = present(&spec.key_name).filter(|name| findings.fits(255, "spec.keyName", name));
    let others = [
        ("Ec2KeyName", key_name.into()),
        ("KeepJobFlowAliveWhenNoSteps", true.into()),
        ("UnhealthyNodeReplacement", spec.unhealthy_node_replacement.into()),
    ];
    for (name, value) in others.into_iter().chain(network::security_groups(cluster, findings)) {
        set(&mut instances, name, value);
    }
    instances
}

/// Whether the cluster has fleets and not groups. Its primary nodes decide that for all of it.
fn has_fleets(spec: &EmrClusterSpec) -> bool {
    spec.primary.as_ref().is_some_and(|primary| !primary.instance_types.is_empty())
}

fn size(nodes: &Instances) -> i64 {
    let sizes = [nodes.count, nodes.on_demand_capacity, nodes.spot_capacity];
    sizes.into_iter().flatten().reduce(i64::saturating_add).unwrap_or(1)
}

struct Layout<'a> {
    has_fleets: bool,
    allowed: &'a Allowed<'a>,
    findings: &'a mut Findings,
}

impl Layout<'_> {
    fn report(&mut self, field: impl Display, message: impl Display) {
        self.findings.add(Check::INSTANCE_LAYOUT, field, message);
    }

    fn primary(&mut self, primary: Option<&Instances>) -> Value {
        let field = "spec.primary";
        let Some(primary) = primary else {
            self.findings.invalid(field, "is required; write `{instanceType: m6i.xlarge}`, say");
            return Value::Null;
        };
        if primary.on_demand_capacity > Some(0) && primary.spot_capacity > Some(0) {
            let message = "has both `onDemandCapacity` and `spotCapacity`, and EMR takes only one for \
                           the primary nodes; keep `onDemandCapacity`, since losing them ends the cluster";
            self.findings.preflight(Check::INSTANCE_LAYOUT, field, message);
        } else if !matches!(size(primary), 1 | 3) {
            self.report(field, format_args!("has {} nodes, and EMR takes 1 or 3", size(primary)));
        }
        let mut nodes = self.nodes(field, "primary", primary);
        // EMR takes only one of a primary fleet's two capacities.
        nodes.as_object_mut().into_iter().for_each(|nodes| nodes.retain(|_, value| *value != 0));
        nodes
    }

    /// Sorted by name, so that a new order is no edit.
    fn task(&mut self, all: &[Instances]) -> Vec<Value> {
        if self.has_fleets && all.len() > 1 {
            self.report("spec.task[1]", "a cluster has one task fleet; put its types in the first");
        }
        let mut named = BTreeMap::new();
        for (index, task) in all.iter().enumerate() {
            let field = format!("spec.task[{index}]");
            let name =
                present(&task.name).map_or_else(|| format!("task-{}", index + 1), str::to_owned);
            let nodes = self.nodes(&field, &name, task);
            if named.insert(name.clone(), nodes).is_some() {
                let message = format_args!("{} is repeated; give each its own", shown(&name));
                self.report(format_args!("{field}.name"), message);
            }
        }
        named.into_values().collect()
    }

    fn nodes(&mut self, field: &str, default_name: &str, nodes: &Instances) -> Value {
        let of_groups = [
            ("instanceType", present(&nodes.instance_type).is_some()),
            ("count", nodes.count.is_some()),
            ("spot", nodes.spot.is_some()),
            ("bidPrice", present(&nodes.bid_price).is_some()),
            ("ebsOptimized", nodes.ebs_optimized.is_some()),
            ("volumes", !nodes.volumes.is_empty()),
        ];
        let of_fleets = [
            ("instanceTypes", !nodes.instance_types.is_empty()),
            ("onDemandCapacity", nodes.on_demand_capacity.is_some()),
            ("spotCapacity", nodes.spot_capacity.is_some()),
            ("onDemandOptions", nodes.on_demand_options.is_some()),
            ("spotOptions", nodes.spot_options.is_some()),
        ];
        let ((theirs, strays), (ours, own)) = match self.has_fleets {
            true => (("group", &of_groups[..]), ("fleet", &of_fleets[..])),
            false => (("fleet", &of_fleets[..]), ("group", &of_groups[..])),
        };
        for (name, _) in strays.iter().filter(|(_, is_set)| *is_set) {
            let fields = quoted(own.iter().map(|(name, _)| name));
            let message = format_args!(
                "is a {theirs}'s field, and `spec.primary` is a {ours}; EMR takes only groups or \
                 only fleets, and a {ours} has {fields}"
            );
            self.report(format_args!("{field}.{name}"), message);
        }
        let name = present(&nodes.name).unwrap_or(default_name);
        self.findings.fits(MAX_NAME, format_args!("{field}.name"), name);
        let mut value =
            if self.has_fleets { self.fleet(field, nodes) } else { self.group(field, nodes) };
        set(&mut value, "Name", name.into());
        value
    }

    fn group(&mut self, field: &str, group: &Instances) -> Value {
        let bid: Option<Price> =
            self.findings.optional(&format!("{field}.bidPrice"), &group.bid_price);
        if bid.is_some() && group.spot == Some(false) {
            self.report(
                format_args!("{field}.bidPrice"),
                "is for Spot, and contradicts `spot: false`; remove one of the two",
            );
        }
        let count = self.findings.at_least(0, format_args!("{field}.count"), group.count);
        json!({
            "InstanceType": self.instance_type(field, &group.instance_type),
            "InstanceCount": count.unwrap_or(1),
            "Market": if group.spot.unwrap_or(bid.is_some()) { "SPOT" } else { "ON_DEMAND" },
            "BidPrice": bid.as_ref().map(Price::as_str),
            "EbsConfiguration": {
                "EbsOptimized": group.ebs_optimized,
                "EbsBlockDeviceConfigs": volumes::block_devices(field, &group.volumes, self.findings),
            },
        })
    }

    fn fleet(&mut self, field: &str, fleet: &Instances) -> Value {
        if fleet.instance_types.is_empty() {
            let message =
                "is required in a fleet; list one, such as `[{instanceType: m6i.xlarge}]`";
            self.findings.invalid(format_args!("{field}.instanceTypes"), message);
        }
        if fleet.instance_types.len() > MAX_TYPES {
            let message = format_args!(
                "has {} entries, and EMR takes {MAX_TYPES}; remove some",
                fleet.instance_types.len()
            );
            let field = format!("{field}.instanceTypes");
            self.findings.preflight(Check::CLUSTER_LIMITS, &field, message);
        }
        let types = fleet.instance_types.iter().enumerate();
        let types: Value = types
            .map(|(index, it)| self.choice(&format!("{field}.instanceTypes[{index}]"), it))
            .collect();
        let mut capacity =
            |name, units| self.findings.at_least(0, format_args!("{field}.{name}"), units);
        let spot = capacity("spotCapacity", fleet.spot_capacity);
        let on_demand = capacity("onDemandCapacity", fleet.on_demand_capacity);
        json!({
            "InstanceTypeConfigs": types,
            "TargetOnDemandCapacity": on_demand.unwrap_or(spot.is_none().into()),
            "TargetSpotCapacity": spot.unwrap_or(0),
            "LaunchSpecifications": strategies::launch_specifications(field, fleet, self.findings),
        })
    }

    fn choice(&mut self, field: &str, choice: &FleetInstanceType) -> Value {
        if choice
            .bid_percent
            .as_ref()
            .and_then(|percent| percent.as_f64())
            .is_some_and(|it| it <= 0.0)
        {
            self.findings.invalid(format_args!("{field}.bidPercent"), "must be above 0");
        }
        json!({
            "InstanceType": self.instance_type(field, &choice.instance_type),
            "WeightedCapacity": self.findings.at_least(1, format_args!("{field}.weight"), choice.weight),
            "Priority": self.findings.at_least(0, format_args!("{field}.priority"), choice.priority),
            "BidPriceAsPercentageOfOnDemandPrice": choice.bid_percent,
            "EbsConfiguration": {"EbsBlockDeviceConfigs": volumes::block_devices(field, &choice.volumes, self.findings)},
        })
    }

    fn instance_type(&mut self, field: &str, name: &Option<String>) -> Option<String> {
        let (field, fix) = (format!("{field}.instanceType"), "name one, such as `m6i.xlarge`");
        let name: InstanceType = self.findings.required(&field, name, fix)?;
        self.allowed.require_if_listed(List::INSTANCE_TYPES, &field, name.as_str(), self.findings);
        Some(name.to_string())
    }
}

/// The property `ManagedScalingPolicy`.
pub fn managed_scaling(spec: &EmrClusterSpec, findings: &mut Findings) -> Option<Value> {
    let scaling = spec.managed_scaling.as_ref()?;
    let at = |name| format!("spec.managedScaling.{name}");
    let usual =
        if has_fleets(spec) { ScalingUnit::InstanceFleetUnits } else { ScalingUnit::Instances };
    let unit = scaling.unit.unwrap_or(usual);
    if (unit == ScalingUnit::InstanceFleetUnits) != has_fleets(spec) {
        let message =
            "fleets scale by `InstanceFleetUnits`, and groups by `Instances` or `VCPU`; remove it";
        findings.add(Check::INSTANCE_LAYOUT, at("unit"), message);
    }
    if scaling.min.is_none() || scaling.max.is_none() {
        findings.invalid("spec.managedScaling", "needs both `min` and `max`");
    }
    let max = findings.at_least(1, at("max"), scaling.max);
    let mut limit = |name, least, units| {
        let units = findings.at_least(least, at(name), units);
        if let Some((units, max)) = units.zip(max).filter(|(units, max)| units > max) {
            let message = format_args!("`{units}` is above `max`, which is {max}; lower it");
            findings.add(Check::INSTANCE_LAYOUT, at(name), message);
        }
        units
    };
    Some(json!({"ComputeLimits": {
        "UnitType": unit,
        "MinimumCapacityUnits": limit("min", 1, scaling.min),
        "MaximumCapacityUnits": max,
        "MaximumCoreCapacityUnits": limit("maxCore", 1, scaling.max_core),
        "MaximumOnDemandCapacityUnits": limit("maxOnDemand", 0, scaling.max_on_demand),
    }}))
}
