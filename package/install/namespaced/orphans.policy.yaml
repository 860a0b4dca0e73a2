# Refuses `kubectl delete --cascade=orphan` on a namespaced composite. A resource that outlives its
# composite keeps its grants, and no guardrail reaches it any more.
#
# Whoever may update the kind's status across the cluster is exempt. That covers Crossplane,
# Kubernetes' own controllers, cluster administrators, and a GitOps controller that is one. A
# RoleBinding exempts nobody, and nor does the role emr-tenant under any binding.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-composites-leave-no-orphans
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [emr.m.crossplane.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [emrclusters, emrvirtualclusters, sparkjobs, sparkroles]
  matchConditions:
    # `orphanDependents` is the older way to ask.
    - name: orphans
      expression: >-
        request.?options.?propagationPolicy.orValue('') == 'Orphan' || request.?options.?orphanDependents.orValue(false)
  validations:
    # This is the exemption of emr-composites-stay-under-guardrails.
    - expression: >-
        authorizer.group(request.resource.group).resource(request.resource.resource).subresource('status')
        .check('update').allowed()
      message: only the platform team may orphan the resources of this object; delete it without `--cascade=orphan`
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-composites-leave-no-orphans
spec:
  policyName: emr-composites-leave-no-orphans
  validationActions: [Deny]
