# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: emrclusters.emr.m.crossplane.io
spec:
  defaultCompositionRef:
    name: cluster.emr.m.crossplane.io
  group: emr.m.crossplane.io
  names:
    kind: EMRCluster
    plural: emrclusters
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Valid')].status
      name: VALID
      type: string
    - jsonPath: .status.phase
      name: PHASE
      type: string
    - jsonPath: .status.cluster.state
      name: STATE
      type: string
    - jsonPath: .status.cluster.launch
      name: LAUNCH
      type: integer
    - jsonPath: .status.cluster.id
      name: CLUSTER-ID
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: |-
          A long-lived EMR cluster on EC2, with its roles, log bucket and steps.

          Edits to tags, `access`, `steps` and the fields marked live apply in place. Removing a live field applies its default. Other edits wait for a higher `launch`.

          Until the provider first tries to create the cluster, any field but the region can be edited. After that, live edits wait until it is up.
        properties:
          spec:
            description: |-
              A long-lived EMR cluster on EC2, with its roles, log bucket and steps.

              Edits to tags, `access`, `steps` and the fields marked live apply in place. Removing a live field applies its default. Other edits wait for a higher `launch`.

              Until the provider first tries to create the cluster, any field but the region can be edited. After that, live edits wait until it is up.
            properties:
              access:
                description: |-
                  The data that the instance role may use. It needs no entry for its logs, or to read these:

                  - A step's `jar`, and the script that it gives a runner as its first argument.
                  - The application of a `spark-submit` step, and the dependencies before it.
                  - In other steps, files with the extension of code, or under such options as `-f`, `-files`, `-libjars` and `-mapper`.
                  - A bootstrap action's script, its first argument, and any argument with an extension.

                  A destination, such as what follows `--dest`, always needs an entry. A cluster keeps the grants that it was launched with, unless they are revoked.

                  What Spark always writes, such as its event log, is granted as on a SparkJob. The lists take 200 entries in all.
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
              applications:
                description: The applications to install, such as `Spark` and `Hive`. If absent, only what EMR always installs.
                items:
                  type: string
                type: array
              awsAccountID:
                description: The AWS account. If absent, the platform's default, or else the account that the first policy is made in.
                type: string
              bootstrapActions:
                description: Up to 16 scripts that each node runs before its applications start.
                items:
                  description: A script that each node runs before its applications start.
                  properties:
                    args:
                      description: Its arguments, in order.
                      items:
                        type: string
                      type: array
                    name:
                      description: Its name in EMR. If absent, `bootstrap-1` and so on.
                      type: string
                    path:
                      description: "The script: an S3 URI, or `file:/` for one on the node."
                      type: string
                  required:
                  - path
                  type: object
                type: array
              configurations:
                description: |-
                  EMR's configuration classifications, as a list or as JSON text, nested at will. Structural keys match in any case. Quote `"022"`, `"1.10"` and `"off"`, or YAML changes them.

                  Give a password as `EMR.secret@PROPERTY: SECRET_ARN`. The service role is granted that secret. If it is under your own KMS key, the key's policy must admit that role.
                x-kubernetes-preserve-unknown-fields: true
              core:
                description: The nodes that run tasks and hold HDFS. Removing `count` keeps the present size.
                properties:
                  bidPrice:
                    description: The most that a group pays for a Spot Instance, in dollars an hour, such as `"0.30"`. If absent, the On-Demand price.
                    type: string
                  count:
                    description: A group's size. If absent, 1, so removing it shrinks a task group to 1. Live.
                    type: integer
                  ebsOptimized:
                    description: Whether a group's instances are EBS-optimised.
                    type: boolean
                  instanceType:
                    description: A group's EC2 instance type.
                    type: string
                  instanceTypes:
                    description: The instance types that a fleet chooses from, up to 30. If any fleet has over five, each fleet without a strategy gets `lowest-price` for On-Demand and `price-capacity-optimized` for Spot.
                    items:
                      description: An instance type that a fleet may choose.
                      properties:
                        bidPercent:
                          description: The most to pay for a Spot Instance, in per cent of the On-Demand price. 100 if absent.
                          type: number
                        instanceType:
                          description: The EC2 instance type.
                          type: string
                        priority:
                          description: Its rank under a prioritized allocation strategy. 0 is the first choice.
                          type: integer
                        volumes:
                          description: The EBS volumes of each instance.
                          items:
                            description: EBS volumes of one size and type.
                            properties:
                              count:
                                description: How many each instance has, 1 if absent.
                                type: integer
                              iops:
                                description: The I/O operations a second of each.
                                type: integer
                              sizeGiB:
                                description: The size of each.
                                type: integer
                              throughput:
                                description: The MiB a second of each, from 125 to 1000. Only for `gp3`.
                                type: integer
                              type:
                                description: "`gp3` if absent."
                                type: string
                            required:
                            - sizeGiB
                            type: object
                          type: array
                        weight:
                          description: The units of capacity that one instance gives, 1 if absent.
                          type: integer
                      required:
                      - instanceType
                      type: object
                    type: array
                  name:
                    description: Its name in EMR, by which a resize finds it. If absent, `primary`, `core`, or `task-1` and so on.
                    type: string
                  onDemandCapacity:
                    description: A fleet's units of On-Demand capacity. If absent, 1 where there is no `spotCapacity`. Live.
                    type: integer
                  onDemandOptions:
                    description: How a fleet gets its On-Demand Instances.
                    properties:
                      allocationStrategy:
                        description: "EMR's strategy: `lowest-price` or `prioritized`."
                        type: string
                    type: object
                  spot:
                    description: Whether a group is made of Spot Instances. If absent, one with a `bidPrice` is.
                    type: boolean
                  spotCapacity:
                    description: A fleet's units of Spot capacity. Live.
                    type: integer
                  spotOptions:
                    description: How a fleet gets its Spot Instances.
                    properties:
                      allocationStrategy:
                        description: EMR's strategy, such as `price-capacity-optimized`.
                        type: string
                      timeoutAction:
                        description: |-
                          What happens then. SWITCH_TO_ON_DEMAND if absent.

                          - `SWITCH_TO_ON_DEMAND`: On-Demand Instances stand in.
                          - `TERMINATE_CLUSTER`: The launch fails.
                        enum:
                        - SWITCH_TO_ON_DEMAND
                        - TERMINATE_CLUSTER
                        type: string
                      timeoutMinutes:
                        description: How long to wait for them at launch, from 5 to 1440. 10 if absent.
                        type: integer
                    type: object
                  volumes:
                    description: The EBS volumes of each of a group's instances.
                    items:
                      description: EBS volumes of one size and type.
                      properties:
                        count:
                          description: How many each instance has, 1 if absent.
                          type: integer
                        iops:
                          description: The I/O operations a second of each.
                          type: integer
                        sizeGiB:
                          description: The size of each.
                          type: integer
                        throughput:
                          description: The MiB a second of each, from 125 to 1000. Only for `gp3`.
                          type: integer
                        type:
                          description: "`gp3` if absent."
                          type: string
                      required:
                      - sizeGiB
                      type: object
                    type: array
                type: object
              customAmiId:
                description: An AMI to use in place of EMR's.
                type: string
              idleTimeoutSeconds:
                description: How long the cluster may be idle before EMR ends it, from 60 to 604800. If absent, it stays up. Live.
                type: integer
              kerberos:
                description: Kerberos attributes. They need a security configuration that turns Kerberos on.
                properties:
                  adPassword:
                    description: That user's password.
                    properties:
                      secretArn:
                        description: The secret's ARN.
                        type: string
                      versionId:
                        description: The version's ID. It is pinned because each update reads the secret again, and a new value would replace the cluster.
                        type: string
                    required:
                    - secretArn
                    - versionId
                    type: object
                  adUser:
                    description: The user who joins the nodes to an Active Directory domain.
                    type: string
                  kdcAdminPassword:
                    description: The password of the cluster's KDC.
                    properties:
                      secretArn:
                        description: The secret's ARN.
                        type: string
                      versionId:
                        description: The version's ID. It is pinned because each update reads the secret again, and a new value would replace the cluster.
                        type: string
                    required:
                    - secretArn
                    - versionId
                    type: object
                  realm:
                    description: The realm, such as `EC2.INTERNAL`.
                    type: string
                  trustPassword:
                    description: The password of a cross-realm trust.
                    properties:
                      secretArn:
                        description: The secret's ARN.
                        type: string
                      versionId:
                        description: The version's ID. It is pinned because each update reads the secret again, and a new value would replace the cluster.
                        type: string
                    required:
                    - secretArn
                    - versionId
                    type: object
                required:
                - realm
                - kdcAdminPassword
                type: object
              keyName:
                description: The EC2 key pair for SSH.
                type: string
              launch:
                description: |-
                  The launch's number. If absent, 1. Raise it to replace the cluster, or to retry one that failed: nothing else does.

                  The old cluster is deleted, with its HDFS, once the new one has its ID. Until then it keeps serving, and gets no edit or step. Lowering the number again ends neither.

                  To avoid the overlap, suspend, wait for the phase `Suspended`, then raise this and lift `suspend`.

                  A launch that AWS refuses for what it says is mended only by a higher number. EMR alone judges whether a release has a feature, an application or an instance type, so such a mistake costs a launch.
                maximum: 2147483647
                minimum: 1
                type: integer
              logUri:
                description: The S3 URI to log to. If absent, a private bucket is made, which outlives the claim. The instance role may list only below this URI, unless Spark writes to that very folder too.
                type: string
              managedScaling:
                description: The limits within which EMR resizes the cluster. They leave out the primary nodes. Live, unless the claim has switched between groups and fleets.
                properties:
                  max:
                    description: The most capacity.
                    type: integer
                  maxCore:
                    description: The most of it in core nodes.
                    type: integer
                  maxOnDemand:
                    description: The most of it On-Demand.
                    type: integer
                  min:
                    description: The least capacity.
                    type: integer
                  unit:
                    description: |-
                      What the limits count. If absent, Instances for groups and InstanceFleetUnits for fleets.

                      - `Instances`: The instances of groups.
                      - `VCPU`: The virtual CPUs of groups.
                      - `InstanceFleetUnits`: The units of fleets.
                    enum:
                    - Instances
                    - VCPU
                    - InstanceFleetUnits
                    type: string
                required:
                - min
                - max
                type: object
              name:
                description: The cluster's name in EMR. If absent, the composite's.
                type: string
              osRelease:
                description: The release of Amazon Linux, such as `"2023.6.20241031.0"`. If absent, the latest that EMR has validated.
                type: string
              permissionsBoundaryArn:
                description: The permissions boundary of both roles. Where the platform sets one, this must be absent or the same.
                type: string
              primary:
                description: "The primary nodes: 1 or 3. Their number is not live. A fleet has On-Demand or Spot capacity, never both."
                properties:
                  bidPrice:
                    description: The most that a group pays for a Spot Instance, in dollars an hour, such as `"0.30"`. If absent, the On-Demand price.
                    type: string
                  count:
                    description: A group's size. If absent, 1, so removing it shrinks a task group to 1. Live.
                    type: integer
                  ebsOptimized:
                    description: Whether a group's instances are EBS-optimised.
                    type: boolean
                  instanceType:
                    description: A group's EC2 instance type.
                    type: string
                  instanceTypes:
                    description: The instance types that a fleet chooses from, up to 30. If any fleet has over five, each fleet without a strategy gets `lowest-price` for On-Demand and `price-capacity-optimized` for Spot.
                    items:
                      description: An instance type that a fleet may choose.
                      properties:
                        bidPercent:
                          description: The most to pay for a Spot Instance, in per cent of the On-Demand price. 100 if absent.
                          type: number
                        instanceType:
                          description: The EC2 instance type.
                          type: string
                        priority:
                          description: Its rank under a prioritized allocation strategy. 0 is the first choice.
                          type: integer
                        volumes:
                          description: The EBS volumes of each instance.
                          items:
                            description: EBS volumes of one size and type.
                            properties:
                              count:
                                description: How many each instance has, 1 if absent.
                                type: integer
                              iops:
                                description: The I/O operations a second of each.
                                type: integer
                              sizeGiB:
                                description: The size of each.
                                type: integer
                              throughput:
                                description: The MiB a second of each, from 125 to 1000. Only for `gp3`.
                                type: integer
                              type:
                                description: "`gp3` if absent."
                                type: string
                            required:
                            - sizeGiB
                            type: object
                          type: array
                        weight:
                          description: The units of capacity that one instance gives, 1 if absent.
                          type: integer
                      required:
                      - instanceType
                      type: object
                    type: array
                  name:
                    description: Its name in EMR, by which a resize finds it. If absent, `primary`, `core`, or `task-1` and so on.
                    type: string
                  onDemandCapacity:
                    description: A fleet's units of On-Demand capacity. If absent, 1 where there is no `spotCapacity`. Live.
                    type: integer
                  onDemandOptions:
                    description: How a fleet gets its On-Demand Instances.
                    properties:
                      allocationStrategy:
                        description: "EMR's strategy: `lowest-price` or `prioritized`."
                        type: string
                    type: object
                  spot:
                    description: Whether a group is made of Spot Instances. If absent, one with a `bidPrice` is.
                    type: boolean
                  spotCapacity:
                    description: A fleet's units of Spot capacity. Live.
                    type: integer
                  spotOptions:
                    description: How a fleet gets its Spot Instances.
                    properties:
                      allocationStrategy:
                        description: EMR's strategy, such as `price-capacity-optimized`.
                        type: string
                      timeoutAction:
                        description: |-
                          What happens then. SWITCH_TO_ON_DEMAND if absent.

                          - `SWITCH_TO_ON_DEMAND`: On-Demand Instances stand in.
                          - `TERMINATE_CLUSTER`: The launch fails.
                        enum:
                        - SWITCH_TO_ON_DEMAND
                        - TERMINATE_CLUSTER
                        type: string
                      timeoutMinutes:
                        description: How long to wait for them at launch, from 5 to 1440. 10 if absent.
                        type: integer
                    type: object
                  volumes:
                    description: The EBS volumes of each of a group's instances.
                    items:
                      description: EBS volumes of one size and type.
                      properties:
                        count:
                          description: How many each instance has, 1 if absent.
                          type: integer
                        iops:
                          description: The I/O operations a second of each.
                          type: integer
                        sizeGiB:
                          description: The size of each.
                          type: integer
                        throughput:
                          description: The MiB a second of each, from 125 to 1000. Only for `gp3`.
                          type: integer
                        type:
                          description: "`gp3` if absent."
                          type: string
                      required:
                      - sizeGiB
                      type: object
                    type: array
                type: object
              release:
                description: The EMR release, such as `emr-7.14.0`.
                type: string
              resourceConfig:
                description: |-
                  The region, provider config, tags and deletion policy of the claim's AWS resources.

                  With the platform's, there may be 46 tags, or 45 for the namespaced kind.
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
              roles:
                description: |-
                  Existing roles to use. The platform must list each. Their policies are still made, for their owner to attach.

                  Begin with `suspend: true`, so that nothing launches before they are attached. A role that the claim has already made stays until the claim goes.

                  If absent, the claim makes a service role and an instance role. The service role has `AmazonEMRServicePolicy_v2`, may pass the cluster's roles, and may read the `EMR.secret@` secrets. It trusts EMR in every region that the claim has launched in.
                properties:
                  autoScalingRoleArn:
                    description: The role for automatic scaling policies. Managed scaling needs none.
                    type: string
                  instanceProfileArn:
                    description: The instance profile of the nodes. The service role may pass the role of the same path and name.
                    type: string
                  serviceRoleArn:
                    description: The role that EMR assumes.
                    type: string
                type: object
              rootVolumeGiB:
                description: The size of each instance's root volume, from 15 to 100.
                type: integer
              scaleDownBehavior:
                description: |-
                  When an instance that is scaled away ends.

                  - `TERMINATE_AT_INSTANCE_HOUR`: At the end of its hour. Only releases before 5.10 have this.
                  - `TERMINATE_AT_TASK_COMPLETION`: Once its tasks are done.
                enum:
                - TERMINATE_AT_INSTANCE_HOUR
                - TERMINATE_AT_TASK_COMPLETION
                type: string
              securityConfiguration:
                description: EMR's security configuration, as an object or as JSON text. Both roles may use the KMS keys that it names by ARN.
                x-kubernetes-preserve-unknown-fields: true
              securityConfigurationName:
                description: The name of an existing security configuration, in place of `securityConfiguration`. The platform must list it. No role is granted the keys that it names, so their policies must admit both roles.
                type: string
              securityGroups:
                description: Existing security groups. They are required unless the platform is `unrestricted`, since EMR's own are open to every cluster in the VPC.
                properties:
                  additionalCore:
                    description: Up to four more groups for the core and task nodes. EMR adds no rules to these.
                    items:
                      type: string
                    type: array
                  additionalPrimary:
                    description: Up to four more groups for the primary nodes. EMR adds no rules to these.
                    items:
                      type: string
                    type: array
                  core:
                    description: For the core and task nodes.
                    type: string
                  primary:
                    description: For the primary nodes.
                    type: string
                  serviceAccess:
                    description: For EMR's way into a private subnet.
                    type: string
                type: object
              stepConcurrency:
                description: How many steps may run at once, from 1 to 256. Live.
                type: integer
              steps:
                description: |-
                  Up to 256 steps, submitted in order once the cluster has its ID. Add one at any time.

                  - Each name is submitted once for the claim, unless it has `everyLaunch`. Editing a submitted step changes nothing.
                  - A step that was queued or running when its cluster ended is not submitted again. One that EMR never accepted goes to the next launch.
                  - Removing a step cancels nothing, but takes away the grants on its files.
                  - A new launch forgets removed names, so such a step runs again if you put it back. One launch takes 512 names, counting those that it remembers.
                items:
                  description: Work for the cluster.
                  properties:
                    actionOnFailure:
                      description: |-
                        What its failure does to the steps that are queued behind it. CONTINUE if absent.

                        - `CONTINUE`: They run.
                        - `CANCEL_AND_WAIT`: They are cancelled. It needs a `stepConcurrency` of 1.
                      enum:
                      - CONTINUE
                      - CANCEL_AND_WAIT
                      type: string
                    args:
                      description: Its arguments, one word each. No shell reads them, so write `[bash, -c, "COMMAND"]` for one.
                      items:
                        type: string
                      type: array
                    everyLaunch:
                      description: Whether it is submitted again on each new launch, as one that sets a cluster up must be.
                      type: boolean
                    jar:
                      description: The jar to run, `command-runner.jar` if absent.
                      type: string
                    mainClass:
                      description: The class to run, unless the jar names one.
                      type: string
                    name:
                      description: What it is known by. A name runs once for the claim, so rename it to run it again.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              subnetIds:
                description: "The subnet to launch in, which is required. Fleets may choose from several. Each needs the tag `for-use-with-amazon-emr-managed-policies: \"true\"`."
                items:
                  type: string
                type: array
              suspend:
                description: Prepares the roles and bucket, and launches nothing. It ends an existing cluster, whatever `deletionPolicy` says, and the next then needs a higher `launch`.
                type: boolean
              task:
                description: "The nodes that only run tasks: any number of groups, or one fleet. Here and in `core`, a new size applies only while the rest of the group or fleet is unchanged."
                items:
                  description: A group, which has `instanceType`, or a fleet, which has `instanceTypes`. A cluster has only one of the two sorts.
                  properties:
                    bidPrice:
                      description: The most that a group pays for a Spot Instance, in dollars an hour, such as `"0.30"`. If absent, the On-Demand price.
                      type: string
                    count:
                      description: A group's size. If absent, 1, so removing it shrinks a task group to 1. Live.
                      type: integer
                    ebsOptimized:
                      description: Whether a group's instances are EBS-optimised.
                      type: boolean
                    instanceType:
                      description: A group's EC2 instance type.
                      type: string
                    instanceTypes:
                      description: The instance types that a fleet chooses from, up to 30. If any fleet has over five, each fleet without a strategy gets `lowest-price` for On-Demand and `price-capacity-optimized` for Spot.
                      items:
                        description: An instance type that a fleet may choose.
                        properties:
                          bidPercent:
                            description: The most to pay for a Spot Instance, in per cent of the On-Demand price. 100 if absent.
                            type: number
                          instanceType:
                            description: The EC2 instance type.
                            type: string
                          priority:
                            description: Its rank under a prioritized allocation strategy. 0 is the first choice.
                            type: integer
                          volumes:
                            description: The EBS volumes of each instance.
                            items:
                              description: EBS volumes of one size and type.
                              properties:
                                count:
                                  description: How many each instance has, 1 if absent.
                                  type: integer
                                iops:
                                  description: The I/O operations a second of each.
                                  type: integer
                                sizeGiB:
                                  description: The size of each.
                                  type: integer
                                throughput:
                                  description: The MiB a second of each, from 125 to 1000. Only for `gp3`.
                                  type: integer
                                type:
                                  description: "`gp3` if absent."
                                  type: string
                              required:
                              - sizeGiB
                              type: object
                            type: array
                          weight:
                            description: The units of capacity that one instance gives, 1 if absent.
                            type: integer
                        required:
                        - instanceType
                        type: object
                      type: array
                    name:
                      description: Its name in EMR, by which a resize finds it. If absent, `primary`, `core`, or `task-1` and so on.
                      type: string
                    onDemandCapacity:
                      description: A fleet's units of On-Demand capacity. If absent, 1 where there is no `spotCapacity`. Live.
                      type: integer
                    onDemandOptions:
                      description: How a fleet gets its On-Demand Instances.
                      properties:
                        allocationStrategy:
                          description: "EMR's strategy: `lowest-price` or `prioritized`."
                          type: string
                      type: object
                    spot:
                      description: Whether a group is made of Spot Instances. If absent, one with a `bidPrice` is.
                      type: boolean
                    spotCapacity:
                      description: A fleet's units of Spot capacity. Live.
                      type: integer
                    spotOptions:
                      description: How a fleet gets its Spot Instances.
                      properties:
                        allocationStrategy:
                          description: EMR's strategy, such as `price-capacity-optimized`.
                          type: string
                        timeoutAction:
                          description: |-
                            What happens then. SWITCH_TO_ON_DEMAND if absent.

                            - `SWITCH_TO_ON_DEMAND`: On-Demand Instances stand in.
                            - `TERMINATE_CLUSTER`: The launch fails.
                          enum:
                          - SWITCH_TO_ON_DEMAND
                          - TERMINATE_CLUSTER
                          type: string
                        timeoutMinutes:
                          description: How long to wait for them at launch, from 5 to 1440. 10 if absent.
                          type: integer
                      type: object
                    volumes:
                      description: The EBS volumes of each of a group's instances.
                      items:
                        description: EBS volumes of one size and type.
                        properties:
                          count:
                            description: How many each instance has, 1 if absent.
                            type: integer
                          iops:
                            description: The I/O operations a second of each.
                            type: integer
                          sizeGiB:
                            description: The size of each.
                            type: integer
                          throughput:
                            description: The MiB a second of each, from 125 to 1000. Only for `gp3`.
                            type: integer
                          type:
                            description: "`gp3` if absent."
                            type: string
                        required:
                        - sizeGiB
                        type: object
                      type: array
                  type: object
                type: array
              terminationProtection:
                description: |-
                  Whether the cluster is protected from ending. If absent, true, but a cluster that was launched unprotected by an earlier release stays so. Live.

                  - Protection holds `launch` and `suspend` back, unless the launch has failed or the cluster has ended. You can set false in the same edit.
                  - Deleting a protected claim leaves the cluster running and billed, with its roles, whatever `deletionPolicy` says.
                  - EMR always launches three primaries protected, so there false is applied afterwards.
                  - It does not limit resizing. Its effect on `idleTimeoutSeconds` has not been established.

                  If a protected launch that you gave up does start after all, its Stack stays in `status.deleting` until you lift the protection in AWS. No new claim can adopt a cluster that was left behind.
                type: boolean
              unhealthyNodeReplacement:
                description: Whether EMR replaces unhealthy core nodes. Live.
                type: boolean
            required:
            - resourceConfig
            - release
            - primary
            type: object
          status:
            description: |-
              What has been launched and submitted, and what EMR says of it. Ready means launched, and not known to have ended.

              The condition `Applied` is False while an edit is `Pending`, `Refused` by AWS, or `Frozen` out until the next launch.
            properties:
              cluster:
                description: |-
                  The cluster to use: the latest launch, or the one before until that is replaced. Its `error` is always the latest launch's.

                  - A cluster that has ended has no `primaryDns`, and gets no more edits or steps.
                  - If provider-emr stops answering, the last `state` stays. A held claim makes no new watch, so its `state` can be `Unknown`.
                  - If a stack is deleted in AWS and made anew before its end is seen, the new `id` comes with the event `Relaunched`. That cluster has neither the old HDFS nor the old steps.
                  - A Stack whose object is deleted in Kubernetes is not made again.
                  - An `error` is kept after the provider forgets it, but an ID that arrives late still wins.
                  - `AlreadyExists` means that the provider was restarted while it made a Stack. The cluster or step is there all the same. Set the Stack's `crossplane.io/external-name` as the message says. Deleting a step's stack in AWS would submit it again.
                properties:
                  ended:
                    description: |-
                      Why its Stack was given up.

                      - `Suspended`: `suspend` was set.
                      - `Replaced`: A higher launch took its place.
                      - `Deleted`: Someone deleted its object.
                    enum:
                    - Suspended
                    - Replaced
                    - Deleted
                    type: string
                  error:
                    description: Why it has no cluster.
                    type: string
                  id:
                    description: EMR's ID for the cluster.
                    type: string
                  launch:
                    description: The value of `launch` that started it.
                    minimum: 0
                    type: integer
                  overdue:
                    description: True once the provider has stopped waiting for the cluster, after 30 minutes. CloudFormation's events say whether it is still starting or was rolled back.
                    type: boolean
                  primaryDns:
                    description: The DNS name of the primary node.
                    type: string
                  state:
                    description: EMR's state for the cluster, such as `WAITING` or `TERMINATED`, or `Unknown` while provider-emr cannot tell. An entry of `launches` has only a final one.
                    type: string
                  stateChangeReason:
                    description: Why the cluster is in that state.
                    properties:
                      code:
                        description: The kind of reason, such as `USER_REQUEST` or `BOOTSTRAP_FAILURE`.
                        type: string
                      message:
                        description: EMR's words.
                        type: string
                    type: object
                  terminated:
                    description: True once EMR has said that the cluster is ending or has ended.
                    type: boolean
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
              launches:
                description: The last five launches and any earlier one that still has its Stack, oldest first. No number up to the highest is ever launched again.
                items:
                  description: One launch of the cluster.
                  properties:
                    ended:
                      description: |-
                        Why its Stack was given up.

                        - `Suspended`: `suspend` was set.
                        - `Replaced`: A higher launch took its place.
                        - `Deleted`: Someone deleted its object.
                      enum:
                      - Suspended
                      - Replaced
                      - Deleted
                      type: string
                    error:
                      description: Why it has no cluster.
                      type: string
                    id:
                      description: EMR's ID for the cluster.
                      type: string
                    launch:
                      description: The value of `launch` that started it.
                      minimum: 0
                      type: integer
                    overdue:
                      description: True once the provider has stopped waiting for the cluster, after 30 minutes. CloudFormation's events say whether it is still starting or was rolled back.
                      type: boolean
                    primaryDns:
                      description: The DNS name of the primary node.
                      type: string
                    state:
                      description: EMR's state for the cluster, such as `WAITING` or `TERMINATED`, or `Unknown` while provider-emr cannot tell. An entry of `launches` has only a final one.
                      type: string
                    stateChangeReason:
                      description: Why the cluster is in that state.
                      properties:
                        code:
                          description: The kind of reason, such as `USER_REQUEST` or `BOOTSTRAP_FAILURE`.
                          type: string
                        message:
                          description: EMR's words.
                          type: string
                      type: object
                    terminated:
                      description: True once EMR has said that the cluster is ending or has ended.
                      type: boolean
                  type: object
                type: array
              logUri:
                description: Where the cluster logs.
                type: string
              phase:
                description: |-
                  Where the launch that the claim asks for has got to.

                  A pause, throttling, an outage or expired credentials give a warning, and leave the phase as it is.

                  - `Provisioning`: It has no cluster yet.
                  - `Launched`: It has its cluster.
                  - `Replacing`: It has no cluster yet, and an earlier one is still up.
                  - `Terminating`: `suspend` or EMR is ending it, and its cluster may still be up.
                  - `Terminated`: Its cluster has ended unasked. Only a higher `launch` makes another.
                  - `Suspended`: `suspend` holds it back, or has ended it.
                  - `Failed`: AWS refused it or rolled it back, or its Stack was deleted.
                enum:
                - Provisioning
                - Launched
                - Replacing
                - Terminating
                - Terminated
                - Suspended
                - Failed
                type: string
              policyArns:
                description: The policies of the instance role, and then those of the service role. Attach them to any existing role that the claim names.
                items:
                  type: string
                type: array
              steps:
                description: The claim's steps, and then those that were removed after the latest launch got them.
                items:
                  description: One step.
                  properties:
                    error:
                      description: Why its Stack failed.
                      type: string
                    fromLaunch:
                      description: The launch that it was submitted on, if that is not the latest.
                      minimum: 0
                      type: integer
                    id:
                      description: EMR's ID for it.
                      type: string
                    logFile:
                      description: The log in which EMR found the cause of its failure.
                      type: string
                    name:
                      description: Its name in the claim.
                      type: string
                    reason:
                      description: Why it failed or was cancelled in EMR, or why its outcome will never be known.
                      type: string
                    state:
                      description: |-
                        How far it has got.

                        - `Waiting`: It has no ID yet. The claim is not Ready while another step waits behind it.
                        - `Unknown`: Its Stack failed, so it may have run. Later steps wait until it is removed, on a new launch too.
                        - `Submitted`: EMR has accepted it. It is queued, or no more is known. With a `reason`, no more ever will be.
                        - `Running`: It runs.
                        - `Cancelled`: It was cancelled.
                        - `Failed`: It failed, or was cut off. The claim stays Ready, and later steps are still submitted.
                        - `Completed`: It succeeded.
                      enum:
                      - Waiting
                      - Unknown
                      - Submitted
                      - Running
                      - Cancelled
                      - Failed
                      - Completed
                      type: string
                  type: object
                type: array
              terminationProtection:
                description: Whether a cluster is protected from ending, or is about to be, so that deleting the claim would leave it and its roles in AWS.
                type: boolean
            type: object
        type: object
    served: true
