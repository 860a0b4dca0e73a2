# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: sparkjobs.emr.m.crossplane.io
spec:
  defaultCompositionRef:
    name: spark-job.emr.m.crossplane.io
  group: emr.m.crossplane.io
  names:
    kind: SparkJob
    plural: sparkjobs
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Valid')].status
      name: VALID
      type: string
    - jsonPath: .status.phase
      name: PHASE
      type: string
    - jsonPath: .status.job.startedAt
      name: STARTED
      type: date
    - jsonPath: .status.nextRunAt
      name: NEXT-RUN
      type: string
    - jsonPath: .status.conditions[?(@.type=='Succeeded')].reason
      name: REASON
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: |-
          A Spark job on EMR on EKS, with the role that it runs as and a place for its logs.

          Deleting the claim cancels an active run, and deletes the job's own role and policies. Its bucket stays. A claim that is made again is a new job and runs, unless it has `run: 0`.
        properties:
          spec:
            description: |-
              A Spark job on EMR on EKS, with the role that it runs as and a place for its logs.

              Deleting the claim cancels an active run, and deletes the job's own role and policies. Its bucket stays. A claim that is made again is a new job and runs, unless it has `run: 0`.
            properties:
              access:
                description: |-
                  The data that the job's own role may use. It is refused beside `roleRef` or `roleArn`.

                  The files that Spark fetches need no entry, and nor do its logs, event log and checkpoints. The allow-list must still cover them.

                  An active run keeps those grants until it ends. Removing an entry takes effect at once, even under a running job, unless the claim is held. A new run waits until AWS has applied the change.

                  The lists take 200 entries in all. A policy holds 6,144 characters, so further grants go into further policies. A role takes 10, counting `policyArns`. Nothing grants ACLs, object versions, bucket settings, reading CloudWatch Logs, or creating a database.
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
              args:
                description: |-
                  The job's arguments, in order: up to 1,000 strings of up to 10,280 characters, none blank.

                  Here, in `submitParameters` and in `sparkConf`, `$(date)` becomes `2026-07-24` and `$(time)` becomes `2026-07-24T02:00:00+01:00`, with `Z` for a zero offset. Write `$$(` for a plain `$(`.

                  - They give the present schedule's latest tick at or before the run's cause, in its time zone. So a morning rerun gets the night's date.
                  - Without a schedule, they give the time of the request, or when a numbered run was made, in UTC.
                  - They never change a grant. To write to `s3://marts/$(date)/`, put `s3://marts/` in `access.write`.

                  The date is the day on which the tick falls, so a job that works on yesterday's data subtracts the day itself.
                items:
                  type: string
                type: array
              awsAccountID:
                description: The AWS account. If absent, the platform's default, or else the account that the first policy is made in.
                type: string
              backfill:
                description: |-
                  Runs each past tick of some dates, oldest first and one at a time, with its own `$(date)`. That includes ticks that have run before. It needs `schedule`.

                  - If a date fails or is cancelled, the others go on. Under `OnFailure` it has its restarts first. To run it again, wait for the end, then raise `id` and name that date.
                  - A tick, number or request goes ahead of the remaining dates. It waits for the active date, or cancels it under `Replace`.
                  - A date that AWS refuses is tried again until the next tick cancels it.
                  - `suspend` cancels the active date. The rest go on once it is lifted.
                  - Removing this field or lowering `id` ends the backfill for good. The active date finishes, without restarts.

                  Remove it once it has ended, or a claim that is made anew would run it again.
                properties:
                  from:
                    description: The first date, in the schedule's zone, such as `2026-12-01`.
                    type: string
                  id:
                    description: A backfill begins when this is higher than ever before, and replaces what remains of the last. Its ticks are fixed then, so later edits do not change them.
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  to:
                    description: The last date. The dates may have up to 1,000 past ticks.
                    type: string
                required:
                - id
                - from
                - to
                type: object
              backoffLimit:
                description: How often a run is restarted under `OnFailure`. If absent, 3.
                maximum: 2147483647
                minimum: 0
                type: integer
              concurrencyPolicy:
                description: |-
                  What becomes of an active run when another is due. If absent, `Forbid`, or `Replace` under `restartPolicy: Always`. A run that EMR has not accepted yet is cancelled under either.

                  - `Forbid`: It goes on, and the next starts when it has ended.
                  - `Replace`: It is cancelled once the next has all that it needs. The next starts when EMR reports the end.
                enum:
                - Forbid
                - Replace
                type: string
              configurationOverrides:
                description: |-
                  EMR's configuration overrides, as a structure or as JSON or YAML text. They are sent whole. The spellings of the AWS CLI, Step Functions and CloudFormation all work.

                  A classification takes 100 properties of 1 to 1,024 characters. A property of `spark-defaults` that breaks those limits is passed as `--conf`.
                x-kubernetes-preserve-unknown-fields: true
              eksOIDC:
                description: "The EKS cluster's OIDC issuer: bare, as a URL, or as the IAM provider's ARN. If absent, the platform's default."
                type: string
              entryPoint:
                description: |-
                  The script, jar or `.sql` file to run: an S3 URI, or `local://` for a file in the image. Up to 256 characters.

                  A `.sql` file goes to EMR's SQL driver and takes no `args`. Put `-hivevar day=2026-12-01` in `submitParameters`, and read it in the file as `${day}`.
                type: string
              logs:
                description: |-
                  Where the logs go. The first of these that names a place decides both places:

                  - This field, or `monitoringConfiguration` in `configurationOverrides`. Naming one place in both is a finding.
                  - The job's SparkRole.
                  - The platform's `defaults.logs`.
                  - For a job with its own role, `logs/` in a private bucket that outlives the job.

                  A job's own role may put, read and list in the folder, but not delete. It may make the group and its streams, put events there, and list the names of all groups. The folder needs a `ReadWrite` entry in the allow-list's `s3`, and the group one in `logGroups`.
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
              maxAttempts:
                description: How often EMR may start the driver within one run. If absent, once. It needs emr-6.9.0 or later.
                maximum: 2147483647
                minimum: 1
                type: integer
              providerConfigName:
                description: The ProviderConfig to use. If absent, the platform's default, or else `default`.
                type: string
              region:
                description: The AWS region. If absent, the platform's default.
                type: string
              release:
                description: The EMR release label, such as `emr-7.14.0-latest`. If absent, the platform's default.
                type: string
              resources:
                description: |-
                  Up to 200 Kubernetes objects that the job needs, of kinds that the allow-list has. They are made in the claim's namespace, and the job starts once all are Ready.

                  - A claim overwrites an existing object of the same kind and name, and later deletes it. A namespaced SparkJob is held instead.
                  - An edit applies at once, and starts no run.
                  - Removing an entry deletes its object, once no run is active.
                  - Changing an entry's kind or object name holds the claim. Rename the entry instead.

                  A claim's objects are deleted with it, in no particular order, unless they are orphaned. A namespaced job's objects always go with it. If the API server refuses one of those, the job has `Synced=False` and starts no run.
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
              restartPolicy:
                description: |-
                  Whether a run that has ended is started again. If absent, `Never`.

                  A restart is a new run of the claim as it is then, with the `$(date)` of the run that it retries. The first comes after a minute. The wait doubles up to 30 minutes, and starts over after a run that lasted 10.

                  - A newer tick, number or request ends the restarts of the run before it.
                  - Both the policy and limit that the run was submitted with and the present ones must ask for the restart. Once it is ruled out, as by `suspend` under `OnFailure`, no edit brings it back.
                  - A `LOST` run is never restarted, since it may still be running.

                  During the wait, the phase is that of the run that ended.

                  To redeploy a stream, edit it and raise `run`. Otherwise the edit arrives with the next restart. To turn a stream into a scheduled job, first suspend it until it is cancelled, or the ticks wait for ever.

                  - `Never`: It is not.
                  - `OnFailure`: If it failed or timed out, up to `backoffLimit` times.
                  - `Always`: However it ended, even if cancelled in EMR's console. This is for streams, and is refused beside `schedule`.
                enum:
                - Never
                - OnFailure
                - Always
                type: string
              roleArn:
                description: Run as this existing role. The platform must list it in `executionRoleArns`. `function-emr plan` prints the policies that it needs, except for data that only the job's code knows of.
                type: string
              roleRef:
                description: |-
                  Run as this SparkRole of the same namespace, once AWS has applied all of its spec. Without this or `roleArn`, the job gets a role of its own.

                  You can switch at any time. An active run keeps its role, and the job's own role is deleted once no run uses it.
                properties:
                  name:
                    description: The SparkRole's name.
                    type: string
                required:
                - name
                type: object
              run:
                description: |-
                  A number that starts a run when it is higher than ever before. Numbers may be skipped, and 0 asks for none. If absent, 1, or 0 for a job that has or had a schedule.

                  The annotation `emr.crossplane.io/run-requested-at` starts a run too. It takes an RFC 3339 time, counted in whole seconds, later than any that has run. A future time waits.

                  - A number, a request and a tick that wait together make one run, whose cause is the number.
                  - Editing another field starts nothing, and leaves a submitted run as it is.
                  - A run that AWS refuses is tried again with your edits, except those to its region, provider config or virtual cluster.

                  A request that has not run yet does not survive a restore, and must be made again.
                maximum: 2147483647
                minimum: 0
                type: integer
              schedule:
                description: |-
                  The times at which the job runs. Each is called a tick.

                  - If several ticks are due, as after downtime or a long run, only the latest starts. The others get the event `TicksSkipped`.
                  - Once the schedule is added, edited, restored, unpaused or no longer suspended, the next run is at its first tick after now. A waiting tick is dropped.
                  - Removing the schedule starts nothing.
                  - A run that AWS still refuses is cancelled at the next tick, or when the schedule is paused or removed.
                  - If the function's clock is wrong, a tick may run early, but none runs twice.

                  If you remove the schedule of a job that has never run and has no role of its own, set `run: 0`. A restore without status would otherwise take it for a new job.
                properties:
                  cron:
                    description: |-
                      The minute, hour, day of the month, month and day of the week, as in a CronJob. `0 2 * * *` is every day at 02:00.

                      - `@hourly`, `@daily`, `@weekly`, `@monthly` and `@yearly` work too.
                      - Sunday is 0. A line that restricts both kinds of day fires on either.
                      - `@every`, `TZ=` and a line that never fires are refused.
                    type: string
                  paused:
                    description: Lets ticks pass unused. An active run, its restarts and a backfill go on. If absent, false.
                    type: boolean
                  startingDeadline:
                    description: |-
                      How late a tick may start, such as `30m`. At least `10s`. If absent, there is no limit.

                      - A later tick is skipped. The time that `Replace` takes to cancel a run does not count.
                      - A run that AWS has not been seen to accept by then is cancelled, even if it has just begun.
                      - Without Crossplane's realtime compositions, keep it above `--poll-interval`.
                    type: string
                  timeZone:
                    description: |-
                      The IANA zone that `cron` goes by, such as `Europe/Dublin`. If absent, UTC.

                      When the clocks change, a skipped local time runs once, at the change. A repeated one runs only the first time. So an hourly job has one two-hour wait a year.
                    type: string
                required:
                - cron
                type: object
              sparkConf:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                description: |-
                  Spark properties, as strings, numbers or booleans. Quote `"022"`, `"1.10"` and `"off"`, or Kubernetes stores `18`, `1.1` and `false`.

                  Spark takes a property from the first of these that has it:

                  - Its own option in `submitParameters`, such as `--executor-memory`. One that contradicts this map holds a new run.
                  - This map.
                  - The last `--conf` in `submitParameters`.
                  - `spark-defaults` in `configurationOverrides`.
                  - The platform's `defaults.sparkConf`.
                type: object
              submitParameters:
                description: Options for `spark-submit`, or for `spark-sql`. Line breaks outside quotes become spaces, and `#` starts no comment. With `sparkConf`, the line may have 102,400 characters.
                type: string
              suspend:
                description: |-
                  Cancels the active run and starts no other, even on a held claim. All else is still prepared. If absent, false.

                  Lifting it starts a number or request that never got a job in EMR, continues a backfill, and restarts a stream at once. It replays no tick and no other cancelled run.
                type: boolean
              tags:
                additionalProperties:
                  type: string
                description: |-
                  Tags for every resource that takes them. The platform's own tags win over these.

                  With the platform's, there may be 50, or 47 under Upjet.
                type: object
              timeout:
                description: |-
                  How long a run may take after EMR accepts it, such as `90s`, `45m` or `2h30m`. It is then cancelled, and has failed. If absent, the platform's default, except under `restartPolicy: Always`. Without either there is no limit.

                  Setting or changing it reaches the active run. While a newer run waits, only a longer timeout does. Removing it applies from the next run.
                type: string
              virtualClusterId:
                description: |-
                  The virtual cluster to run in. If absent, the one that Crossplane manages for the claim's namespace, region and provider config.

                  Each new run looks that one up. The job waits while it is missing or not Ready, and is held if there are several. One that AWS refused or that is being deleted does not count.

                  A namespaced SparkJob finds only those of its own API group, and so does its `roleRef`.

                  The lookup goes by each VirtualCluster's spec, never by a label. One that was made by hand beside a claim's is noticed only when a run is about to start. Before Crossplane 2.4, a waiting job can take a minute to notice its virtual cluster.
                type: string
            required:
            - entryPoint
            type: object
          status:
            description: |-
              How the job is doing. A field appears once its source is Ready.

              The claim is Ready when it is valid and provisioned, and its latest run has not failed or been cancelled. So a job that has never run can be Ready.
            properties:
              after:
                description: "Only for a pipeline step with `after`: how far it has followed those steps."
                properties:
                  backfill:
                    description: The earliest date of a backfill that it may still have to run, or is running. No later date starts meanwhile.
                    properties:
                      id:
                        description: The backfill's `id`.
                        minimum: 0
                        type: integer
                      tick:
                        description: The tick.
                        type: string
                    required:
                    - id
                    - tick
                    type: object
                  next:
                    description: The cause for which those steps have succeeded, and whose run comes next.
                    type: string
                  since:
                    description: When it first had a spec. Earlier successes do not count.
                    type: string
                  steps:
                    description: The steps that it runs after.
                    items:
                      type: string
                    type: array
                required:
                - steps
                - since
                type: object
              announced:
                description: The first tick that may start a run.
                properties:
                  schedule:
                    description: A digest of the schedule.
                    type: string
                  tick:
                    description: The tick.
                    type: string
                  uid:
                    description: The composite's uid.
                    type: string
                required:
                - tick
                type: object
              backfill:
                description: The latest backfill. At its end, the event `BackfillEnded` names the dates that failed. `Ready` and `Succeeded` tell only of the latest run.
                properties:
                  cron:
                    description: The schedule's cron line when it began.
                    type: string
                  failed:
                    description: The dates that failed or were cancelled. If a day has several ticks, each is given with its time.
                    items:
                      type: string
                    type: array
                  from:
                    description: Its first date.
                    type: string
                  id:
                    description: Its `id`.
                    minimum: 0
                    type: integer
                  next:
                    description: The tick that it is running, or runs next. Absent once it has ended.
                    type: string
                  removed:
                    description: True if it was removed from the claim before its end.
                    type: boolean
                  succeeded:
                    description: How many of them have succeeded.
                    minimum: 0
                    type: integer
                  timeZone:
                    description: The schedule's time zone when it began.
                    type: string
                  to:
                    description: Its last date.
                    type: string
                  total:
                    description: How many ticks it runs.
                    minimum: 0
                    type: integer
                type: object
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
              hadSchedule:
                description: True once the job has had a schedule, or has lost its step's `after`. From then on `spec.run` is 0 if absent.
                type: boolean
              job:
                description: The latest run that was submitted or cancelled.
                properties:
                  cause:
                    description: "What started it: `Number/2`, `Request/TIME`, `Tick/TIME`, `Backfill/1/TIME` or `Restart/1/CAUSE`."
                    type: string
                  failureReason:
                    description: EMR's reason for a failure, or TimedOut.
                    type: string
                  finishedAt:
                    description: When it ended.
                    type: string
                  id:
                    description: EMR's ID for it. Absent if it was cancelled before EMR accepted it.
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
                  name:
                    description: The name of its JobRun, and of its job in EMR.
                    type: string
                  placement:
                    description: Where it was submitted.
                    properties:
                      providerConfigName:
                        description: The ProviderConfig.
                        type: string
                      region:
                        description: The AWS region.
                        type: string
                      virtualClusterId:
                        description: The virtual cluster.
                        type: string
                    type: object
                  restart:
                    description: The terms on which it is restarted. Absent if it never is.
                    properties:
                      backoffLimit:
                        description: The `backoffLimit` that it was submitted with.
                        minimum: 0
                        type: integer
                      policy:
                        description: |-
                          The `restartPolicy` that it was submitted with.

                          - `Never`: It is not.
                          - `OnFailure`: If it failed or timed out, up to `backoffLimit` times.
                          - `Always`: However it ended, even if cancelled in EMR's console. This is for streams, and is refused beside `schedule`.
                        enum:
                        - Never
                        - OnFailure
                        - Always
                        type: string
                      waitMinutes:
                        description: How long its restart waits. If the run lasts 10 minutes, the wait is a minute at most. It is 0 for a stream that was suspended.
                        minimum: 0
                        type: integer
                    type: object
                  sequence:
                    description: Its place among the job's runs, counted from 1 whatever their causes.
                    minimum: 0
                    type: integer
                  startedAt:
                    description: When EMR accepted it.
                    type: string
                  state:
                    description: EMR's state, as last seen, or CANCEL_PENDING once cancelling was asked for. LOST if AWS forgot the job while it was active.
                    type: string
                  stateDetails:
                    description: EMR's account of the state, or why it was cancelled.
                    type: string
                  time:
                    description: Its `$(time)`.
                    type: string
                type: object
              lastSuccessAt:
                description: When a run last completed.
                type: string
              nextRunAt:
                description: When the next tick, request or restart is due. It is in the past while a tick waits.
                type: string
              phase:
                description: |-
                  Where the run that the claim asks for has got to.

                  - `Provisioning`: It has not been submitted, or AWS refuses it. The condition `Provisioned` says why.
                  - `Blocked`: A finding holds the claim, and no run is active. The condition `Valid` lists the findings.
                  - `Scheduled`: The time of the first run has not come yet.
                  - `Suspended`: `suspend` holds it back, or no run is asked for.
                  - `Submitted`: EMR has accepted it.
                  - `Running`: It is running.
                  - `Succeeded`: It completed. The condition `Succeeded` is True.
                  - `Failed`: It failed, passed its timeout (`TimedOut`), or was forgotten by AWS (`Lost`). The condition `Succeeded` is False.
                  - `Cancelling`: Cancelling it was asked for, and it may still be running.
                  - `Cancelled`: It has stopped on request. The condition `Succeeded` is False.
                enum:
                - Provisioning
                - Blocked
                - Scheduled
                - Suspended
                - Submitted
                - Running
                - Succeeded
                - Failed
                - Cancelling
                - Cancelled
                type: string
              roleArn:
                description: The ARN of the role that the job runs as. A job's own role trusts only the service accounts that EMR makes for it in the claim's namespace.
                type: string
              runs:
                description: |-
                  The last five such runs, oldest first.

                  Their JobRuns stay, with `cancel: true` once they have ended. If the latest is deleted, its job is cancelled, and it comes back in a form that can start nothing.

                  A JobRun that is deleted before the function has seen it start is made again. It finds its job, unless AWS has forgotten that or the claim has moved.
                items:
                  description: One run of the job.
                  properties:
                    cause:
                      description: "What started it: `Number/2`, `Request/TIME`, `Tick/TIME`, `Backfill/1/TIME` or `Restart/1/CAUSE`."
                      type: string
                    failureReason:
                      description: EMR's reason for a failure, or TimedOut.
                      type: string
                    finishedAt:
                      description: When it ended.
                      type: string
                    id:
                      description: EMR's ID for it. Absent if it was cancelled before EMR accepted it.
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
                    name:
                      description: The name of its JobRun, and of its job in EMR.
                      type: string
                    placement:
                      description: Where it was submitted.
                      properties:
                        providerConfigName:
                          description: The ProviderConfig.
                          type: string
                        region:
                          description: The AWS region.
                          type: string
                        virtualClusterId:
                          description: The virtual cluster.
                          type: string
                      type: object
                    restart:
                      description: The terms on which it is restarted. Absent if it never is.
                      properties:
                        backoffLimit:
                          description: The `backoffLimit` that it was submitted with.
                          minimum: 0
                          type: integer
                        policy:
                          description: |-
                            The `restartPolicy` that it was submitted with.

                            - `Never`: It is not.
                            - `OnFailure`: If it failed or timed out, up to `backoffLimit` times.
                            - `Always`: However it ended, even if cancelled in EMR's console. This is for streams, and is refused beside `schedule`.
                          enum:
                          - Never
                          - OnFailure
                          - Always
                          type: string
                        waitMinutes:
                          description: How long its restart waits. If the run lasts 10 minutes, the wait is a minute at most. It is 0 for a stream that was suspended.
                          minimum: 0
                          type: integer
                      type: object
                    sequence:
                      description: Its place among the job's runs, counted from 1 whatever their causes.
                      minimum: 0
                      type: integer
                    startedAt:
                      description: When EMR accepted it.
                      type: string
                    state:
                      description: EMR's state, as last seen, or CANCEL_PENDING once cancelling was asked for. LOST if AWS forgot the job while it was active.
                      type: string
                    stateDetails:
                      description: EMR's account of the state, or why it was cancelled.
                      type: string
                    time:
                      description: Its `$(time)`.
                      type: string
                  type: object
                type: array
              spent:
                description: The causes that are already used. None of them starts a job again.
                properties:
                  backfill:
                    description: "Only for a pipeline step with `after`: the highest date of a backfill."
                    properties:
                      id:
                        description: The backfill's `id`.
                        minimum: 0
                        type: integer
                      tick:
                        description: The tick.
                        type: string
                    required:
                    - id
                    - tick
                    type: object
                  number:
                    description: The highest value of `spec.run`.
                    minimum: 0
                    type: integer
                  request:
                    description: The latest time in the annotation `emr.crossplane.io/run-requested-at`.
                    type: string
                  ticks:
                    description: The ticks, as a few spans of time.
                    items:
                      description: A span of time in which no tick starts a run again.
                      properties:
                        from:
                          description: Its first tick.
                          type: string
                        to:
                          description: Its last tick.
                          type: string
                      required:
                      - from
                      - to
                      type: object
                    type: array
                type: object
              virtualClusterId:
                description: The virtual cluster's ID.
                type: string
            type: object
        type: object
    served: true
