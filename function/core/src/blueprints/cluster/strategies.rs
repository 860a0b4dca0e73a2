//! Allocation strategies: how a fleet chooses among its instance types.

use std::slice;

use serde_json::{Map, Value, json};

use super::template::{Template, at, set};
use crate::api::{Instances, SpotOptions};
use crate::checks::{Check, Findings};
use crate::text::{did_you_mean, present, shown};

/// The first of each is the one that is implied.
const ON_DEMAND: [&str; 2] = ["lowest-price", "prioritized"];
const SPOT: [&str; 5] = [
    "price-capacity-optimized",
    "capacity-optimized",
    "capacity-optimized-prioritized",
    "lowest-price",
    "diversified",
];

/// How many instance types a fleet takes unless every fleet of its cluster has a strategy.
const MAX_TYPES_WITHOUT: usize = 5;

const DEFAULT_TIMEOUT_MINUTES: u32 = 10;

/// The property `LaunchSpecifications` of the fleet at `field`.
pub fn launch_specifications(field: &str, fleet: &Instances, findings: &mut Findings) -> Value {
    let on_demand = fleet.on_demand_options.as_ref().and_then(|options| {
        let field = format!("{field}.onDemandOptions");
        strategy(&field, &options.allocation_strategy, &ON_DEMAND, fleet, findings)
    });
    let spot = fleet.spot_options.as_ref().map(|options| {
        let field = format!("{field}.spotOptions");
        let minutes = format_args!("{field}.timeoutMinutes");
        let minutes = findings.within(5..=1440, minutes, options.timeout_minutes);
        let strategy = strategy(&field, &options.allocation_strategy, &SPOT, fleet, findings);
        let mut spot = spot_specification(options, minutes);
        set(&mut spot, "AllocationStrategy", strategy.into());
        spot
    });
    json!({"OnDemandSpecification": {"AllocationStrategy": on_demand}, "SpotSpecification": spot})
}

fn spot_specification(options: &SpotOptions, minutes: Option<u32>) -> Value {
    json!({
        "TimeoutDurationMinutes": minutes.unwrap_or(DEFAULT_TIMEOUT_MINUTES),
        "TimeoutAction": options.timeout_action.unwrap_or_default(),
    })
}

fn strategy<'a>(
    options_field: &str,
    name: &'a Option<String>,
    known: &[&str],
    fleet: &Instances,
    findings: &mut Findings,
) -> Option<&'a str> {
    let (name, field) = (present(name)?, format!("{options_field}.allocationStrategy"));
    let has_priorities = fleet.instance_types.iter().any(|it| it.priority.is_some());
    if !known.contains(&name) {
        let fix = did_you_mean(name, known);
        findings.invalid(field, format_args!("unknown value {}; {fix}", shown(name)));
    } else if name.ends_with("prioritized") && !has_priorities {
        let message = "goes by each instance type's `priority`, and not by their order, and none \
                       has one; give the first choice `priority: 0`";
        findings.add(Check::DOUBTFUL_VALUE, field, message);
    }
    Some(name)
}

impl Template {
    /// Whether one of its fleets has so many types that every fleet needs a strategy.
    pub fn needs_strategies(&self) -> bool {
        let is_large =
            |fleet: &Value| at(fleet, "/InstanceTypeConfigs").get(MAX_TYPES_WITHOUT).is_some();
        let parts = at(self.cluster(), "/Instances").as_object().into_iter().flat_map(Map::values);
        parts.flat_map(|it| it.as_array().map_or(slice::from_ref(it), Vec::as_slice)).any(is_large)
    }

    /// Whether it needs them, and lacks none.
    pub fn has_implied_strategies(&self) -> bool {
        self.needs_strategies() && {
            let mut implied = self.clone();
            implied.imply_strategies();
            implied == *self
        }
    }

    /// Gives each fleet a strategy wherever it lacks one.
    pub fn imply_strategies(&mut self) {
        let instances = self.cluster_mut().and_then(|it| it.get_mut("Instances")?.as_object_mut());
        for (name, part) in instances.into_iter().flatten() {
            match (name.as_str(), part) {
                ("MasterInstanceFleet", fleet) => imply(fleet, true),
                ("CoreInstanceFleet", fleet) => imply(fleet, false),
                ("TaskInstanceFleets", Value::Array(all)) => {
                    all.iter_mut().for_each(|it| imply(it, false))
                }
                _ => {}
            }
        }
    }
}

/// A fleet that can be resized gets both strategies, since it may gain either sort of capacity later.
fn imply(fleet: &mut Value, is_primary: bool) {
    let spot = spot_specification(&SpotOptions::default(), None);
    let mut all = fleet.get("LaunchSpecifications").cloned().unwrap_or_else(|| json!({}));
    for (name, capacity, blank, strategy) in [
        ("OnDemandSpecification", "TargetOnDemandCapacity", json!({}), ON_DEMAND[0]),
        ("SpotSpecification", "TargetSpotCapacity", spot, SPOT[0]),
    ] {
        let mut own = all.get(name).cloned().unwrap_or(blank);
        let is_used = !is_primary || fleet.get(capacity).is_some();
        if is_used && own.get("AllocationStrategy").is_none() {
            set(&mut own, "AllocationStrategy", strategy.into());
            set(&mut all, name, own);
        }
    }
    set(fleet, "LaunchSpecifications", all);
}
