# Protects the Kubernetes objects that a namespaced composite composes: a job's objects, and a
# virtual cluster's RoleBinding. It refuses to delete one, or to take off the label and annotations
# that tie it to its composite.
#
# Crossplane stops reconciling a composite when one of its objects loses the annotation with its
# key, and then no grant can be revoked. A team, or its job's own pods, may well have the right to
# write a ConfigMap.
#
# Whoever may make the same write across the cluster is exempt. A RoleBinding exempts nobody.
#
# It protects only an object that exists. A team that may create such objects can list one that the
# API server refuses, and then make one of that name itself. Its job then keeps the grants that it
# has. So after you tighten the guardrails, look for composites with Synced=False.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-objects-stay-with-their-composites
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: crossplane.io/composite, operator: Exists}
    resourceRules:
      - apiGroups: ["*"]
        apiVersions: ["*"]
        operations: [UPDATE, DELETE]
        resources: ["*"]
        scope: Namespaced
  matchConditions:
    - name: composed-directly
      expression: oldObject.metadata.?annotations[?'emr.fn.crossplane.io/applied'].hasValue()
    # The check names no namespace, so no RoleBinding passes it.
    - name: lacks-the-right-across-the-cluster
      expression: >-
        !(request.operation == 'UPDATE' ? ['update', 'patch'] : ['delete', 'deletecollection'])
        .exists(verb, authorizer.group(request.resource.group).resource(request.resource.resource).check(verb).allowed())
  validations:
    - expression: request.operation != 'DELETE'
      message: this object belongs to a job or a virtual cluster; remove it from spec.resources, or delete its owner
      reason: Forbidden
    - expression: >-
        request.operation == 'DELETE'
        || object.metadata.?labels[?'crossplane.io/composite'].hasValue()
        && ['crossplane.io/composition-resource-name', 'emr.fn.crossplane.io/applied'].all(key,
          object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key])
      message: keep this object's labels and annotations under crossplane.io and emr.fn.crossplane.io; patch it, and do not replace it
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-objects-stay-with-their-composites
spec:
  policyName: emr-objects-stay-with-their-composites
  validationActions: [Deny]
