apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xdatapipelines.platform.acme.io
spec:
  group: platform.acme.io
  names: {kind: XDataPipeline, plural: xdatapipelines}
  claimNames: {kind: DataPipeline, plural: datapipelines}
  defaultCompositionRef: {name: data-pipeline.platform.acme.io}
  versions:
  - name: v1alpha1
    served: true
    referenceable: true
    additionalPrinterColumns:
    - {name: EXTRACT, type: string, jsonPath: .status.extract.phase}
    - {name: LOAD, type: string, jsonPath: .status.load.phase}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [scripts, source]
            # A step that has lost its spec is held, and the claim would stay unready.
            x-kubernetes-validations:
            - rule: has(self.target) || !has(oldSelf.target)
              message: target cannot be removed; to stop the pipeline, set suspend
            # The Composition puts the folders into JSON text, so the patterns allow no quotes.
            properties:
              scripts:
                description: The folder that holds extract.py and load.py.
                type: string
                pattern: ^s3://[\w./=-]+/$
              source:
                description: The folder to extract from.
                type: string
                pattern: ^s3://[\w./=-]+/$
              target:
                description: The folder to load into. Without it, the data stays in the landing bucket.
                type: string
                pattern: ^s3://[\w./=-]+/$
              cron:
                description: When to extract, in UTC.
                type: string
                default: "@daily"
              suspend:
                description: Cancels a running extract, and starts no other.
                type: boolean
              replay:
                description: Past dates to run again. Raise `id` to start.
                type: object
                required: [id, from, to]
                properties:
                  id: {type: integer}
                  from: {type: string}
                  to: {type: string}
          status:
            type: object
            properties:
              landingBucketArn:
                description: The bucket that holds the data between the two jobs.
                type: string
              # The rest is from `function-emr status-schema composition.yaml`. `make generate` renews it.
              extract:
                description: The status of the SparkJob step `extract`.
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
              load:
                description: The status of the SparkJob step `load`.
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
              role:
                description: The status of the SparkRole step `role`.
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
