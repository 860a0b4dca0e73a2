# Refuses a claim whose compositionSelector also matches a Composition that is not a packaged one.
# Crossplane picks at random among those that match, and the other may have no guardrails. So do not
# give a Composition of your own all the labels of a packaged one.
#
# Whoever may update the kind's composites across the cluster is exempt. A RoleBinding exempts
# nobody.
#
# The API server runs this policy once for each Composition that could be among the matches.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-claims-select-one-composition
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: apiextensions.crossplane.io/v1
    kind: Composition
  matchConstraints:
    resourceRules:
      - apiGroups: [awsblueprints.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [emrcontainers, irsas, objectstorages]
  matchConditions:
    - name: selects-anew
      expression: >-
        has(object.spec.compositionSelector) && !has(object.spec.compositionRef)
        && (oldObject == null || has(oldObject.spec.compositionRef)
        || object.spec.?compositionSelector != oldObject.spec.?compositionSelector)
    - name: may-not-write-composites
      expression: >-
        !authorizer.group(request.resource.group).resource('x' + request.resource.resource).check('update').allowed()
  variables:
    - name: wanted
      expression: object.spec.compositionSelector.matchLabels
    - name: matches
      expression: >-
        params.spec.compositeTypeRef.apiVersion == object.apiVersion
        && params.spec.compositeTypeRef.kind == 'X' + object.kind
        && variables.wanted.all(key, key in params.metadata.labels && params.metadata.labels[key] == variables.wanted[key])
  validations:
    - expression: >-
        !variables.matches || params.metadata.name in [
          'job-run.emr-containers.awsblueprints.io', 'virtual-cluste.emr-containers.awsblueprints.io',
          'irsa-role-only.awsblueprints.io', 's3bucket.awsblueprints.io'
        ]
      messageExpression: >-
        'spec.compositionSelector matches the Composition ' + params.metadata.name
        + '; name the one that you want in spec.compositionRef'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-claims-select-one-composition
spec:
  policyName: emr-claims-select-one-composition
  validationActions: [Deny]
  paramRef:
    # Every selector that emr-claims-use-platform-compositions admits has this label.
    selector:
      matchLabels:
        awsblueprints.io/environment: dev
    parameterNotFoundAction: Allow
