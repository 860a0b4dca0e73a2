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
                description: The data that the job may use, beyond its own files and output. If absent, it may read its entry point's whole bucket only where the platform is `unrestricted`.
                properties:
                  assumeRoleArns:
                    description: ARNs of the roles to assume. The platform must list each one.
                    items:
                      type: string
                    type: array
                  glue:
                    description: Databases in a Glue catalog of the claim's region. Their data needs its own S3 entry.
                    properties:
                      read:
                        description: Databases whose tables and partitions may be read.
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
                    description: ARNs of the KMS keys that the data is encrypted with.
                    items:
                      type: string
                    type: array
                  policyArns:
                    description: ARNs of existing managed policies to attach.
                    items:
                      type: string
                    type: array
                  read:
                    description: S3 URIs to read and list, each with all that lies below it. `*` is not a wildcard.
                    items:
                      type: string
                    type: array
                  secretArns:
                    description: Whole ARNs of the secrets in Secrets Manager to read.
                    items:
                      type: string
                    type: array
                  write:
                    description: S3 URIs to read, list, write and delete in.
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
                    description: How often EMR may start the driver within one run. It needs emr-6.9.0 or later.
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  passOutputUri:
                    description: Whether the output URI is passed before the other arguments. It is required beside `sparkEntryPointArgs`, and true if both are absent.
                    type: boolean
                  release:
                    description: The EMR release label, such as `emr-7.14.0-latest`. If absent, the platform's default, or else `emr-6.4.0-latest` with a warning.
                    type: string
                  run:
                    description: "The run's number, 1 if absent. Raise it to run the job again: nothing else does. A claim that crossplane-on-eks never started waits until it is set."
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  sparkConf:
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                    description: Spark properties, as strings, numbers or booleans. They win over a `--conf` in `sparkSubmitParameters`, and may not contradict another option there, such as `--executor-memory`.
                    type: object
                  sparkEntryPoint:
                    description: "The script, jar or `.sql` file to run: an S3 URI, or `local://` for a file in the image."
                    type: string
                  sparkEntryPointArgs:
                    description: The job's arguments, in order.
                    items:
                      type: string
                    type: array
                  sparkSubmitParameters:
                    description: Options for `spark-submit`, passed on as written, but on one line. The files that they name in S3 become readable.
                    type: string
                  suspend:
                    description: Prepare everything and start nothing. It cancels an active run.
                    type: boolean
                  virtualClusterId:
                    description: The virtual cluster to run in. If absent here and in the spec, the one that Crossplane manages for the claim's namespace, region and provider config.
                    type: string
                required:
                - sparkEntryPoint
                type: object
              outputUri:
                description: The S3 URI to write the output to. If absent, a private bucket is made for it.
                type: string
              permissionsBoundaryArn:
                description: The role's permissions boundary. Where the platform sets one, this must be absent or the same.
                type: string
              resourceConfig:
                description: The region, provider config, tags and deletion policy of the claim's AWS resources.
                properties:
                  deletionPolicy:
                    description: "Whether deleting the claim deletes its AWS resources. Delete if absent. The bucket of a job or cluster always stays. Delete: It is deleted too. Orphan: It stays."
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
                description: Kubernetes objects that the job needs. They are made in the claim's namespace, and the job waits for them.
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
                      description: The entry's name, which `dependsOn` uses. It is the object's too, unless that has its own.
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
                  description: A problem with the claim, the settings or a composed resource.
                  properties:
                    check:
                      description: The name of the check that found it.
                      type: string
                    field:
                      description: The path of the field that causes it.
                      type: string
                    level:
                      description: "Whether it holds the claim. Block: Nothing new is made until it is mended. What exists is kept. Warn: It is reported, and the claim goes on. Ignore: It is not reported."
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
                        description: "The folder with all of them: the submitter's, the driver's and the executors'."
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
                description: "Where the run that the claim asks for has got to. Provisioning: It has not been submitted yet. Suspended: `suspend` holds it back, or crossplane-on-eks never started it and `run` is not set. Submitted: EMR has accepted it. Running: It is running. Succeeded: It completed. Failed: It failed, or AWS forgot it before its end was seen. Cancelling: Cancelling it was asked for, and it may still be running. Cancelled: It was cancelled."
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
                          description: "The folder with all of them: the submitter's, the driver's and the executors'."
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
                description: The virtual cluster's ID.
                type: string
              writePolicyArn:
                description: The ARN of the policy that writes the output. Only in the old layout is it another one.
                type: string
            type: object
        type: object
    served: true
