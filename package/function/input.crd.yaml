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
            description: |-
              The names of up to 50 earlier jobs whose successes start this one. It is for a `SparkJob` step with a `name`, and without `run`, `schedule` or `backfill`.

              With `after: [extract]`, this job runs once whenever `extract` succeeds, for the same cause and `$(date)`. With several names, all must succeed for that cause.

              - A successful restart of `extract` counts as the cause that it retried.
              - If this job fails, its `restartPolicy` applies until a newer success is due. To run it again, run `extract` again.
              - Only successes since this list was set or changed count. No cause runs twice, so a renamed `extract` needs a higher `run` or a new tick.
              - Successes queue while this job is busy or held. One is dropped, with the event `SuccessSkipped`, once `extract` has run five more times.
              - Under `Replace`, the newest success cancels the active run and stands for all that wait. A backfill's date is never replaced.
              - While this job is suspended, the successes of ticks pass unused. Others wait.
              - Each date of a backfill of `extract` waits until the later jobs have finished the date before. A tick does not wait.
              - If `extract` is `optional` and has no spec, this job waits.
              - Removing this field starts nothing.

              An earlier job may also be a `JobRun` step. This job is held if a step between them drops the pipeline's context.

              A queued success is lost in a restore that lacks its JobRun, or that drops status before this job has ever run.
            items:
              type: string
            type: array
          apiVersion:
            description: Always `emr.fn.crossplane.io/v1beta1`.
            type: string
          compose:
            description: |-
              What to compose. If absent, the step only governs earlier steps' resources, and reports through the condition `Governed`.

              Every step puts the platform's tags and boundary on what earlier steps desire, so put one last:

              - A kind of provider-aws or provider-upjet-aws gets the tags, if it takes any. An IAM Role or User gets the boundary.
              - The volumes of an EC2 instance, and what a launch template launches, get the tags at creation. What other kinds make in turn does not.
              - A JobRun of provider-emr gets the tags until its request is frozen.
              - A resource with `managementPolicies: [Observe]` is left alone.
              - Another boundary or a missing required tag is fatal, unless the resource is in that state already. The platform's boundary then replaces the other.
              - A new resource is fatal while the settings are unusable.

              Later steps may add tags, labels and annotations to this step's resources. If one changes a trust policy or a policy's document, no run starts.

              - `SparkJob`: A SparkJob: a job's runs, with its role and a place for its logs.
              - `SparkRole`: A SparkRole: a role for jobs, whoever submits them.
              - `JobRun`: An EMRContainer's Spark job, with its role, policies and output bucket.
              - `VirtualCluster`: An EMR virtual cluster for the claim's namespace, with the RBAC that EMR needs there.
              - `IRSA`: A role for one service account, with its policies attached, and that service account.
              - `IRSARoleOnly`: Only a role for service accounts.
              - `S3ReadPolicy`: A policy that reads a bucket, attached to a role.
              - `S3WritePolicy`: A policy that writes to a bucket, attached to a role.
              - `Bucket`: A private, encrypted bucket.
              - `Cluster`: An EMR cluster on EC2, with its roles, log bucket and steps. It needs the Upjet provider.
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
            description: |-
              Values for claims that give none. Every namespace may use them without an entry in `guardrails.allow`. They win over the same keys in Crossplane's environment, which do need an entry.

              In `logs` and the values of `sparkConf`, `$(namespace)` stands for the claim's namespace. Unless `unrestricted`, each place that is written to must contain it. Each place counts as an entry for that namespace alone, unless its name clashes.

              Changing a default revokes nothing. A SparkJob's own role keeps the old places until its run ends. A SparkRole moves at once.
            properties:
              awsAccountID:
                description: The AWS account.
                type: string
              eksOIDC:
                description: The EKS cluster's OIDC issuer.
                type: string
              kubernetesProviderConfigName:
                description: provider-kubernetes's ProviderConfig. If absent, `default`. Another name from the environment needs an entry in `providerConfigNames`.
                type: string
              logs:
                description: Where a SparkJob or SparkRole logs.
                properties:
                  cloudWatch:
                    description: A log group in CloudWatch Logs, such as `/emr/$(namespace)`.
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
                description: The EMR release label. The environment's key `release` counts only if it is such a label, as `emr-7.14.0-latest` is.
                type: string
              rolePrefix:
                description: "What the IAM names of SparkRoles begin with, such as `prod`: up to 32 letters, digits and hyphens, and not `emr`. A SparkRole needs it. Two control planes on one account must not share it. An existing role keeps its name."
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
            description: |-
              What becomes of an EMRContainer's JobRun once its job has ended. If absent, `Retire`.

              Ended JobRuns are deleted even while a mistake in the settings holds the claim. That stops if the settings are missing, or have an unknown or mistyped field.

              - `Retire`: It is deleted, once its outcome is in the ledger. Under provider-emr the latest stays.
              - `Keep`: It stays, so that a migrated claim can be rolled back. provider-aws submits it again when AWS forgets the job.
            enum:
            - Retire
            - Keep
            type: string
          guardrails:
            description: Rules that a claim cannot loosen.
            properties:
              allow:
                description: |-
                  The allow-list: what the claims of each namespace may use. All entries that match a namespace add up, and an absent list allows nothing. A claim may also use the defaults, its own bucket, its namespace's virtual cluster and AWS's samples. An entry is a limit, not a grant.

                  In every list but `kinds`, a value is a pattern:

                  - `*` matches any run of characters.
                  - `$(namespace)` stands for the claim's namespace, in up to 500 patterns. A composite without a namespace gets none of them.
                  - `$(account)` stands for `awsAccountID` of the claim's target, or else of `defaults`. Each of those must then have one.
                  - `acme-$(namespace)-*` is refused, since `sales` would reach the names of `sales-eu`. `$(namespace)_*` is fine, as no namespace has `_`, `/` or `.` in its name.
                  - A derived name ends in a hyphen and 12 hex digits. In the lists of places, buckets, policies and roles, a pattern matches one only by spelling out those digits. An account ID that the settings or the claim name is exempt.
                  - `role/prod_*` matches only the namespace's own SparkRoles, under the present `rolePrefix`. Another's must be spelt out, as in `role/prod_hr_*`.

                  Under `s3://acme-$(namespace)/`, a namespace called `logs` would own `acme-logs`. If the settings name that bucket elsewhere, this is a clash. The pattern then yields nothing for that namespace: its claim is held, and nothing is revoked.

                  - An overlap with the defaults, a target, the boundary or another entry clashes, unless every namespace has it. So do a derived name and the Glue database `default`.
                  - Listing the namespace by name in the pattern's entry ends such a clash. So does listing it in the other entry, unless `ReadOnly` would become writable.
                  - If two patterns yield one name, the one with more fixed text around `$(namespace)` wins.
                  - An entry that spells the place out always gives it. That is the only remedy for a default place.

                  Narrowing the list holds each claim that asks for what is gone, and revokes at its next reconcile, even under a running job:

                  - A permission is removed whole, even if a folder below it is still allowed. A cluster loses the key of its disks once that is `ReadOnly`.
                  - An attached policy is detached.
                  - Anything else that exists stays, such as a role's trust or a subnet. A cluster with such a network or role takes no new step.
                  - A grant that was never on record as allowed, such as a migrated claim's, stays. No new run, launch or step starts while the role has it.
                  - A paused composite, one pinned to a revision without this function, and a role that outlived its claim lose nothing.

                  Removing `allow` revokes nothing. To revoke everything, write `allow: []`.

                  Each revocation has the event `Revoked`. Put the entry back, and the grants return. A claim only gets a warning, and is not held, if all that it loses is a grant that Spark's properties imply, or a file in a submitted step's arguments.
                items:
                  description: "An entry: what the claims of some namespaces may use."
                  properties:
                    assumeRoleArns:
                      description: Roles, for `access.assumeRoleArns`. One needs an entry even under `unrestricted`.
                      items:
                        type: string
                      type: array
                    awsAccountIDs:
                      description: AWS accounts that a role may trust.
                      items:
                        type: string
                      type: array
                    bucketNames:
                      description: Names that an ObjectStorage may give its bucket. A provider takes over any existing bucket of that name.
                      items:
                        type: string
                      type: array
                    eksClusterNames:
                      description: EKS clusters that the namespace may make its virtual cluster on.
                      items:
                        type: string
                      type: array
                    eksOIDCs:
                      description: OIDC issuers that a role may trust.
                      items:
                        type: string
                      type: array
                    executionRoleArns:
                      description: Existing roles that a SparkJob may run as, with `roleArn`. Such a job has all that the role has, whatever the other lists say.
                      items:
                        type: string
                      type: array
                    glueDatabases:
                      description: Glue databases. `orders` or `*` matches only in the claim's own account, and `444455556666:orders` in that one.
                      items:
                        type: string
                      type: array
                    instanceTypes:
                      description: A cluster's instance types, such as `m6i.*`. Any is allowed if no entry for the namespace lists one. Narrowing this holds a cluster that runs on another type.
                      items:
                        type: string
                      type: array
                    kinds:
                      description: |-
                        The kinds that a job may bring in `resources`, matched exactly. Listing one asserts that it is namespaced. Unlisting one holds the claim, and its objects stay. The check `not-allowed` has the kinds that are refused even when listed.

                        List only kinds of which the team may change every object in its namespace. Mind what a kind can do: a Pod can use any ServiceAccount and Secret there.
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
                            description: The type of the condition that must be True before the job starts. If absent, `Exists`, which waits for none.
                            type: string
                        required:
                        - apiVersion
                        - kind
                        type: object
                      type: array
                    kmsKeyArns:
                      description: KMS keys. Those of a job's logs and of a cluster's security configuration need `ReadWrite`.
                      items:
                        type: string
                      type: array
                    listSiblings:
                      description: |-
                        Whether a role that is granted a folder under `s3` may see the names of keys beside it. Spark needs that to open a folder that `s3` names exactly.

                        A writer then also sees the names of the whole bucket's unfinished uploads.
                      type: boolean
                    logGroups:
                      description: Log groups in CloudWatch Logs, by name, that a job may write its logs to. They need no `mode`.
                      items:
                        type: string
                      type: array
                    mode:
                      description: |-
                        Whether `s3`, `glueDatabases` and `kmsKeyArns` may also be written. It is required with any of them.

                        - `ReadOnly`: Reading and decrypting.
                        - `ReadWrite`: Also writing, deleting and encrypting.
                      enum:
                      - ReadOnly
                      - ReadWrite
                      type: string
                    namespaces:
                      description: The namespaces that this entry is for, as names or patterns with `*`. It is required. A composite without a namespace has only the entries for `*`.
                      items:
                        type: string
                      type: array
                    policyArns:
                      description: Existing managed policies. They are attached unread, so only the boundary limits them.
                      items:
                        type: string
                      type: array
                    providerConfigNames:
                      description: ProviderConfigs that a claim may name. `default` is allowed while no entry lists any and the platform has no default.
                      items:
                        type: string
                      type: array
                    readSecretArns:
                      description: Secrets in Secrets Manager, for `access.secretArns`.
                      items:
                        type: string
                      type: array
                    releases:
                      description: EMR release labels, such as `emr-7.*`. Any is allowed if no entry for the namespace lists one. The default release needs no entry.
                      items:
                        type: string
                      type: array
                    roleArns:
                      description: Existing roles and instance profiles, for clusters. One needs an entry even under `unrestricted`.
                      items:
                        type: string
                      type: array
                    s3:
                      description: |-
                        S3 URIs, each with all that lies below it. They limit every place that a claim names or implies.

                        Bucket and key are matched apart. So `s3://*-data/` covers `s3://hr-data/`, and not `s3://secrets/my-data/`.

                        To open a folder, Spark needs a listing that also shows the names beside it. For a grant on `s3://lake/raw/orders/`:

                        - With `s3://lake/` here, Spark opens the folder, and a writer may list the bucket's unfinished uploads.
                        - With `s3://lake/raw/`, Spark opens the folder. S3A's committers do without that list.
                        - With `s3://lake/raw/orders/`, Spark opens only what is below the folder, unless the entry has `listSiblings`.
                      items:
                        type: string
                      type: array
                    secretArns:
                      description: Secrets that a cluster may name, in any field. A step or configuration may also name one that the cluster's `access` declares.
                      items:
                        type: string
                      type: array
                    securityConfigurations:
                      description: |-
                        The names of existing security configurations that a cluster may use.

                        One can map roles and use keys, so list only those that suit the team.
                      items:
                        type: string
                      type: array
                    securityGroupIds:
                      description: Security groups that a cluster may use, its additional ones included.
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
                      description: |-
                        Tags for all that these namespaces make. They win over a claim's own, and no other namespace may use them. In a value, `$(namespace)` stands for the claim's namespace.

                        If two entries give a namespace one key, the one that lists it by name wins, and then the longer pattern. A tie with two values is a mistake, and so is a key that `guardrails.tags` has too.
                      type: object
                    virtualClusterIds:
                      description: Virtual clusters that a job may run in. The namespace's own needs no entry, even when the claim names it.
                      items:
                        type: string
                      type: array
                  type: object
                type: array
              checks:
                additionalProperties:
                  description: |-
                    What a check's findings do.

                    - `Block`: Nothing new is made until it is mended. What exists is kept.
                    - `Warn`: It is reported, and the claim goes on.
                    - `Ignore`: It is not reported.
                  enum:
                  - Block
                  - Warn
                  - Ignore
                  type: string
                description: "The level of each named check, in place of its default, as in `{plain-password: Block}`. A fixed level cannot be changed."
                type: object
              permissionsBoundaryArn:
                description: |-
                  The permissions boundary of every IAM role and user, existing ones included. A claim or an earlier step may name only the same one.

                  `$(account)` stands for the role's account. For an earlier step's role, that needs `awsAccountID` in its target or in `defaults`.
                type: string
              requiredTags:
                description: Tags that every such resource must have. The platform's own tags count.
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
                description: The IAM path of new roles, such as `/data/`. Earlier steps' roles keep their own.
                type: string
              tags:
                additionalProperties:
                  type: string
                description: |-
                  Tags for every resource that takes them. They win over a claim's and a resource's own, whatever the key's case.

                  A new tag reaches existing resources, even of a held claim. A submitted JobRun or step, and a held cluster, do not get it.

                  provider-aws tags a bucket just after creating it. Where a policy forbids untagged buckets, name an existing place instead.
                type: object
              unrestricted:
                description: |-
                  Lets any claim use whatever it names, `AdministratorAccess` included. It is for a control plane with one team.

                  `kinds`, `roleArns`, `executionRoleArns`, `assumeRoleArns` and Kerberos secrets still need an entry in `allow`. `instanceTypes` and `releases` still apply.

                  Its grants count as allowed, and so can be revoked. Write every team's entries in the same edit that removes this field.
                type: boolean
            type: object
          kind:
            description: Always `Input`.
            type: string
          metadata:
            type: object
          name:
            description: |-
              Sets the step apart, so that several fit in one pipeline. Up to 20 lower-case letters, digits and hyphens, which may not begin like `step-1-`. With `name: load`:

              - Resource keys begin with `load/`, and names in AWS have `-load-` in them.
              - Status is under `status.load`, and in the context under `emr.fn.crossplane.io/load`.
              - Conditions are `LoadValid` and so on. Connection details begin with `load.`.
              - A blocking finding holds only this step.
              - `roleRef.name: load` finds this step, if it is an earlier SparkRole, before it looks for a claim.

              Renaming or removing a step deletes its resources and cancels its run. A renamed step runs as a new job.
            type: string
          namespaceFrom:
            description: |-
              The field that names the namespace, such as `spec.team`. It is only for a composite that has no namespace and no claim. Whoever may create such a composite can act as any namespace.

              The first accepted value is kept. If the field later differs or is missing, the step is held and keeps its grants.
            type: string
          optional:
            description: Whether the step does nothing and says nothing while `specFrom` finds no spec and it has made nothing.
            type: boolean
          providers:
            description: Which providers make the resources.
            properties:
              aws:
                description: |-
                  The provider of new IAM and S3 resources. If absent, `Contrib`. A cluster and the namespaced kinds always use Upjet.

                  - `Contrib`: crossplane-contrib/provider-aws.
                  - `Upjet`: crossplane-contrib/provider-upjet-aws, with cluster-scoped resources.
                enum:
                - Contrib
                - Upjet
                type: string
              jobs:
                description: |-
                  The provider of an EMRContainer's new runs. An existing JobRun keeps its provider, and a SparkJob always uses provider-emr.

                  If absent, provider-emr, and new runs are held until it is installed. `EMR` skips that check, so set it only once the provider is there.

                  provider-aws differs from provider-emr in these ways:

                  - It sends no `configurationOverrides`, so `spark-defaults` are passed as `--conf`.
                  - It cancels a job only when its JobRun is deleted. A job that finishes just then may show as `Cancelled`.
                  - It submits a job again if AWS's reply is lost, or if the JobRun is still there when AWS forgets the job. That can follow a long outage or a restore.
                  - A JobRun that is deleted by hand can run twice, so never delete one.

                  - `EMR`: provider-emr, which the platform says is installed.
                  - `Contrib`: crossplane-contrib/provider-aws. It cannot send log settings or run SQL, and can run a job twice.
                enum:
                - EMR
                - Contrib
                type: string
            type: object
          readyWhen:
            description: |-
              What a `SparkJob` or `JobRun` must have done before the composite is Ready. If absent, it is enough that it has not failed.

              - `Succeeded`: Its latest run has succeeded.
            enum:
            - Succeeded
            type: string
          settingsFrom:
            description: |-
              An EnvironmentConfig whose `data` holds the settings, in place of `providers`, `defaults`, `targets`, `finishedRuns` and `guardrails` here.

              The EnvironmentConfig must exist, and an unknown field in it is an error. An edit reaches each claim at its next reconcile. While the settings are missing or have a mistake, every claim is held and nothing is revoked.

              Settings that stand in the input itself stay with the Composition's revision, so an old revision keeps its old rules.
            type: string
          specFrom:
            description: |-
              Where the spec is, if it is not the composite's own. It has the fields of the blueprint's claim, and an unknown one blocks.

              While the spec is missing, the step is held. It starts and deletes nothing, and a running job goes on.
            properties:
              contextKey:
                description: A key of the pipeline's context, which an earlier step sets.
                type: string
              fieldPath:
                description: A field of the observed composite, such as `spec.load`. Beside `contextKey`, a field of that key's value.
                type: string
            type: object
          targets:
            description: |-
              Up to 100 sets of defaults, each for the claims that use one provider config, such as another account's. Each needs `providerConfigName`.

              - What a target leaves out comes from `defaults`, each place for logs and each Spark property separately. `awsAccountID` does not: it is learnt from the claim's first policy.
              - A namespace needs the target's name in `providerConfigNames`. The target's account, issuer and places then need no entry, for claims that use it.
              - A claim that changes target is held and keeps its grants. Make a new claim.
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
                  description: provider-kubernetes's ProviderConfig. If absent, `default`. Another name from the environment needs an entry in `providerConfigNames`.
                  type: string
                logs:
                  description: Where a SparkJob or SparkRole logs.
                  properties:
                    cloudWatch:
                      description: A log group in CloudWatch Logs, such as `/emr/$(namespace)`.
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
                  description: The EMR release label. The environment's key `release` counts only if it is such a label, as `emr-7.14.0-latest` is.
                  type: string
                rolePrefix:
                  description: "What the IAM names of SparkRoles begin with, such as `prod`: up to 32 letters, digits and hyphens, and not `emr`. A SparkRole needs it. Two control planes on one account must not share it. An existing role keeps its name."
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
            description: |-
              Up to 50 keys of resources, such as `lake/s3-bucket`, that must be Ready before a run, launch or cluster step starts. It is for `SparkJob`, `JobRun` and `Cluster`. Roles and policies are made meanwhile, and a started run is left alone.

              A resource is Ready if an earlier step marks it so. If none marks it either way, its `Ready` condition decides. So an earlier step must mark a ConfigMap.
            items:
              type: string
            type: array
        required:
        - apiVersion
        - kind
        type: object
    served: true
    storage: true
