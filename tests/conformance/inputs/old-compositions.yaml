# Resources-mode Compositions with the names, labels, keys and kinds of awslabs/crossplane-on-eks.
# Tests in outside/ check what they make against recordings of the real ones. Unlike those, they
# know the account and wait for the role, so a test gets its running job sooner.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: job-run.emr-containers.awsblueprints.io
  labels: {awsblueprints.io/environment: dev, awsblueprints.io/type: job-run}
spec:
  compositeTypeRef: {apiVersion: awsblueprints.io/v1alpha1, kind: XEMRContainer}
  mode: Resources
  resources:
    - name: irsa-role-only
      base:
        apiVersion: awsblueprints.io/v1alpha1
        kind: XIRSA
        spec:
          compositionSelector:
            matchLabels: {awsblueprints.io/environment: dev, awsblueprints.io/type: role-only}
          serviceAccountName: emr-containers*
          awsAccountID: "123456789012"
      patches:
        # The nested kinds require tags, so a claim without them gets no further than its bucket.
        - &config {fromFieldPath: spec.resourceConfig}
        - {fromFieldPath: spec.eksOIDC}
        - {fromFieldPath: spec.permissionsBoundaryArn}
        - {type: ToCompositeFieldPath, fromFieldPath: spec.awsAccountID, toFieldPath: status.accountId}
        - {type: ToCompositeFieldPath, fromFieldPath: status.roleArn}
        - {type: ToCompositeFieldPath, fromFieldPath: status.roleName}
    - name: read-policy-entrypoint
      base: &reader
        apiVersion: awsblueprints.io/v1alpha1
        kind: XIAMPolicy
        spec:
          compositionSelector:
            matchLabels: &reads
              iam.awsblueprints.io/policy-type: read
              iam.awsblueprints.io/service: s3-bucket
              iam.awsblueprints.io/attach-policy: "true"
      patches:
        - *config
        - &role
          fromFieldPath: status.roleName
          toFieldPath: spec.roleName
          policy: &needed {fromFieldPath: Required}
          transforms: &not-blank [{type: string, string: {type: Regexp, regexp: {match: .+}}}]
        - fromFieldPath: spec.jobParams.sparkEntryPoint
          toFieldPath: spec.resourceArn
          transforms:
            - {type: string, string: {type: Regexp, regexp: {match: "^s3://([^/]+)", group: 1}}}
            - {type: string, string: {type: Format, fmt: "arn:aws:s3:::%s"}}
    - name: read-policy
      base: *reader
      patches:
        - *config
        - *role
        - &bucket {fromFieldPath: status.bucketArn, toFieldPath: spec.resourceArn, policy: *needed}
        - {type: ToCompositeFieldPath, fromFieldPath: status.policyArn, toFieldPath: status.readPolicyArn}
    - name: write-policy
      base:
        <<: *reader
        spec:
          compositionSelector:
            matchLabels: {<<: *reads, iam.awsblueprints.io/policy-type: write}
      patches:
        - *config
        - *role
        - *bucket
        - {type: ToCompositeFieldPath, fromFieldPath: status.policyArn, toFieldPath: status.writePolicyArn}
    - name: s3-bucket
      base:
        apiVersion: s3.aws.crossplane.io/v1beta1
        kind: Bucket
        spec:
          deletionPolicy: Orphan
          forProvider:
            acl: private
            serverSideEncryptionConfiguration:
              rules: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}]
      patches:
        - &provider {fromFieldPath: spec.resourceConfig.providerConfigName, toFieldPath: spec.providerConfigRef.name}
        - {fromFieldPath: spec.resourceConfig.region, toFieldPath: spec.forProvider.locationConstraint}
        - {type: ToCompositeFieldPath, fromFieldPath: metadata.name, toFieldPath: status.bucketName}
        - type: ToCompositeFieldPath
          fromFieldPath: metadata.name
          toFieldPath: status.bucketArn
          transforms: [{type: string, string: {type: Format, fmt: "arn:aws:s3:::%s"}}]
    - name: job-run
      base: {apiVersion: emrcontainers.aws.crossplane.io/v1alpha1, kind: JobRun, spec: {}}
      patches:
        - *provider
        - {fromFieldPath: spec.resourceConfig.region, toFieldPath: spec.forProvider.region}
        - fromFieldPath: status.roleArn
          toFieldPath: spec.forProvider.executionRoleARN
          policy: *needed
          transforms: *not-blank
        - {fromFieldPath: spec.jobParams.release, toFieldPath: spec.forProvider.releaseLabel}
        - {fromFieldPath: spec.jobParams.virtualClusterId, toFieldPath: spec.forProvider.virtualClusterId}
        - fromFieldPath: spec.jobParams.sparkEntryPoint
          toFieldPath: spec.forProvider.jobDriver.sparkSubmitJobDriver.entryPoint
        - fromFieldPath: spec.jobParams.sparkSubmitParameters
          toFieldPath: spec.forProvider.jobDriver.sparkSubmitJobDriver.sparkSubmitParameters
        - fromFieldPath: status.bucketName
          toFieldPath: spec.forProvider.jobDriver.sparkSubmitJobDriver.entryPointArguments[0]
          transforms: [{type: string, string: {type: Format, fmt: "s3://%s/job_output"}}]
          policy: *needed
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: irsa-role-only.awsblueprints.io
  labels: {awsblueprints.io/environment: dev, awsblueprints.io/type: role-only}
spec:
  compositeTypeRef: {apiVersion: awsblueprints.io/v1alpha1, kind: XIRSA}
  mode: Resources
  resources:
    - name: iam-role
      base: {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Role, spec: {}}
      patches:
        - {fromFieldPath: spec.resourceConfig.providerConfigName, toFieldPath: spec.providerConfigRef.name}
        - {fromFieldPath: spec.permissionsBoundaryArn, toFieldPath: spec.forProvider.permissionsBoundary}
        - type: CombineFromComposite
          toFieldPath: spec.forProvider.assumeRolePolicyDocument
          combine:
            strategy: string
            variables:
              - fromFieldPath: spec.awsAccountID
              - fromFieldPath: spec.eksOIDC
              - fromFieldPath: metadata.labels[crossplane.io/claim-namespace]
              - fromFieldPath: spec.serviceAccountName
            string:
              fmt: |
                {"Version": "2012-10-17", "Statement": [{
                  "Effect": "Allow",
                  "Principal": {"Federated": "arn:aws:iam::%[1]s:oidc-provider/%[2]s"},
                  "Action": "sts:AssumeRoleWithWebIdentity",
                  "Condition": {"StringLike": {"%[2]s:sub": "system:serviceaccount:%[3]s:%[4]s"}}}]}
        - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.roleArn}
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.arn
          toFieldPath: status.roleName
          transforms: [{type: string, string: {type: Regexp, regexp: {match: "[^/]*$"}}}]
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: read-s3.iampolicy.awsblueprints.io
  labels:
    iam.awsblueprints.io/policy-type: read
    iam.awsblueprints.io/service: s3-bucket
    iam.awsblueprints.io/attach-policy: "true"
spec:
  compositeTypeRef: {apiVersion: awsblueprints.io/v1alpha1, kind: XIAMPolicy}
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Resources
  resources:
    - name: read-policy
      base: {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Policy, spec: {}}
      patches:
        - &provider {fromFieldPath: spec.resourceConfig.providerConfigName, toFieldPath: spec.providerConfigRef.name}
        - {fromFieldPath: spec.resourceConfig.tags, toFieldPath: spec.forProvider.tags}
        - fromFieldPath: metadata.name
          toFieldPath: spec.forProvider.name
          transforms: [{type: string, string: {type: Format, fmt: "%s-s3-bucket-read"}}]
        - fromFieldPath: spec.resourceArn
          toFieldPath: spec.forProvider.document
          transforms:
            - type: string
              string:
                type: Format
                fmt: |
                  {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Resource": ["%[1]s", "%[1]s/*"],
                    "Action": ["s3:GetObject", "s3:ListBucket", "s3:GetBucketLocation", "s3:GetObjectVersion",
                    "s3:GetLifecycleConfiguration"]}]}
        - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.policyArn}
    - name: policy-attachment
      base:
        apiVersion: iam.aws.crossplane.io/v1beta1
        kind: RolePolicyAttachment
        spec: {forProvider: {policyArnSelector: {matchControllerRef: true}}}
      patches:
        - *provider
        - {fromFieldPath: spec.roleName, toFieldPath: spec.forProvider.roleName}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: write-s3.iampolicy.awsblueprints.io
  labels:
    iam.awsblueprints.io/policy-type: write
    iam.awsblueprints.io/service: s3-bucket
    iam.awsblueprints.io/attach-policy: "true"
spec:
  compositeTypeRef: {apiVersion: awsblueprints.io/v1alpha1, kind: XIAMPolicy}
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Resources
  resources:
    - name: write-policy
      base: {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Policy, spec: {}}
      patches:
        - &provider {fromFieldPath: spec.resourceConfig.providerConfigName, toFieldPath: spec.providerConfigRef.name}
        - {fromFieldPath: spec.resourceConfig.tags, toFieldPath: spec.forProvider.tags}
        - fromFieldPath: metadata.name
          toFieldPath: spec.forProvider.name
          transforms: [{type: string, string: {type: Format, fmt: "%s-s3-bucket-write"}}]
        - fromFieldPath: spec.resourceArn
          toFieldPath: spec.forProvider.document
          transforms:
            - type: string
              string:
                type: Format
                fmt: |
                  {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Resource": ["%[1]s", "%[1]s/*"],
                    "Action": ["s3:PutObject", "s3:PutObjectAcl", "s3:PutLifecycleConfiguration", "s3:DeleteObject"]}]}
        - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.policyArn}
    - name: policy-attachment
      base:
        apiVersion: iam.aws.crossplane.io/v1beta1
        kind: RolePolicyAttachment
        spec: {forProvider: {policyArnSelector: {matchControllerRef: true}}}
      patches:
        - *provider
        - {fromFieldPath: spec.roleName, toFieldPath: spec.forProvider.roleName}
