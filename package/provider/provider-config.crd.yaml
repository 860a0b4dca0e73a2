# Generated from provider/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: providerconfigs.containers.emr.crossplane.io
spec:
  group: containers.emr.crossplane.io
  names:
    categories:
    - crossplane
    - provider
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          How to call AWS. Where none is named `default`, that name means the AWS SDK's own credentials.

          An edit applies to the next start at once, and to running jobs within one poll. If you delete one that is in use, its JobRuns wait until it is back. But without `default`, new runs use the SDK's own credentials, which may be another account's.
        properties:
          metadata:
            type: object
          spec:
            description: |-
              How to call AWS. Where none is named `default`, that name means the AWS SDK's own credentials.

              An edit applies to the next start at once, and to running jobs within one poll. If you delete one that is in use, its JobRuns wait until it is back. But without `default`, new runs use the SDK's own credentials, which may be another account's.
            properties:
              assumeRole:
                description: A role to assume with those credentials.
                properties:
                  externalId:
                    description: The external ID that its trust policy asks for.
                    type: string
                  roleArn:
                    description: The role's ARN.
                    type: string
                required:
                - roleArn
                type: object
              credentials:
                description: Where the credentials come from. Without this, from the AWS SDK's own chain.
                properties:
                  secretRef:
                    description: For the source `Secret`, the key that holds a credentials file with the profile `default` and no `role_arn`.
                    properties:
                      key:
                        description: The key.
                        type: string
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      namespace:
                        description: The Secret's namespace.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - namespace
                    - name
                    - key
                    type: object
                  source:
                    description: |-
                      Which source it is.

                      - `Default`: The AWS SDK's own chain, which finds IRSA and EKS Pod Identity.
                      - `Secret`: The Secret in `secretRef`.
                    enum:
                    - Default
                    - Secret
                    type: string
                required:
                - source
                type: object
              endpoint:
                description: The URL to call in place of AWS's own, for both EMR and STS.
                type: string
            type: object
          status:
            description: Whether the provider config can be used.
            properties:
              conditions:
                description: "`Ready` says whether the spec and its Secret can be read. Only a JobRun shows whether AWS accepts the credentials."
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
