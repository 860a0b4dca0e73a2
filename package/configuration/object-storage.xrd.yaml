# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xobjectstorages.awsblueprints.io
spec:
  claimNames:
    kind: ObjectStorage
    plural: objectstorages
  connectionSecretKeys:
  - region
  - bucket-name
  - bucketName
  - s3-put-policy
  defaultCompositionRef:
    name: s3bucket.awsblueprints.io
  group: awsblueprints.io
  names:
    kind: XObjectStorage
    plural: xobjectstorages
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Valid')].status
      name: VALID
      type: string
    - jsonPath: .status.bucketName
      name: BUCKET
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: |-
          A private S3 bucket. It blocks public access, has ACLs off, and encrypts with SSE-S3. Its connection details are `bucket-name`, `bucketName` and `region`.

          Deleting the claim deletes the bucket, which fails while it holds objects. Empty it first, or set `deletionPolicy: Orphan` to keep it.
        properties:
          spec:
            description: |-
              A private S3 bucket. It blocks public access, has ACLs off, and encrypts with SSE-S3. Its connection details are `bucket-name`, `bucketName` and `region`.

              Deleting the claim deletes the bucket, which fails while it holds objects. Empty it first, or set `deletionPolicy: Orphan` to keep it.
            properties:
              resourceConfig:
                description: |-
                  The bucket's name, region, provider config, tags and deletion policy.

                  The name is `name`, else the annotation `crossplane.io/external-name`, else derived. A name that you give must be in the allow-list's `bucketNames`. Name and region are fixed once the bucket exists.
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
            required:
            - resourceConfig
            type: object
          status:
            description: The bucket, once it is Ready.
            properties:
              bucketArn:
                description: The bucket's ARN.
                type: string
              bucketName:
                description: The bucket's name.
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
            type: object
        type: object
    served: true
