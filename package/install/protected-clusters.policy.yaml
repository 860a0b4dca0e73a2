# Warns whoever deletes an EMRCluster with termination protection that its cluster goes on running.
# It covers the claim and the namespaced kind. It refuses nothing, and nobody is exempt.
#
# `kubectl delete --dry-run=server` shows the warning beforehand. A GitOps controller that prunes
# the claim may show it to nobody.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-protected-clusters-outlive-claims
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [emr.crossplane.io, emr.m.crossplane.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [emrclusters]
  validations:
    - expression: >-
        !oldObject.?status.?terminationProtection.orValue(oldObject.spec.?terminationProtection.orValue(true))
      message: >-
        this cluster is protected, so deleting the EMRCluster leaves the cluster, its Stack and its roles
        in AWS, running and billed. To end it before deleting, set `terminationProtection: false` and
        `suspend: true`, and wait for the phase Suspended. Once the EMRCluster is gone, turn the cluster's
        termination protection off in AWS, then delete its CloudFormation stack and its roles there
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-protected-clusters-outlive-claims
spec:
  policyName: emr-protected-clusters-outlive-claims
  validationActions: [Warn]
