# Keeps a job that crossplane-on-eks never ran from starting unasked.
#
# crossplane-on-eks never ran a job claim without tags, because its nested XRDs require them. Ours
# do not. So a claim that is pinned to its old revision would start its job at the install, without
# the function being asked.
#
# This policy refuses a new XIRSA or XIAMPolicy that an XEMRContainer controls and that has no
# spec.resourceConfig.tags. Those that the function composes pass. Nobody is exempt, so a
# Composition of your own that nests those kinds in a job must give them tags.
#
# Such a claim stays stuck, and its composite has an event that says why. To run its job, set
# `compositionUpdatePolicy: Automatic` and jobParams.run on the claim.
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
