"""What a provider reports of a resource that it has made.

This is the suite's one model of that. upjet.py writes it to the API server in place of Upjet's
controllers, and the tests that only render pass it to the next reconcile.
"""

import hashlib
import json

from harness.manifests import EXTERNAL_NAME, Object, annotation, merged, provider_of

# Far more than a claim needs. It only stops a function that never settles.
MOST_WAVES = 20
REPEATED = ("path", "tags", "policy", "assumeRolePolicy", "permissionsBoundary", "manifest")


def stack_id(resource: Object, account: str, external_name: str) -> str:
    """Upjet keeps only the last part of a stack's ID as the external name."""
    given = resource["spec"]["forProvider"]
    return f"arn:aws:cloudformation:{given['region']}:{account}:stack/{given['name']}/{external_name}"


def created(resource: Object, account: str, earlier: int = 0) -> tuple[str, Object]:
    """Its external name and `status.atProvider`, once it exists in that account. `earlier` ones had other IDs."""
    given, own_name = resource["spec"]["forProvider"], resource["metadata"]["name"]
    name = annotation(resource, EXTERNAL_NAME) or own_name
    iam, path = f"arn:aws:iam::{account}", given.get("path", "/")
    number = hashlib.sha256((own_name + "+" * earlier).encode()).hexdigest()[:13]
    found: Object = {}
    match resource["kind"]:
        case "Bucket":
            found = {"arn": f"arn:aws:s3:::{name}"}
        case "Role":
            found = {"arn": f"{iam}:role{path}{name}"}
        case "InstanceProfile":
            found = {"arn": f"{iam}:instance-profile{path}{name}"}
        case "Policy":
            found = {"arn": f"{iam}:policy{path}{given.get('name', name)}"}
            # provider-aws has the name in the spec, and knows the policy by its ARN.
            name = found["arn"] if "name" in given else name
        case "VirtualCluster":
            name = f"virtualclstr{number}"
        case "JobRun":
            name = f"000000{number}"
        case "Stack":
            name = number
            values = {"ClusterId": f"j-{number.upper()}", "StepId": f"s-{number.upper()}", "PrimaryDns": number}
            found = {"outputs": {key: values[key] for key in json.loads(given["templateBody"])["Outputs"]}}
            found["id"] = stack_id(resource, account, name)
        case "ClusterWatch":
            name = given["clusterId"]
            found = {"state": "WAITING", "steps": [{"id": it, "state": "PENDING"} for it in given.get("stepIds", [])]}
        case "RolePolicyAttachment" | "Object":
            pass
        case "BucketOwnershipControls" | "BucketPublicAccessBlock" | "BucketServerSideEncryptionConfiguration":
            pass
        case kind:
            raise AssertionError(f"no provider makes a {kind}")
    return name, repeated(resource) | {"id": name} | found


def repeated(resource: Object) -> Object:
    """The parts of a spec that Upjet and provider-kubernetes repeat in `atProvider`. Terraform respells a template."""
    if ".aws.crossplane.io/" in resource["apiVersion"] or resource["kind"] == "JobRun":
        return {}
    given = resource["spec"]["forProvider"]
    found = {name: given[name] for name in REPEATED if name in given}
    if template := given.get("templateBody"):
        respelt = json.dumps(json.loads(template), sort_keys=True)
        found |= {"name": given["name"], "region": given["region"], "templateBody": respelt}
    return found


def conditions(generation: int, is_ready: bool, error: str | None = None) -> list[Object]:
    """Ready, and Synced for that generation of the spec."""
    synced = condition("Synced", not error, "ReconcileError" if error else "ReconcileSuccess", error)
    ready = condition("Ready", is_ready, "Available" if is_ready else "Creating")
    return [ready, synced | {"observedGeneration": generation}]


def condition(kind: str, holds: bool, reason: str, message: str | None = None) -> Object:
    found = {"type": kind, "status": str(holds), "reason": reason, "lastTransitionTime": "2026-01-01T00:00:00Z"}
    return found | ({"message": message} if message else {})


def applied(desired: Object, before: Object | None, account: str, job_state: str) -> Object:
    """A rendered resource once Crossplane has applied it over `before`, and its provider has acted."""
    generation = before["metadata"].get("generation", 1) + (before["spec"] != desired["spec"]) if before else 1
    name, found = created(desired, account)
    if desired["kind"] == "JobRun":
        found["state"] = job_state
    status: Object = {"atProvider": found, "conditions": conditions(generation, found.get("state") != "SUBMITTED")}
    if desired["kind"] == "JobRun" and provider_of(desired) == "EMR":
        status["requestFrozen"] = True
    metadata = merged(desired["metadata"], {"annotations": {EXTERNAL_NAME: name}, "generation": generation})
    return desired | {"metadata": metadata, "status": status}
