# Guardrails bind only the Compositions that run them, and a claim may name any
# Composition or revision. This policy keeps claims on the platform's.
# It needs Kubernetes 1.30 or later.
#
# Before applying it, check the two exemptions and the two lists.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-claims-use-platform-compositions
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [awsblueprints.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [emrcontainers, irsas, objectstorages]
      - apiGroups: [emr.crossplane.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [emrclusters]
  matchConditions:
    # Crossplane writes the composite, Composition and revision into each claim.
    - name: not-crossplane
      expression: request.userInfo.username != 'system:serviceaccount:crossplane-system:crossplane'
    # Whoever pins revisions or restores backups belongs in this group.
    - name: not-the-platform-team
      expression: "!('platform-admins' in request.userInfo.groups)"
    # Anyone may still label a claim or remove a finalizer.
    - name: spec-is-new
      expression: oldObject == null || object.spec != oldObject.spec
  variables:
    - name: compositions
      expression: >-
        ['job-run.emr-containers.awsblueprints.io', 'virtual-cluste.emr-containers.awsblueprints.io',
        'irsa-exact.awsblueprints.io', 'irsa-role-only.awsblueprints.io', 's3bucket.awsblueprints.io',
        'cluster.emr.crossplane.io']
    # No other Composition may carry all the labels of one of these:
    # Crossplane picks among the matches at random.
    - name: selectors
      expression: >-
        [{'awsblueprints.io/environment': 'dev', 'awsblueprints.io/type': 'job-run'},
        {'awsblueprints.io/environment': 'dev', 'awsblueprints.io/type': 'virtual-cluster'},
        {'awsblueprints.io/environment': 'dev', 'awsblueprints.io/type': 'role-only'},
        {'awsblueprints.io/environment': 'dev', 'awsblueprints.io/provider': 'aws',
        's3.awsblueprints.io/configuration': 'standard'}]
    - name: before
      expression: "oldObject == null ? {} : oldObject.spec"
  validations:
    # A reference wins over a selector. With neither, the XRD's default applies.
    - expression: >-
        has(object.spec.compositionRef)
        ? object.spec.compositionRef.name in variables.compositions
        : !has(object.spec.compositionSelector) || object.spec.compositionSelector.matchLabels in variables.selectors
      messageExpression: >-
        'spec.compositionRef or spec.compositionSelector must choose one of: ' + variables.compositions.join(', ')
      reason: Forbidden
    # An old revision may predate the guardrails.
    - expression: >-
        !has(object.spec.compositionRevisionRef)
        || object.spec.?compositionRevisionRef == variables.before.?compositionRevisionRef
      message: only the platform team may set spec.compositionRevisionRef
      reason: Forbidden
    - expression: >-
        !has(object.spec.compositionRevisionSelector)
        || object.spec.?compositionRevisionSelector == variables.before.?compositionRevisionSelector
      message: only the platform team may set spec.compositionRevisionSelector
      reason: Forbidden
    - expression: >-
        object.spec.?compositionUpdatePolicy.orValue('') != 'Manual'
        || variables.before.?compositionUpdatePolicy.orValue('') == 'Manual'
      message: only the platform team may set spec.compositionUpdatePolicy to Manual
      reason: Forbidden
    # An existing composite brings its own Composition.
    - expression: >-
        !has(object.spec.resourceRef)
        || object.spec.?resourceRef == variables.before.?resourceRef
      message: only the platform team may set spec.resourceRef
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-claims-use-platform-compositions
spec:
  policyName: emr-claims-use-platform-compositions
  validationActions: [Deny]
