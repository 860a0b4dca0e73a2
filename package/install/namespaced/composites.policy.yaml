# Keeps each namespaced composite on our Composition, with its own resources, and reconciled, so
# that tightened guardrails reach it. A team writes such a composite itself, and with it the fields
# that steer Crossplane.
#
# It refuses:
#
# - Any change to spec.crossplane.resourceRefs. Leave them out of manifests, and apply or patch,
#   since `kubectl replace` would drop them.
# - A compositionRef to any but the packaged Composition. A new object may name another if the team
#   has the RBAC verb `use` on it. The verb `*` in a RoleBinding does not count.
# - Setting compositionSelector, compositionRevisionRef or compositionRevisionSelector, or setting
#   compositionUpdatePolicy to Manual.
# - Setting the annotation crossplane.io/paused or crossplane.io/poll-interval, or adding a
#   finalizer. Each would keep a grant from being revoked. `--cascade=foreground` still works.
# - Setting the label crossplane.io/claim-name or crossplane.io/claim-namespace, or setting
#   crossplane.io/composite to anything but the object's own name.
# - Any write to the status.
#
# Only a change is judged, so what the platform has set can stay. A team may remove any of it but
# the references.
#
# Whoever may update the kind's status across the cluster is exempt. That covers Crossplane,
# Kubernetes' own controllers, cluster administrators, and a GitOps controller that is one. A
# RoleBinding exempts nobody, and nor does the role emr-tenant under any binding.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-composites-stay-under-guardrails
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [emr.m.crossplane.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - emrclusters
          - emrclusters/status
          - emrvirtualclusters
          - emrvirtualclusters/status
          - sparkjobs
          - sparkjobs/status
          - sparkroles
          - sparkroles/status
  matchConditions:
    # Crossplane and the garbage collector may. The check names no namespace, so no RoleBinding passes
    # it. It asks for the status, so `emr-tenant` does not pass it under any binding.
    - name: may-not-write-every-status
      expression: >-
        !authorizer.group(request.resource.group).resource(request.resource.resource).subresource('status')
        .check('update').allowed()
  variables:
    # It is the XRD's default.
    - name: ours
      expression: >-
        {
          'emrclusters': 'cluster.emr.m.crossplane.io',
          'emrvirtualclusters': 'virtual-cluster.emr.m.crossplane.io',
          'sparkjobs': 'spark-job.emr.m.crossplane.io',
          'sparkroles': 'spark-role.emr.m.crossplane.io'
        }[request.resource.resource]
    - name: before
      expression: "oldObject == null ? dyn({}) : oldObject.?spec.?crossplane.orValue({})"
    - name: after
      expression: object.?spec.?crossplane.orValue({})
    - name: metadataBefore
      expression: "oldObject == null ? dyn({}) : oldObject.metadata"
    # The Composition that each leads to, or '' for a selector. A reference wins over a selector.
    - name: choices
      expression: >-
        [variables.before, variables.after].map(fields,
          has(fields.compositionRef) ? string(fields.compositionRef.name)
          : has(fields.compositionSelector) ? '' : variables.ours)
    - name: chosen
      expression: variables.choices[1]
    - name: stays
      expression: oldObject != null && variables.chosen == variables.choices[0]
    - name: mayUseEverywhere
      expression: >-
        authorizer.group('apiextensions.crossplane.io').resource('compositions').name(variables.chosen)
        .check('use').allowed()
    # `cluster-admin` and `crossplane-edit` have the verb `*`, which must not count in a RoleBinding.
    - name: mayUseHere
      expression: >-
        ['use', '*'].map(verb,
          authorizer.group('apiextensions.crossplane.io').resource('compositions').name(variables.chosen)
          .namespace(request.namespace).check(verb).allowed()
        ) == [true, false]
    - name: isManual
      expression: variables.after.?compositionUpdatePolicy.orValue('') == 'Manual'
    - name: wasManual
      expression: variables.before.?compositionUpdatePolicy.orValue('') == 'Manual'
  validations:
    # The function keeps its record of runs there.
    - expression: request.?subResource.orValue('') == ''
      message: only Crossplane and the platform team may write the status
      reason: Forbidden
    # Crossplane shows the function whatever these name, and forgets a resource that they lack.
    - expression: variables.after.?resourceRefs.orValue([]) == variables.before.?resourceRefs.orValue([])
      message: >-
        only the platform team may set, change or remove spec.crossplane.resourceRefs; leave it out of
        your manifest, and apply or patch instead of replacing
      reason: Forbidden
    - expression: >-
        !has(variables.after.compositionSelector)
        || variables.after.?compositionSelector == variables.before.?compositionSelector
        && (variables.stays || variables.chosen != '')
      message: only the platform team may choose a Composition by spec.crossplane.compositionSelector; remove it
      reason: Forbidden
    - expression: >-
        variables.stays || variables.chosen == variables.ours
        || oldObject == null && (variables.mayUseHere || variables.mayUseEverywhere)
      messageExpression: >-
        'spec.crossplane.compositionRef must be ' + variables.ours
        + '. Only a new object may name another Composition, and that needs the RBAC verb `use`'
      reason: Forbidden
    # An old revision may predate the guardrails.
    - expression: >-
        !has(variables.after.compositionRevisionRef)
        || variables.after.?compositionRevisionRef == variables.before.?compositionRevisionRef
      message: only the platform team may set spec.crossplane.compositionRevisionRef
      reason: Forbidden
    # The same selector would find another revision, or none, in another Composition. It is dormant
    # unless the update policy is Automatic.
    - expression: >-
        !has(variables.after.compositionRevisionSelector)
        || variables.after.?compositionRevisionSelector == variables.before.?compositionRevisionSelector
        && variables.stays && variables.after.?compositionUpdatePolicy == variables.before.?compositionUpdatePolicy
      message: >-
        only the platform team may set spec.crossplane.compositionRevisionSelector or change what it
        selects; remove it
      reason: Forbidden
    - expression: "!variables.isManual || variables.wasManual"
      message: only the platform team may set spec.crossplane.compositionUpdatePolicy to Manual
      reason: Forbidden
    - expression: >-
        object.metadata.?annotations[?'crossplane.io/paused'].orValue('') != 'true'
        || variables.metadataBefore.?annotations[?'crossplane.io/paused'].orValue('') == 'true'
      message: only the platform team may set the annotation crossplane.io/paused; to stop a job or a cluster, set `suspend`
      reason: Forbidden
    # Without realtime compositions, a long interval is as good as a pause.
    - expression: >-
        object.metadata.?annotations[?'crossplane.io/poll-interval'].orValue('')
        in ['', variables.metadataBefore.?annotations[?'crossplane.io/poll-interval'].orValue('')]
      message: only the platform team may set the annotation crossplane.io/poll-interval
      reason: Forbidden
    # Crossplane no longer composes for a deleted composite, and a finalizer would keep its resources
    # as they are. A deletion in the foreground adds its own without an update.
    - expression: >-
        object.metadata.?finalizers.orValue([]).all(name, name in variables.metadataBefore.?finalizers.orValue([]))
      message: only the platform team may add to metadata.finalizers
      reason: Forbidden
    # Crossplane copies these to each composed resource, where they say whose it is.
    - expression: >-
        ['crossplane.io/claim-name', 'crossplane.io/claim-namespace', 'crossplane.io/composite'].all(key,
          object.metadata.?labels[?key].orValue('') in ['', variables.metadataBefore.?labels[?key].orValue('')]
          || key == 'crossplane.io/composite' && object.metadata.labels[key] == object.metadata.name)
      message: >-
        only the platform team may set the labels crossplane.io/claim-name, crossplane.io/claim-namespace
        and crossplane.io/composite
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-composites-stay-under-guardrails
spec:
  policyName: emr-composites-stay-under-guardrails
  validationActions: [Deny]
