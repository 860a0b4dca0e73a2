# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xiampolicies.awsblueprints.io
spec:
  group: awsblueprints.io
  names:
    kind: XIAMPolicy
    plural: xiampolicies
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Valid')].status
      name: VALID
      type: string
    - jsonPath: .status.policyArn
      name: POLICY
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: |-
          A managed policy for one resource, attached to a role. The Composition decides what it allows.

          It has no claim kind, so it gets only the allow-list's entries for `*`. To give it a team's, label it `crossplane.io/claim-namespace: sales`.
        properties:
          spec:
            description: |-
              A managed policy for one resource, attached to a role. The Composition decides what it allows.

              It has no claim kind, so it gets only the allow-list's entries for `*`. To give it a team's, label it `crossplane.io/claim-namespace: sales`.
            properties:
              resourceArn:
                description: |-
                  The resource. For the S3 Compositions, the ARN of a bucket or of a folder in one, without wildcards.

                  - The read policy lists and gets objects and their versions, and reads the bucket's location and lifecycle rules.
                  - The write policy puts and deletes objects, and manages multipart uploads. It does not read.
                type: string
              resourceConfig:
                description: The region, provider config, tags and deletion policy of the policy.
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
              roleName:
                description: The role to attach the policy to. If absent, it is attached to none.
                type: string
            required:
            - resourceArn
            - resourceConfig
            type: object
          status:
            description: The policy, once it is Ready.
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
              policyArn:
                description: The policy's ARN.
                type: string
            type: object
        type: object
    served: true
