"""CloudFormation's stacks, for both stand-ins for Upjet. A stack's cluster or step is made in the mock of EMR."""

import json
from collections import Counter
from dataclasses import dataclass

from harness import providers
from harness.aws import ACCOUNT, Controls
from harness.emr_on_ec2 import EmrCluster
from harness.manifests import EXTERNAL_NAME, Object, annotation


@dataclass
class Deployed:
    external_name: str
    # What Upjet reports as `status.atProvider` once the stack is complete.
    found: Object
    is_complete: bool = False

    @property
    def at_provider(self) -> Object:
        """A stack has no outputs while it is being created, or once it is rolled back."""
        return {name: value for name, value in self.found.items() if self.is_complete or name != "outputs"}


class CloudFormation:
    """Each method takes the managed resource of the kind Stack."""

    def __init__(self, aws: Controls) -> None:
        self._aws = aws
        self._by_name: dict[str, Deployed] = {}
        self._creates: Counter[str] = Counter()

    def named(self, resource: Object) -> Deployed | None:
        """What a person finds by the stack's name."""
        return self._by_name.get(_name(resource))

    def find(self, resource: Object) -> Deployed | None:
        """What Upjet finds. It asks for the ID that ends in the external name, so a whole ID there finds nothing."""
        stack = self.named(resource)
        asked = providers.stack_id(resource, ACCOUNT, annotation(resource, EXTERNAL_NAME))
        return stack if stack and stack.found["id"] == asked else None

    def create(self, resource: Object) -> Deployed:
        """A stack that is made again has another ID, and so has its cluster or step."""
        name = _name(resource)
        self._by_name[name] = Deployed(*providers.created(resource, ACCOUNT, self._creates[name]))
        self._creates[name] += 1
        return self._by_name[name]

    def complete(self, resource: Object) -> None:
        stack = self._by_name[_name(resource)]
        outputs, resources = stack.found["outputs"], json.loads(stack.found["templateBody"])["Resources"]
        if "Cluster" in resources:
            given = resources["Cluster"]["Properties"]
            tags = stack.found.get("tags", {}) | {each["Key"]: each["Value"] for each in given.get("Tags", [])}
            EmrCluster(self._aws, outputs["ClusterId"]).launch(tags, _configurations(given))
        else:
            given = resources["Step"]["Properties"]
            cluster = EmrCluster(self._aws, given["JobFlowId"])
            cluster.add_steps([outputs["StepId"]], given["HadoopJarStep"].get("Args", []))
        stack.is_complete = True

    def update(self, resource: Object) -> None:
        self._by_name[_name(resource)].found |= providers.repeated(resource)

    def delete(self, resource: Object) -> None:
        """That ends a cluster, and cancels no step."""
        stack = self._by_name.pop(_name(resource))
        if cluster_id := stack.at_provider.get("outputs", {}).get("ClusterId"):
            cluster = EmrCluster(self._aws, cluster_id)
            cluster.terminate()
            cluster.finish_terminating()


def _name(resource: Object) -> str:
    return str(resource["spec"]["forProvider"]["name"])


def _configurations(parent: Object) -> list[Object]:
    """A template's, as EMR's API has them."""
    return [
        {
            "Classification": each["Classification"],
            "Properties": each.get("ConfigurationProperties", {}),
            "Configurations": _configurations(each),
        }
        for each in parent.get("Configurations", [])
    ]
