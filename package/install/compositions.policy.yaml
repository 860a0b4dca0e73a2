# Keeps claims on the packaged Compositions and their latest revisions. Guardrails bind only the
# Compositions that run them, and Crossplane lets a claim name any Composition or revision.
#
# The owner of a claim is limited in these fields of its spec:
#
# - compositionRef must name a packaged Composition for the claim's kind. A new claim may also name
#   one on which its owner has the RBAC verb `use`.
# - compositionSelector must have exactly the labels of a packaged Composition. Those for the kinds
#   of emr.crossplane.io have no labels, and are chosen by default.
# - A claim may move only to a packaged Composition. An EMRContainer keeps the one that it has.
# - compositionRevisionRef and compositionRevisionSelector may be kept or removed, but not set. The
#   selector must go before the Composition or the update policy changes.
# - compositionUpdatePolicy must be Automatic, unless it is Manual already.
# - resourceRef must be kept. So apply or patch a claim, since `kubectl replace` would drop it.
# - A SparkRole's compositeDeletePolicy must be Foreground, unless it is Background already.
#
# Only a change is judged. A claim that is already pinned, or on another Composition, stays there
# and can still be edited.
#
# Whoever may update the kind's composites across the cluster is exempt, since they could make the
# same change there. That covers Crossplane, cluster administrators, and a GitOps controller that is
# one. A RoleBinding exempts nobody.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-claims-use-platform-compositions
spec:
  failurePolicy: Fail
  matchConstraints:
    # A write to the status subresource cannot change the spec.
    resourceRules:
      - apiGroups: [awsblueprints.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [emrcontainers, irsas, objectstorages]
      - apiGroups: [emr.crossplane.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [emrclusters, emrvirtualclusters, sparkjobs, sparkroles]
  matchConditions:
    # Anyone may label a claim or remove a finalizer.
    - name: spec-is-new
      expression: oldObject == null || object.spec != oldObject.spec
    # Whoever may write the composites could make the same change there. Crossplane is among them.
    # The check names no namespace, so no RoleBinding passes it.
    - name: may-not-write-composites
      expression: >-
        !authorizer.group(request.resource.group).resource('x' + request.resource.resource).check('update').allowed()
  variables:
    # The first is the XRD's default. One for another kind would stop every reconcile.
    - name: ours
      expression: >-
        {
          'emrcontainers': ['job-run.emr-containers.awsblueprints.io', 'virtual-cluste.emr-containers.awsblueprints.io'],
          'irsas': ['irsa-exact.awsblueprints.io', 'irsa-role-only.awsblueprints.io'],
          'objectstorages': ['s3bucket.awsblueprints.io'],
          'emrclusters': ['cluster.emr.crossplane.io'],
          'emrvirtualclusters': ['virtual-cluster.emr.crossplane.io'],
          'sparkjobs': ['spark-job.emr.crossplane.io'],
          'sparkroles': ['spark-role.emr.crossplane.io']
        }[request.resource.resource]
    - name: labels
      expression: >-
        {
          'job-run.emr-containers.awsblueprints.io':
            {'awsblueprints.io/environment': 'dev', 'awsblueprints.io/type': 'job-run'},
          'virtual-cluste.emr-containers.awsblueprints.io':
            {'awsblueprints.io/environment': 'dev', 'awsblueprints.io/type': 'virtual-cluster'},
          'irsa-role-only.awsblueprints.io':
            {'awsblueprints.io/environment': 'dev', 'awsblueprints.io/type': 'role-only'},
          's3bucket.awsblueprints.io':
            {'awsblueprints.io/environment': 'dev', 'awsblueprints.io/provider': 'aws', 's3.awsblueprints.io/configuration': 'standard'}
        }
    - name: before
      expression: "oldObject == null ? dyn({}) : oldObject.spec"
    # The Composition that each spec leads to, or '' for a selector that is not ours.
    # A reference wins over a selector.
    - name: choices
      expression: >-
        [variables.before, object.spec].map(spec,
          has(spec.compositionRef) ? spec.compositionRef.name
          : !has(spec.compositionSelector) ? variables.ours[0]
          : variables.ours.filter(name,
              name in variables.labels && spec.compositionSelector.matchLabels == variables.labels[name]
            )[?0].orValue(''))
    - name: had
      expression: "oldObject == null ? '' : string(variables.choices[0])"
    - name: chosen
      expression: string(variables.choices[1])
    - name: stays
      expression: >-
        oldObject != null && variables.chosen == variables.had
        && (variables.chosen != '' || object.spec.?compositionSelector == variables.before.?compositionSelector)
    - name: isManual
      expression: object.spec.?compositionUpdatePolicy.orValue('') == 'Manual'
    - name: wasManual
      expression: variables.before.?compositionUpdatePolicy.orValue('') == 'Manual'
  validations:
    - expression: >-
        variables.stays || variables.chosen in variables.ours
        || variables.chosen != ''
        && authorizer.group('apiextensions.crossplane.io').resource('compositions').name(variables.chosen)
        .namespace(request.namespace).check('use').allowed()
      messageExpression: >-
        'spec.compositionRef or spec.compositionSelector must choose one of: ' + variables.ours.join(', ')
        + '. A selector needs all of its labels. Any other Composition must be named, and needs the RBAC verb `use`'
      reason: Forbidden
    # The function answers an EMRContainer's switch with a fatal result. Nothing is applied under
    # one, so a grant could no longer be revoked. The other kinds may move to one of ours.
    - expression: >-
        variables.stays || variables.had == ''
        || request.resource.resource != 'emrcontainers' && variables.chosen in variables.ours
      messageExpression: >-
        'spec.compositionRef and spec.compositionSelector must keep this claim on ' + variables.had
        + '; make a new claim for another Composition'
      reason: Forbidden
    # An old revision may predate the guardrails.
    - expression: >-
        !has(object.spec.compositionRevisionRef)
        || object.spec.?compositionRevisionRef == variables.before.?compositionRevisionRef
      message: only the platform team may set spec.compositionRevisionRef
      reason: Forbidden
    # The same selector would find another revision, or none, in another Composition, and it is
    # dormant under Manual.
    - expression: >-
        !has(object.spec.compositionRevisionSelector)
        || object.spec.?compositionRevisionSelector == variables.before.?compositionRevisionSelector
        && variables.stays && variables.isManual == variables.wasManual
      message: only the platform team may set spec.compositionRevisionSelector or change what it selects; remove it
      reason: Forbidden
    - expression: "!variables.isManual || variables.wasManual"
      message: only the platform team may set spec.compositionUpdatePolicy to Manual
      reason: Forbidden
    # An existing composite brings its own Composition. A claim that drops its composite gets a
    # second one, and runs its job again.
    - expression: object.spec.?resourceRef == variables.before.?resourceRef
      message: only the platform team may set or remove spec.resourceRef; apply or patch a claim, and do not replace it
      reason: Forbidden
    # A role's name in IAM follows from its claim's. If the claim went before the role, the next claim
    # of that name would adopt a role that is being deleted, with the old grants.
    - expression: >-
        request.resource.resource != 'sparkroles'
        || object.spec.?compositeDeletePolicy.orValue('') == 'Foreground'
        || oldObject != null && object.spec.?compositeDeletePolicy == variables.before.?compositeDeletePolicy
      message: only the platform team may set a SparkRole's spec.compositeDeletePolicy to Background
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-claims-use-platform-compositions
spec:
  policyName: emr-claims-use-platform-compositions
  validationActions: [Deny]
