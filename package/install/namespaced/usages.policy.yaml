# Lets the deletion of a namespace end. It refuses only Kubernetes' namespace controller, when that
# deletes the ProviderConfigUsage of an Upjet kind that we compose.
#
# Upjet calls AWS for a resource, even to delete it, only while the resource has such a usage.
# Nothing can be created in a namespace that is being deleted. So if the usage went first, the
# resource and the namespace would stay for ever. With this policy the garbage collector deletes
# each usage after its resource. Until then the namespace's conditions quote the refusal.
#
# A deletion in the foreground removes a usage before its resource. Let any such deletion end before
# you delete the namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: emr-usages-outlive-their-resources
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [aws.m.upbound.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [providerconfigusages]
  matchConditions:
    # Where Kubernetes' controllers share one account, the namespace controller is known by its request,
    # which is for the whole collection and so has no name.
    - name: is-a-sweep
      expression: >-
        request.userInfo.username == 'system:serviceaccount:kube-system:namespace-controller'
        || request.?name.orValue('') == ''
    - name: is-for-a-kind-that-we-compose
      expression: >-
        oldObject.metadata.?ownerReferences.orValue([]).exists(owner,
          owner.kind + '.' + owner.apiVersion.split('/')[0] in [
            'Bucket.s3.aws.m.upbound.io',
            'BucketOwnershipControls.s3.aws.m.upbound.io',
            'BucketPublicAccessBlock.s3.aws.m.upbound.io',
            'BucketServerSideEncryptionConfiguration.s3.aws.m.upbound.io',
            'InstanceProfile.iam.aws.m.upbound.io',
            'Policy.iam.aws.m.upbound.io',
            'Role.iam.aws.m.upbound.io',
            'RolePolicyAttachment.iam.aws.m.upbound.io',
            'Stack.cloudformation.aws.m.upbound.io',
            'VirtualCluster.emrcontainers.aws.m.upbound.io'
          ])
  validations:
    - expression: namespaceObject.status.phase != 'Terminating'
      message: the provider needs this usage to delete its resource, and the garbage collector removes it afterwards
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: emr-usages-outlive-their-resources
spec:
  policyName: emr-usages-outlive-their-resources
  validationActions: [Deny]
