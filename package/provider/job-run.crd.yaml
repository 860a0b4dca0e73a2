# Generated from provider/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jobruns.containers.emr.crossplane.io
spec:
  group: containers.emr.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    kind: JobRun
    listKind: JobRunList
    plural: jobruns
    singular: jobrun
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: REASON
      type: string
    - jsonPath: .status.atProvider.state
      name: STATE
      type: string
    - jsonPath: .status.atProvider.id
      name: JOB-ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          One job on EMR on EKS. It is started at most once, whatever fails on the way.

          The object's name, of up to 64 characters, identifies the run. A JobRun that is made again adopts its first job while EMR lists it, so use another name to run again.

          The annotation `crossplane.io/paused: "true"` stops all work, the timeout included. To watch a job that was started elsewhere, put its ID in `crossplane.io/external-name`. Also set `deletionPolicy: Orphan`, unless deleting the JobRun is to cancel that job.
        properties:
          metadata:
            type: object
          spec:
            description: |-
              One job on EMR on EKS. It is started at most once, whatever fails on the way.

              The object's name, of up to 64 characters, identifies the run. A JobRun that is made again adopts its first job while EMR lists it, so use another name to run again.

              The annotation `crossplane.io/paused: "true"` stops all work, the timeout included. To watch a job that was started elsewhere, put its ID in `crossplane.io/external-name`. Also set `deletionPolicy: Orphan`, unless deleting the JobRun is to cancel that job.
            properties:
              deletionPolicy:
                description: |-
                  What deleting this object does to an active job. Without one, `Delete`.

                  - `Delete`: The job is cancelled, and the object stays until EMR has ended it.
                  - `Orphan`: The job goes on.
                enum:
                - Delete
                - Orphan
                type: string
              forProvider:
                description: |-
                  What to run, where, and when to stop it. StartJobRun's fields are sent as they are, and EMR judges their values.

                  - From the first try to start the job, the request is frozen: only `timeout` and `cancel` can change.
                  - It thaws if AWS refuses it and no earlier try went unanswered. An edit is then sent at once.
                  - A refused request is sent again after 2 seconds, doubling to 5 minutes. Throttling or a full queue waits up to a minute.
                  - After a try that got no answer, the provider only searches for the job for 30 seconds. Then it tries again, or reports a `cancel` as done.
                  - A JobRun with an ID never starts another job. One that has lost its annotations, and whose job AWS has forgotten, is a new run.

                  Replicas of the provider need clocks that agree to within ten seconds. Beyond that, only EMR's client token prevents a second job.
                properties:
                  cancel:
                    description: Cancels the job. One that has not started never starts.
                    type: boolean
                  configurationOverrides:
                    description: The applications' settings, and where the logs go.
                    properties:
                      applicationConfiguration:
                        description: Properties, by classification.
                        items:
                          description: The properties of one classification.
                          properties:
                            classification:
                              description: Which settings these are, such as `spark-defaults`.
                              type: string
                            configurations:
                              description: Classifications inside this one, each with these same three fields.
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            properties:
                              additionalProperties:
                                type: string
                              description: The properties. Put numbers and booleans in quotes.
                              type: object
                          required:
                          - classification
                          type: object
                        type: array
                      monitoringConfiguration:
                        description: Where the logs go.
                        properties:
                          cloudWatchMonitoringConfiguration:
                            description: Delivers the logs to CloudWatch Logs.
                            properties:
                              logGroupName:
                                description: The log group.
                                type: string
                              logStreamNamePrefix:
                                description: What the name of each stream begins with.
                                type: string
                            required:
                            - logGroupName
                            type: object
                          containerLogRotationConfiguration:
                            description: Rotates the containers' log files. It needs emr-6.11.0 or later.
                            properties:
                              maxFilesToKeep:
                                description: How many files are kept, from 1 to 50.
                                maximum: 50
                                minimum: 1
                                type: integer
                              rotationSize:
                                description: The size of a file, from `2KB` to `2GB`.
                                type: string
                            required:
                            - rotationSize
                            - maxFilesToKeep
                            type: object
                          managedLogs:
                            description: The logs that AWS keeps in its own storage.
                            properties:
                              allowAWSToRetainLogs:
                                description: "Whether AWS may keep them: `ENABLED` or `DISABLED`."
                                type: string
                              encryptionKeyArn:
                                description: The KMS key that encrypts them.
                                type: string
                            type: object
                          persistentAppUI:
                            description: "Whether AWS keeps Spark's UI after the job has ended: `ENABLED` or `DISABLED`."
                            type: string
                          s3MonitoringConfiguration:
                            description: Delivers the logs to S3.
                            properties:
                              encryptionKeyArn:
                                description: The KMS key that encrypts them.
                                type: string
                              logUri:
                                description: The folder, such as `s3://acme-logs/spark/`.
                                type: string
                            required:
                            - logUri
                            type: object
                        type: object
                    type: object
                  executionRoleArn:
                    description: The IAM role that the job runs as. Only a job template can stand in for it.
                    type: string
                  jobDriver:
                    description: What to run.
                    properties:
                      sparkSqlJobDriver:
                        description: Runs a file of SQL. It needs emr-6.7.0 or later.
                        properties:
                          entryPoint:
                            description: The URI of the SQL file.
                            type: string
                          sparkSqlParameters:
                            description: The options for `spark-sql`, as one line.
                            type: string
                        type: object
                      sparkSubmitJobDriver:
                        description: Runs a script or a jar.
                        properties:
                          entryPoint:
                            description: The URI of the script or jar.
                            type: string
                          entryPointArguments:
                            description: The application's arguments.
                            items:
                              type: string
                            type: array
                          sparkSubmitParameters:
                            description: The options for `spark-submit`, as one line.
                            type: string
                        required:
                        - entryPoint
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set either sparkSubmitJobDriver or sparkSqlJobDriver
                      rule: has(self.sparkSubmitJobDriver) != has(self.sparkSqlJobDriver)
                  jobTemplateId:
                    description: The job template to start from.
                    type: string
                  jobTemplateParameters:
                    additionalProperties:
                      type: string
                    description: The values of that template's parameters.
                    type: object
                  region:
                    description: The AWS region, such as `eu-west-1`.
                    maxLength: 63
                    pattern: ^[a-z]+(-[a-z0-9]+)+$
                    type: string
                  releaseLabel:
                    description: The EMR release, such as `emr-7.14.0-latest`.
                    type: string
                  retryPolicyConfiguration:
                    description: How often EMR itself starts the driver within this one job.
                    properties:
                      maxAttempts:
                        description: The most times that the driver is started.
                        maximum: 2147483647
                        minimum: 1
                        type: integer
                    required:
                    - maxAttempts
                    type: object
                  serialGroup:
                    description: |-
                      The job does not start while another JobRun of this group, in this namespace, is active.

                      - The oldest goes first, but one that is refused or throttled is overtaken.
                      - An orphaned job does not hold the group up.
                      - A JobRun whose job cannot be searched for does, until it is mended, paused or deleted.
                    maxLength: 253
                    minLength: 1
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    description: The job's tags.
                    type: object
                  timeout:
                    description: How long after EMR has accepted the job it is cancelled, such as `90s`, `45m` or `2h30m`. If absent, there is no limit.
                    maxLength: 26
                    type: string
                    x-kubernetes-validations:
                    - message: write whole hours, minutes and seconds, as in 36h or 2h30m; for no timeout, leave it out
                      rule: self.matches('^([0-9]{1,6}h)?([0-9]{1,8}m)?([0-9]{1,9}s)?$') && self.matches('[1-9]')
                  virtualClusterId:
                    description: The virtual cluster to run in. A namespaced JobRun needs one whose namespace has the name of its own, in any EKS cluster.
                    maxLength: 64
                    pattern: ^[0-9A-Za-z]+$
                    type: string
                required:
                - region
                - virtualClusterId
                type: object
              providerConfigRef:
                description: The ProviderConfig with the credentials. If absent, `default`. A namespaced JobRun may name any ProviderConfig and any execution role. Once a start has been tried, the job is never called about under another AWS account.
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
          status:
            description: What the provider knows of the run.
            properties:
              atProvider:
                description: |-
                  What EMR says of the job.

                  A job that has ended costs no call, and keeps its state when AWS forgets it or a restore drops status.
                properties:
                  arn:
                    description: Its ARN.
                    type: string
                  attempts:
                    description: How often EMR has started its driver.
                    type: integer
                  createdAt:
                    description: When EMR accepted it.
                    type: string
                  failureReason:
                    description: The kind of failure, such as `USER_ERROR`.
                    type: string
                  finishedAt:
                    description: When it ended.
                    type: string
                  id:
                    description: Its ID. A run that was cancelled before it started has none.
                    type: string
                  state:
                    description: "`PENDING`, `SUBMITTED`, `RUNNING` or `CANCEL_PENDING` while it is active. It ends as `COMPLETED`, `FAILED` or `CANCELLED`, or as `LOST` if AWS forgets it first."
                    type: string
                  stateDetails:
                    description: EMR's words on the state, without the job's arguments.
                    type: string
                  timedOut:
                    description: Whether it is cancelled because it passed its `timeout`.
                    type: boolean
                type: object
              conditions:
                description: |-
                  `Ready` says whether the job runs or has completed, and `Synced` whether the provider can do its work.

                  Before there is a job, the reason of `Ready` is `Creating`, `Queued` or `Refused`. An argument or credential that AWS quotes reads `[hidden]`.
                items:
                  description: One aspect of an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, and what to do about it.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that this describes.
                      type: integer
                    reason:
                      description: Why, in one word.
                      type: string
                    status:
                      description: "`True` or `False`."
                      type: string
                    type:
                      description: Which aspect it is.
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  type: object
                type: array
              requestFrozen:
                description: Whether a job may have been started, so that the request can no longer change.
                type: boolean
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.forProvider.configurationOverrides
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.configurationOverrides) ? has(self.spec.forProvider.configurationOverrides) && self.spec.forProvider.configurationOverrides == oldSelf.spec.forProvider.configurationOverrides : !has(self.spec.forProvider.configurationOverrides))"
        - fieldPath: .spec.forProvider.executionRoleArn
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.executionRoleArn) ? has(self.spec.forProvider.executionRoleArn) && self.spec.forProvider.executionRoleArn == oldSelf.spec.forProvider.executionRoleArn : !has(self.spec.forProvider.executionRoleArn))"
        - fieldPath: .spec.forProvider.jobDriver
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.jobDriver) ? has(self.spec.forProvider.jobDriver) && self.spec.forProvider.jobDriver == oldSelf.spec.forProvider.jobDriver : !has(self.spec.forProvider.jobDriver))"
        - fieldPath: .spec.forProvider.jobTemplateId
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.jobTemplateId) ? has(self.spec.forProvider.jobTemplateId) && self.spec.forProvider.jobTemplateId == oldSelf.spec.forProvider.jobTemplateId : !has(self.spec.forProvider.jobTemplateId))"
        - fieldPath: .spec.forProvider.jobTemplateParameters
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.jobTemplateParameters) ? has(self.spec.forProvider.jobTemplateParameters) && self.spec.forProvider.jobTemplateParameters == oldSelf.spec.forProvider.jobTemplateParameters : !has(self.spec.forProvider.jobTemplateParameters))"
        - fieldPath: .spec.forProvider.region
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.region) ? has(self.spec.forProvider.region) && self.spec.forProvider.region == oldSelf.spec.forProvider.region : !has(self.spec.forProvider.region))"
        - fieldPath: .spec.forProvider.releaseLabel
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.releaseLabel) ? has(self.spec.forProvider.releaseLabel) && self.spec.forProvider.releaseLabel == oldSelf.spec.forProvider.releaseLabel : !has(self.spec.forProvider.releaseLabel))"
        - fieldPath: .spec.forProvider.retryPolicyConfiguration
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.retryPolicyConfiguration) ? has(self.spec.forProvider.retryPolicyConfiguration) && self.spec.forProvider.retryPolicyConfiguration == oldSelf.spec.forProvider.retryPolicyConfiguration : !has(self.spec.forProvider.retryPolicyConfiguration))"
        - fieldPath: .spec.forProvider.serialGroup
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.serialGroup) ? has(self.spec.forProvider.serialGroup) && self.spec.forProvider.serialGroup == oldSelf.spec.forProvider.serialGroup : !has(self.spec.forProvider.serialGroup))"
        - fieldPath: .spec.forProvider.tags
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.tags) ? has(self.spec.forProvider.tags) && self.spec.forProvider.tags == oldSelf.spec.forProvider.tags : !has(self.spec.forProvider.tags))"
        - fieldPath: .spec.forProvider.virtualClusterId
          message: cannot change, since the job may have started; make a JobRun of another name, or if AWS is refusing this one, try again
          reason: FieldValueForbidden
          rule: "!(has(oldSelf.status) && has(oldSelf.status.requestFrozen)) || (has(oldSelf.spec.forProvider.virtualClusterId) ? has(self.spec.forProvider.virtualClusterId) && self.spec.forProvider.virtualClusterId == oldSelf.spec.forProvider.virtualClusterId : !has(self.spec.forProvider.virtualClusterId))"
        - message: metadata.name becomes the job's name in EMR, which has at most 64 characters
          rule: size(self.metadata.name) <= 64
    served: true
    storage: true
    subresources:
      status: {}
