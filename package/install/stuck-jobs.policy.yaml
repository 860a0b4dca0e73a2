# crossplane-on-eks never ran a job claim without tags, because its nested XRDs require them. Ours
# do not, so a claim that is pinned to its revision would start, however old, without the function
# being asked. This policy refuses what those XRDs refused.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-stuck-jobs-stay-stuck
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [awsblueprints.io]
        apiVersions: ["*"]
        operations: [CREATE]
        resources: [xirsas, xiampolicies]
  matchConditions:
    - name: controlled-by-a-job
      expression: >-
        object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)
        && owner.kind == 'XEMRContainer' && owner.apiVersion.startsWith('awsblueprints.io/'))
  validations:
    # Those that the function composes have names of this form, and need no tags.
    - expression: >-
        object.spec.?resourceConfig.?tags.hasValue()
        || object.metadata.name.matches('-[0-9a-f]{12}-(role|read|write|entrypoint)$')
      message: >-
        this job's claim has no tags, so crossplane-on-eks never ran it. To run it now, unpin the claim
        with `compositionUpdatePolicy: Automatic` and set `jobParams.run`
      # As from a schema: Crossplane then goes on with the composite's other resources.
      reason: Invalid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-stuck-jobs-stay-stuck
spec:
  policyName: emr-stuck-jobs-stay-stuck
  validationActions: [Deny]
