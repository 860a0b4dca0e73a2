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
              extract: {type: object, x-kubernetes-preserve-unknown-fields: true}
              load: {type: object, x-kubernetes-preserve-unknown-fields: true}
              role: {type: object, x-kubernetes-preserve-unknown-fields: true}
