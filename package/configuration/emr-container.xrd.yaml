# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xemrcontainers.awsblueprints.io
spec:
  claimNames:
    kind: EMRContainer
    plural: emrcontainers
  defaultCompositionRef:
    name: job-run.emr-containers.awsblueprints.io
  group: awsblueprints.io
  names:
    kind: XEMRContainer
    plural: xemrcontainers
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Valid')].status
      name: VALID
      type: string
    - jsonPath: .status.phase
      name: PHASE
      type: string
    - jsonPath: .status.job.run
      name: RUN
      type: integer
    - jsonPath: .status.job.id
      name: JOB-ID
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A Spark job on EMR on EKS with the role, policies and bucket that it needs, or a virtual cluster to run such jobs in. The Composition decides which.
        properties:
          spec:
            description: A Spark job on EMR on EKS with the role, policies and bucket that it needs, or a virtual cluster to run such jobs in. The Composition decides which.
            properties:
              access:
                description: |-
                  The data that the job may use, beyond its own files and output, as on a SparkJob. If absent under `unrestricted`, the job may read its entry point's whole bucket. `access: {}` narrows that to the file.

                  A job migrated from crossplane-on-eks can have neither this nor `outputUri`. It reads its entry point's whole bucket, which the allow-list must cover. Any EMR job in the namespace may assume its role.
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
              eksClusterName:
                description: The EKS cluster that a virtual cluster is made on. It has no effect on a job.
                type: string
              eksOIDC:
                description: "The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the platform's default."
                type: string
              jobParams:
                description: What to run, and when.
                properties:
                  configurationOverrides:
                    description: As in EMR's API, as a structure or as text. The role is granted the places for logs that it names. Under provider-aws only `spark-defaults` can be sent.
                    x-kubernetes-preserve-unknown-fields: true
                  maxAttempts:
                    description: How often EMR may start the driver within one run. If absent, once. It needs emr-6.9.0 or later.
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  passOutputUri:
                    description: Whether the output URI is passed before the other arguments. Most scripts expect false. It is required beside `sparkEntryPointArgs`, and true if both are absent. A `.sql` file takes no arguments, and so no output URI.
                    type: boolean
                  release:
                    description: The EMR release label, such as `emr-7.14.0-latest`. If absent, the platform's default, or else `emr-6.4.0-latest` with a warning.
                    type: string
                  run:
                    description: |-
                      The run's number. If absent, 1. Raise it to run the job again: nothing else does. Numbers may be skipped. A claim that crossplane-on-eks never started waits until it is set.

                      - A higher run waits for the active one to end.
                      - A run that AWS refuses is tried again with your edits. To change its region, provider config or virtual cluster, raise this too.
                      - A run whose submission got no answer takes no edit, since it may be running. Suspend it to give it up.

                      A number can still run twice if nothing knows of its run:

                      - The claim is deleted and made again, or restored from a backup that is older than the run.
                      - Its JobRun is deleted by hand before the function has seen it start, and its virtual cluster is then edited or AWS forgets the job.
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  sparkConf:
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                    description: Spark properties, as strings, numbers or booleans, ranked as on a SparkJob. They win over a `--conf` in `sparkSubmitParameters`, and may not contradict another option there, such as `--executor-memory`.
                    type: object
                  sparkEntryPoint:
                    description: "The script, jar or `.sql` file to run: an S3 URI, or `local://` for a file in the image. Up to 256 characters."
                    type: string
                  sparkEntryPointArgs:
                    description: The job's arguments, in order, with the limits of a SparkJob's `args`.
                    items:
                      type: string
                    type: array
                  sparkSubmitParameters:
                    description: Options for `spark-submit`. Line breaks outside quotes become spaces, and `#` starts no comment. The files that they name in S3 become readable.
                    type: string
                  suspend:
                    description: |-
                      Prepares everything and starts nothing. It cancels an active run, whose number then counts as used. Lifting it starts only a run that never had a JobRun.

                      The phase is `Cancelling` until EMR has ended the job. A job that finishes first shows its real end. Deleting the JobRun instead also shows `Cancelled`, even under `Orphan`, where the job goes on in EMR.
                    type: boolean
                  virtualClusterId:
                    description: The virtual cluster to run in. If absent here and in the spec, the one that Crossplane manages for the claim's namespace, region and provider config.
                    type: string
                required:
                - sparkEntryPoint
                type: object
              outputUri:
                description: The S3 URI to write the output to. If absent, `job_output` in a new private bucket.
                type: string
              permissionsBoundaryArn:
                description: The role's permissions boundary. Where the platform sets one, this must be absent or the same.
                type: string
              resourceConfig:
                description: |-
                  The region, provider config, tags and deletion policy of the claim's AWS resources.

                  The role, policies and bucket stay where they were made. Only a new run follows another provider config.

                  `deletionPolicy` can be set at any time, on a held claim too.
                properties:
                  deletionPolicy:
                    description: |-
                      Whether deleting the claim deletes its AWS resources. Delete if absent. The bucket of a job or cluster always stays.

                      - `Delete`: It is deleted too.
                      - `Orphan`: It stays.
                    enum:
                    - Delete
                    - Orphan
                    type: string
                  name:
                    description: The bucket's name, on an ObjectStorage claim. It has no effect on other kinds.
                    type: string
                  providerConfigName:
                    description: The AWS ProviderConfig to use. If absent, the platform's default, or else `default`.
                    type: string
                  region:
                    description: The AWS region, such as `eu-west-1`.
                    type: string
                  tags:
                    description: Tags for every resource that takes them. The platform's own tags win over these.
                    items:
                      description: A tag.
                      properties:
                        key:
                          description: Up to 128 letters, digits, spaces and `_.:/=+-@`.
                          type: string
                        value:
                          description: Up to 256 of the same characters.
                          type: string
                      required:
                      - key
                      - value
                      type: object
                    type: array
                required:
                - region
                type: object
              resources:
                description: Up to 200 Kubernetes objects that the job waits for, as on a SparkJob.
                items:
                  description: A Kubernetes object that a job needs. The platform must list its kind.
                  properties:
                    dependsOn:
                      description: The entries that must be Ready before this one is made.
                      items:
                        type: string
                      type: array
                    inlined:
                      description: The object as YAML text, in place of `manifest`.
                      type: string
                    manifest:
                      description: The object. Of its metadata, only the name, labels and annotations pass.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      description: The entry's unique name, which `dependsOn` uses. It is the object's too, unless that has its own.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              virtualClusterId:
                description: The virtual cluster to run in, unless `jobParams.virtualClusterId` is set.
                type: string
            required:
            - resourceConfig
            type: object
          status:
            description: What has been made, and how the job is doing. A field appears once its source is Ready.
            properties:
              accountId:
                description: The AWS account that the role and policies are in.
                type: string
              bucketArn:
                description: The ARN of the output bucket.
                type: string
              bucketName:
                description: The name of the output bucket.
                type: string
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
              job:
                description: The latest run that was submitted or cancelled.
                properties:
                  failureReason:
                    description: EMR's reason for a failure.
                    type: string
                  id:
                    description: EMR's ID for it. Absent if it was withdrawn before EMR accepted it.
                    type: string
                  logs:
                    description: Where its logs are, if it has log settings.
                    properties:
                      cloudWatchGroup:
                        description: The log group in CloudWatch Logs.
                        type: string
                      cloudWatchStream:
                        description: The stream with the driver's standard output. The one for standard error ends in `stderr`.
                        type: string
                      driverStderr:
                        description: The file with the driver's standard error, which has Spark's own log.
                        type: string
                      driverStdout:
                        description: The file with the driver's standard output.
                        type: string
                      s3:
                        description: The folder with all of the logs. Start here if the driver never started, or if `maxAttempts` or log rotation has moved its files.
                        type: string
                    type: object
                  run:
                    description: The value of `jobParams.run` that started it.
                    minimum: 0
                    type: integer
                  state:
                    description: EMR's state, as last seen, or CANCELLED once cancelling was asked for. LOST if AWS forgot the job while it was active.
                    type: string
                  stateDetails:
                    description: EMR's account of the state.
                    type: string
                type: object
              outputUri:
                description: Where the latest run that was submitted writes its output. Before the first, where that one will.
                type: string
              phase:
                description: |-
                  Where the run that the claim asks for has got to. While a higher run waits, this is the active run's. The claim is Ready only in `Running` and `Succeeded`, and never while it is suspended or held, or a run waits.

                  - `Provisioning`: It has not been submitted yet.
                  - `Suspended`: `suspend` holds it back, or crossplane-on-eks never started it and `run` is not set.
                  - `Submitted`: EMR has accepted it.
                  - `Running`: It is running.
                  - `Succeeded`: It completed.
                  - `Failed`: It failed, or AWS forgot it before its end was seen.
                  - `Cancelling`: Cancelling it was asked for, and it may still be running.
                  - `Cancelled`: It was cancelled.
                enum:
                - Provisioning
                - Suspended
                - Submitted
                - Running
                - Succeeded
                - Failed
                - Cancelling
                - Cancelled
                type: string
              readPolicyArn:
                description: "The ARN of the policy that reads the output: the job's first."
                type: string
              roleArn:
                description: The ARN of the job's role.
                type: string
              roleName:
                description: The name of the job's role.
                type: string
              runs:
                description: The last five such runs, oldest first. No number up to the highest is ever started again.
                items:
                  description: One run of the job.
                  properties:
                    failureReason:
                      description: EMR's reason for a failure.
                      type: string
                    id:
                      description: EMR's ID for it. Absent if it was withdrawn before EMR accepted it.
                      type: string
                    logs:
                      description: Where its logs are, if it has log settings.
                      properties:
                        cloudWatchGroup:
                          description: The log group in CloudWatch Logs.
                          type: string
                        cloudWatchStream:
                          description: The stream with the driver's standard output. The one for standard error ends in `stderr`.
                          type: string
                        driverStderr:
                          description: The file with the driver's standard error, which has Spark's own log.
                          type: string
                        driverStdout:
                          description: The file with the driver's standard output.
                          type: string
                        s3:
                          description: The folder with all of the logs. Start here if the driver never started, or if `maxAttempts` or log rotation has moved its files.
                          type: string
                      type: object
                    run:
                      description: The value of `jobParams.run` that started it.
                      minimum: 0
                      type: integer
                    state:
                      description: EMR's state, as last seen, or CANCELLED once cancelling was asked for. LOST if AWS forgot the job while it was active.
                      type: string
                    stateDetails:
                      description: EMR's account of the state.
                      type: string
                  type: object
                type: array
              virtualClusterId:
                description: The virtual cluster's ID. After a restore without status, it comes back only with a JobRun.
                type: string
              writePolicyArn:
                description: The ARN of the policy that writes the output. It differs from `readPolicyArn` only for a job migrated from crossplane-on-eks.
                type: string
            type: object
        type: object
    served: true
