# Keeps teams from writing managed resources. A namespaced one can act in AWS with the platform's
# credentials, and no guardrail judges one that a team writes.
#
# It refuses writes to these, and to their subresources, in every namespace of the cluster:
#
# - Every kind of iam, s3, cloudformation and emrcontainers under aws.m.upbound.io.
# - Every kind of containers.emr.m.crossplane.io.
# - The ProviderConfigs and ProviderConfigUsages of aws.m.upbound.io.
# - A Crossplane Usage of any of those, which would block its deletion.
#
# It does not cover Upjet's other services, so give teams no rights on those.
#
# Whoever may make the same write across the cluster is exempt, as Crossplane and the providers are.
# A RoleBinding exempts nobody.
#
# To exempt a team in one namespace, give it this rule through a ClusterRoleBinding. It still needs
# its ordinary rights there, and the guardrails no longer confine it.
#
#   {apiGroups: [emr.m.crossplane.io], resources: [managedresources], verbs: [write],
#    resourceNames: [sales]}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-managed-resources-are-the-platforms
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - aws.m.upbound.io
          - cloudformation.aws.m.upbound.io
          - containers.emr.m.crossplane.io
          - emrcontainers.aws.m.upbound.io
          - iam.aws.m.upbound.io
          - s3.aws.m.upbound.io
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: ["*/*"]
        scope: Namespaced
      - apiGroups: [protection.crossplane.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [usages]
  matchConditions:
    # Crossplane's Usage blocks the deletion of what it is `of`, and so would keep a revoked grant.
    - name: concerns-those-groups
      expression: >-
        request.resource.group != 'protection.crossplane.io'
        || object.spec.of.?apiVersion.orValue('').split('/')[0] in [
          'aws.m.upbound.io', 'cloudformation.aws.m.upbound.io', 'containers.emr.m.crossplane.io',
          'emrcontainers.aws.m.upbound.io', 'iam.aws.m.upbound.io', 's3.aws.m.upbound.io'
        ]
    # The check names no namespace, so no RoleBinding passes it.
    - name: lacks-the-right-across-the-cluster
      expression: >-
        !{'CREATE': ['create'], 'UPDATE': ['update', 'patch'], 'DELETE': ['delete', 'deletecollection']}[request.operation]
        .exists(verb, authorizer.group(request.resource.group).resource(request.resource.resource)
          .subresource(request.?subResource.orValue('')).check(verb).allowed())
  validations:
    # `managedresources` exists only in RBAC. The namespace is its name, so that this too takes a ClusterRoleBinding.
    - expression: >-
        authorizer.group('emr.m.crossplane.io').resource('managedresources').name(request.namespace)
        .check('write').allowed()
      messageExpression: >-
        'only the platform team may write this ' + request.kind.kind + ', since the guardrails do not judge it. '
        + 'It can exempt you in this namespace with the RBAC verb `write` on managedresources.emr.m.crossplane.io'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-managed-resources-are-the-platforms
spec:
  policyName: emr-managed-resources-are-the-platforms
  validationActions: [Deny]
