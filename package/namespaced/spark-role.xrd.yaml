# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: sparkroles.emr.m.crossplane.io
spec:
  defaultCompositionRef:
    name: spark-role.emr.m.crossplane.io
  group: emr.m.crossplane.io
  names:
    kind: SparkRole
    plural: sparkroles
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Valid')].status
      name: VALID
      type: string
    - jsonPath: .status.roleName
      name: ROLE
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: |-
          An IAM role for the EMR on EKS jobs of the claim's namespace, whoever submits them.

          In IAM it is `PREFIX_NAMESPACE_NAME`, with `_m` added for the namespaced kind. That may have 64 characters. An edit or a deletion applies at once, even under a running job.

          Providers adopt an existing role of that name, and delete it with the claim. A SparkRole that is made again waits until the earlier role is gone.
        properties:
          spec:
            description: |-
              An IAM role for the EMR on EKS jobs of the claim's namespace, whoever submits them.

              In IAM it is `PREFIX_NAMESPACE_NAME`, with `_m` added for the namespaced kind. That may have 64 characters. An edit or a deletion applies at once, even under a running job.

              Providers adopt an existing role of that name, and delete it with the claim. A SparkRole that is made again waits until the earlier role is gone.
            properties:
              access:
                description: The data that the role may use. List its jobs' scripts and jars too. What the platform's `defaults.sparkConf` uses is granted without an entry.
                properties:
                  assumeRoleArns:
                    description: ARNs of the roles to assume. That leaves the permissions boundary behind, so the platform must list each one, even under `unrestricted`.
                    items:
                      type: string
                    type: array
                  glue:
                    description: "Glue databases in the claim's region: `orders`, or `444455556666:orders` in another account. Their files need an S3 entry too. The database `default` must exist in each catalog."
                    properties:
                      read:
                        description: |-
                          Databases whose tables, partitions and functions may be read.

                          Spark's own lookups need no entry: `default`, `global_temp`, and the formats `avro`, `binaryfile`, `csv`, `delta`, `json`, `orc`, `parquet` and `text`. List any other format that a query on a path uses.
                        items:
                          type: string
                        type: array
                      write:
                        description: Databases whose tables and partitions may also be created, changed and dropped.
                        items:
                          type: string
                        type: array
                    type: object
                  kmsKeyArns:
                    description: |-
                      ARNs, not aliases, of KMS keys to decrypt with.

                      A key also encrypts if the job writes to S3 outside its own bucket, or a property writes with that key. One that the platform allows as `ReadOnly` never does.
                    items:
                      type: string
                    type: array
                  policyArns:
                    description: ARNs of existing managed policies to attach, for any other service. One that you remove is detached, even under `Orphan`.
                    items:
                      type: string
                    type: array
                  read:
                    description: |-
                      S3 URIs to read and list, each with all that lies below it.

                      - `s3://`, `s3a://` and `s3n://` mean the same.
                      - `s3://lake/orders` is a folder, and does not reach `orders-private/`.
                      - `*` and `?` are plain text. A path with `//`, `.` or `..` as a segment is refused.
                    items:
                      type: string
                    type: array
                  secretArns:
                    description: Whole ARNs of the secrets in Secrets Manager to read.
                    items:
                      type: string
                    type: array
                  write:
                    description: S3 URIs to read, list, write and delete in. Only `s3://lake/orders`, without a last slash, also allows writing an object named `orders`.
                    items:
                      type: string
                    type: array
                type: object
              awsAccountID:
                description: The AWS account. If absent, the platform's default, or else the account that the first policy is made in.
                type: string
              eksOIDC:
                description: "The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the platform's default."
                type: string
              logs:
                description: Where its jobs may write their logs. If absent, the platform's default. No bucket is made.
                properties:
                  cloudWatch:
                    description: A log group in CloudWatch Logs.
                    properties:
                      group:
                        description: The log group's name, such as `/emr/sales`. If it is missing, EMR makes it, with no tags and no expiry.
                        type: string
                      streamPrefix:
                        description: What the names of the streams begin with.
                        type: string
                    required:
                    - group
                    type: object
                  enabled:
                    description: Set it to false to deliver no logs.
                    type: boolean
                  s3:
                    description: A folder in S3, such as `s3://acme-logs/sales/`.
                    type: string
                type: object
              providerConfigName:
                description: The ProviderConfig to use. If absent, the platform's default, or else `default`.
                type: string
              region:
                description: The AWS region of its jobs. If absent, the platform's default.
                type: string
              tags:
                additionalProperties:
                  type: string
                description: Tags for the role and its policies. The platform's own tags win over these.
                type: object
            type: object
          status:
            description: What it takes to submit a job as the role. A field appears once its source is Ready.
            properties:
              appliedGeneration:
                description: The last `metadata.generation` that AWS was seen to have applied whole.
                type: integer
              deleting:
                description: The composed resources that are being deleted. Each is listed until its provider has finished with it.
                items:
                  description: A composed resource that is being deleted.
                  properties:
                    apiVersion:
                      description: Its API group and version.
                      type: string
                    key:
                      description: Its key in the Composition.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    uid:
                      description: Its uid, which tells it from a later object of the same name.
                      type: string
                  type: object
                type: array
              findings:
                description: Every problem that the function can see, blocking ones first.
                items:
                  description: A problem with the claim, the settings or a composed resource. Status has the first 100, and the condition `Valid` the first 20.
                  properties:
                    check:
                      description: The name of the check that found it.
                      type: string
                    field:
                      description: The path of the field that causes it. Outside the claim, it begins with `settings.`, `environment.`, `input.`, `context[KEY]` or `resources[KEY]`.
                      type: string
                    level:
                      description: |-
                        Whether it holds the claim.

                        - `Block`: Nothing new is made until it is mended. What exists is kept.
                        - `Warn`: It is reported, and the claim goes on.
                        - `Ignore`: It is not reported.
                      enum:
                      - Block
                      - Warn
                      - Ignore
                      type: string
                    message:
                      description: What is wrong, and the fix.
                      type: string
                  required:
                  - level
                  - field
                  - check
                  - message
                  type: object
                type: array
              monitoringConfiguration:
                description: The places that the role may log to, as a request's `configurationOverrides.monitoringConfiguration`.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              roleArn:
                description: |-
                  The role's ARN: a request's `executionRoleArn`.

                  Submit jobs once the claim is Ready. Whoever may submit to the namespace's virtual cluster can run as the role, unless their own policy has the condition `emr-containers:ExecutionRoleArn`.
                type: string
              roleName:
                description: The role's name.
                type: string
              virtualClusterId:
                description: The ID of the namespace's virtual cluster, if it has exactly one in the role's region.
                type: string
            type: object
        type: object
    served: true
