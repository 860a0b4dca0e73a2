# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: inputs.emr.fn.crossplane.io
spec:
  group: emr.fn.crossplane.io
  names:
    kind: Input
    listKind: InputList
    plural: inputs
    singular: input
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: The input of a function-emr pipeline step.
        properties:
          after:
            description: The names of earlier jobs. This SparkJob then runs once whenever all of them have succeeded for one cause, with that cause's date, and at no other time.
            items:
              type: string
            type: array
          apiVersion:
            description: Always `emr.fn.crossplane.io/v1beta1`.
            type: string
          compose:
            description: "What to compose. If absent, the step only applies the guardrails to earlier steps' resources. SparkJob: A SparkJob: a job's runs, with its role and a place for its logs. SparkRole: A SparkRole: a role for jobs, whoever submits them. JobRun: An EMRContainer's Spark job, with its role, policies and output bucket. VirtualCluster: An EMR virtual cluster for the claim's namespace, with the RBAC that EMR needs there. IRSA: A role for one service account, with its policies attached, and that service account. IRSARoleOnly: Only a role for service accounts. S3ReadPolicy: A policy that reads a bucket, attached to a role. S3WritePolicy: A policy that writes to a bucket, attached to a role. Bucket: A private, encrypted bucket. Cluster: An EMR cluster on EC2, with its roles, log bucket and steps. It needs the Upjet provider."
            enum:
            - SparkJob
            - SparkRole
            - JobRun
            - VirtualCluster
            - IRSA
            - IRSARoleOnly
            - S3ReadPolicy
            - S3WritePolicy
            - Bucket
            - Cluster
            type: string
          defaults:
            description: Values for claims that give none.
            properties:
              awsAccountID:
                description: The AWS account.
                type: string
              eksOIDC:
                description: The EKS cluster's OIDC issuer.
                type: string
              kubernetesProviderConfigName:
                description: provider-kubernetes's ProviderConfig.
                type: string
              logs:
                description: Where a SparkJob or SparkRole logs.
                properties:
                  cloudWatch:
                    description: A log group in CloudWatch Logs, such as `/emr/$(namespace)`.
                    properties:
                      group:
                        description: The log group's name, such as `/emr/sales`. EMR makes it if it does not exist.
                        type: string
                      streamPrefix:
                        description: What the names of the streams begin with.
                        type: string
                    required:
                    - group
                    type: object
                  s3:
                    description: A folder in S3, such as `s3://acme-logs/$(namespace)/`.
                    type: string
                type: object
              providerConfigName:
                description: The AWS ProviderConfig.
                type: string
              region:
                description: The AWS region of a SparkJob, SparkRole or EMRVirtualCluster.
                type: string
              release:
                description: The EMR release label.
                type: string
              rolePrefix:
                description: What the IAM names of SparkRoles begin with, such as `prod`. A SparkRole needs it, and two control planes on one account must not share it.
                type: string
              sparkConf:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                description: Spark properties for every SparkJob, under its own. In a value, `$(namespace)` stands for its namespace.
                type: object
              timeout:
                description: How long a SparkJob's run may take, such as `6h`.
                type: string
            type: object
          finishedRuns:
            description: "What becomes of an EMRContainer's JobRun once its job has ended. Retire: It is deleted, once its outcome is in the ledger. Under provider-emr the latest stays. This is the default. Keep: It stays, so that a migrated claim can be rolled back. provider-aws submits it again when AWS forgets the job."
            enum:
            - Retire
            - Keep
            type: string
          guardrails:
            description: Rules that a claim cannot loosen.
            properties:
              allow:
                description: What the claims of each namespace may use, beyond their own bucket, AWS's samples, their namespace's virtual cluster and the defaults. A grant that it no longer covers is revoked.
                items:
                  description: What the claims of some namespaces may use. In every list but `kinds`, `*` matches any run of characters, but never a name that is derived for a claim. `$(namespace)` stands for the claim's namespace, and `$(account)` for its target's account.
                  properties:
                    assumeRoleArns:
                      description: Roles, for `access.assumeRoleArns`. One needs an entry even under `unrestricted`.
                      items:
                        type: string
                      type: array
                    awsAccountIDs:
                      description: AWS accounts.
                      items:
                        type: string
                      type: array
                    bucketNames:
                      description: Names that a claim may give a bucket.
                      items:
                        type: string
                      type: array
                    eksClusterNames:
                      description: EKS clusters that the namespace may make its virtual cluster on.
                      items:
                        type: string
                      type: array
                    eksOIDCs:
                      description: OIDC issuers.
                      items:
                        type: string
                      type: array
                    executionRoleArns:
                      description: Existing roles that a SparkJob may run as, with `roleArn`. One needs an entry even under `unrestricted`.
                      items:
                        type: string
                      type: array
                    glueDatabases:
                      description: "Glue databases: `NAME` in the claim's own account, or `ACCOUNT:NAME`."
                      items:
                        type: string
                      type: array
                    instanceTypes:
                      description: A cluster's instance types, such as `m6i.*`. Any is allowed if no entry for the namespace has this list.
                      items:
                        type: string
                      type: array
                    kinds:
                      description: The kinds that a job may bring in `resources`. Listing one asserts that it is namespaced.
                      items:
                        description: A kind of Kubernetes object that a job may bring.
                        properties:
                          apiVersion:
                            description: The group and version, such as `kafka.strimzi.io/v1beta2`.
                            type: string
                          kind:
                            description: The kind, such as `KafkaTopic`.
                            type: string
                          plural:
                            description: The resource's name in RBAC, where it is not the kind's regular plural.
                            type: string
                          ready:
                            description: The type of the condition that must be True before the job starts. `Exists` if absent.
                            type: string
                        required:
                        - apiVersion
                        - kind
                        type: object
                      type: array
                    kmsKeyArns:
                      description: KMS keys.
                      items:
                        type: string
                      type: array
                    listSiblings:
                      description: Whether a role that is granted a folder under `s3` may see the names of keys beside it. Spark needs that to open a folder that `s3` names exactly.
                      type: boolean
                    logGroups:
                      description: Log groups in CloudWatch Logs, by name, that a job may write its logs to.
                      items:
                        type: string
                      type: array
                    mode:
                      description: "Whether `s3`, `glueDatabases` and `kmsKeyArns` may also be written. It is required with any of them. ReadOnly: Reading and decrypting. ReadWrite: Also writing, deleting and encrypting."
                      enum:
                      - ReadOnly
                      - ReadWrite
                      type: string
                    namespaces:
                      description: The namespaces that this entry is for.
                      items:
                        type: string
                      type: array
                    policyArns:
                      description: Existing managed policies.
                      items:
                        type: string
                      type: array
                    providerConfigNames:
                      description: AWS ProviderConfigs.
                      items:
                        type: string
                      type: array
                    readSecretArns:
                      description: Secrets in Secrets Manager, for `access.secretArns`.
                      items:
                        type: string
                      type: array
                    releases:
                      description: EMR release labels, such as `emr-7.*`. Any is allowed if no entry for the namespace has this list.
                      items:
                        type: string
                      type: array
                    roleArns:
                      description: Existing roles and instance profiles, for clusters. One needs an entry even under `unrestricted`.
                      items:
                        type: string
                      type: array
                    s3:
                      description: S3 URIs, each with all that lies below it.
                      items:
                        type: string
                      type: array
                    secretArns:
                      description: Secrets in Secrets Manager, for clusters. One for Kerberos needs an entry even under `unrestricted`.
                      items:
                        type: string
                      type: array
                    securityConfigurations:
                      description: The names of existing security configurations that a cluster may use.
                      items:
                        type: string
                      type: array
                    securityGroupIds:
                      description: Security groups that a cluster may use.
                      items:
                        type: string
                      type: array
                    subnetIds:
                      description: Subnets that a cluster may launch in.
                      items:
                        type: string
                      type: array
                    tags:
                      additionalProperties:
                        type: string
                      description: Tags for all that these namespaces make. They win over a claim's own, and no other namespace may use them. In a value, `$(namespace)` stands for the claim's namespace.
                      type: object
                    virtualClusterIds:
                      description: Virtual clusters.
                      items:
                        type: string
                      type: array
                  type: object
                type: array
              checks:
                additionalProperties:
                  description: "What a check's findings do. Block: Nothing new is made until it is mended. What exists is kept. Warn: It is reported, and the claim goes on. Ignore: It is not reported."
                  enum:
                  - Block
                  - Warn
                  - Ignore
                  type: string
                description: The level of each named check, in place of its default.
                type: object
              permissionsBoundaryArn:
                description: The permissions boundary of every IAM role and user. `$(account)` stands for the role's account.
                type: string
              requiredTags:
                description: Tags that every such resource must have.
                items:
                  description: A tag that every taggable resource must have.
                  properties:
                    allowedValues:
                      description: The values that it may have. If absent, any that is not blank.
                      items:
                        type: string
                      type: array
                    key:
                      description: The key, in exactly this case.
                      type: string
                  required:
                  - key
                  type: object
                type: array
              rolePath:
                description: The IAM path of new roles, such as `/data/`.
                type: string
              tags:
                additionalProperties:
                  type: string
                description: Tags for every resource that takes them. They win over a claim's and a resource's own.
                type: object
              unrestricted:
                description: "For a control plane with one team: claims need no entry in `allow`, except for `kinds`, `roleArns`, `executionRoleArns`, `assumeRoleArns` and Kerberos secrets."
                type: boolean
            type: object
          kind:
            description: Always `Input`.
            type: string
          metadata:
            type: object
          name:
            description: Gives the step keys, AWS names and conditions of its own, and puts its status under `status.NAME`, so that several fit in one pipeline. Another name makes other resources.
            type: string
          namespaceFrom:
            description: The field that names the namespace, for a composite that has none and belongs to no claim. Its first value is kept.
            type: string
          optional:
            description: Whether the step does nothing and says nothing while `specFrom` finds no spec and it has made nothing.
            type: boolean
          providers:
            description: Which providers make the resources.
            properties:
              aws:
                description: "The provider of new IAM and S3 resources. A cluster's are always Upjet's. Contrib: crossplane-contrib/provider-aws. Upjet: crossplane-contrib/provider-upjet-aws, with cluster-scoped resources."
                enum:
                - Contrib
                - Upjet
                type: string
              jobs:
                description: "The provider of an EMRContainer's new job runs. A SparkJob's are always provider-emr's. If absent, provider-emr, once its CRD is seen to be installed. EMR: provider-emr, which the platform says is installed. Contrib: crossplane-contrib/provider-aws. It cannot send log settings or run SQL, and can run a job twice."
                enum:
                - EMR
                - Contrib
                type: string
            type: object
          readyWhen:
            description: "What a job must have done before the composite is Ready. If absent, it is enough that it has not failed. Succeeded: Its latest run has succeeded."
            enum:
            - Succeeded
            type: string
          settingsFrom:
            description: An EnvironmentConfig whose `data` holds the settings, in place of `providers`, `defaults`, `targets`, `finishedRuns` and `guardrails` here.
            type: string
          specFrom:
            description: Where the spec is, if it is not the composite's own. While it is missing, the step keeps what it has and starts nothing.
            properties:
              contextKey:
                description: A key of the pipeline's context, which an earlier step sets.
                type: string
              fieldPath:
                description: A field of the observed composite, such as `spec.load`.
                type: string
            type: object
          targets:
            description: Defaults for the claims that use one provider config, such as another account's. Each needs `providerConfigName`, and takes what it lacks from `defaults`, but for the account.
            items:
              description: Values for claims that give none. They need no entry in `guardrails.allow`, and win over the environment's keys of the same names, which do.
              properties:
                awsAccountID:
                  description: The AWS account.
                  type: string
                eksOIDC:
                  description: The EKS cluster's OIDC issuer.
                  type: string
                kubernetesProviderConfigName:
                  description: provider-kubernetes's ProviderConfig.
                  type: string
                logs:
                  description: Where a SparkJob or SparkRole logs.
                  properties:
                    cloudWatch:
                      description: A log group in CloudWatch Logs, such as `/emr/$(namespace)`.
                      properties:
                        group:
                          description: The log group's name, such as `/emr/sales`. EMR makes it if it does not exist.
                          type: string
                        streamPrefix:
                          description: What the names of the streams begin with.
                          type: string
                      required:
                      - group
                      type: object
                    s3:
                      description: A folder in S3, such as `s3://acme-logs/$(namespace)/`.
                      type: string
                  type: object
                providerConfigName:
                  description: The AWS ProviderConfig.
                  type: string
                region:
                  description: The AWS region of a SparkJob, SparkRole or EMRVirtualCluster.
                  type: string
                release:
                  description: The EMR release label.
                  type: string
                rolePrefix:
                  description: What the IAM names of SparkRoles begin with, such as `prod`. A SparkRole needs it, and two control planes on one account must not share it.
                  type: string
                sparkConf:
                  additionalProperties:
                    x-kubernetes-preserve-unknown-fields: true
                  description: Spark properties for every SparkJob, under its own. In a value, `$(namespace)` stands for its namespace.
                  type: object
                timeout:
                  description: How long a SparkJob's run may take, such as `6h`.
                  type: string
              type: object
            type: array
          waitFor:
            description: The keys of resources, of any step, that must be Ready before a run or launch starts.
            items:
              type: string
            type: array
        required:
        - apiVersion
        - kind
        type: object
    served: true
    storage: true
