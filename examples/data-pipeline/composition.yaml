apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: data-pipeline.platform.acme.io
spec:
  compositeTypeRef:
    apiVersion: platform.acme.io/v1alpha1
    kind: XDataPipeline
  mode: Pipeline
  pipeline:
  # Makes the landing bucket, and writes the spec of each later step into the environment.
  - step: prepare
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: landing-bucket
        base:
          apiVersion: s3.aws.crossplane.io/v1beta1
          kind: Bucket
          spec:
            # The bucket and its data outlive the claim.
            deletionPolicy: Orphan
            forProvider:
              locationConstraint: eu-west-1
              objectOwnership: BucketOwnerEnforced
              publicAccessBlockConfiguration:
                blockPublicAcls: true
                blockPublicPolicy: true
                ignorePublicAcls: true
                restrictPublicBuckets: true
        patches:
        # Crossplane gives the composite's name a random end, so no two claims get one bucket.
        - type: CombineFromComposite
          toFieldPath: metadata.annotations[crossplane.io/external-name]
          combine:
            variables:
            - fromFieldPath: spec.claimRef.namespace
            - fromFieldPath: metadata.name
            strategy: string
            string: {fmt: "%s-%s-landing"}
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.arn
          toFieldPath: status.landingBucketArn
      environment:
        patches:
        - type: CombineFromComposite
          toFieldPath: role
          combine:
            variables:
            - fromFieldPath: spec.scripts
            - fromFieldPath: spec.source
            - fromFieldPath: spec.claimRef.namespace
            - fromFieldPath: metadata.name
            strategy: string
            string:
              fmt: |
                {"access": {"read": ["%s", "%s"], "write": ["s3://%s-%s-landing/"]}}
          transforms: [{type: convert, convert: {toType: object, format: json}}]
        - type: FromCompositeFieldPath
          fromFieldPath: spec.target
          toFieldPath: role.access.write[1]

        - type: CombineFromComposite
          toFieldPath: extract
          combine:
            variables:
            - fromFieldPath: spec.scripts
            - fromFieldPath: spec.source
            - fromFieldPath: spec.claimRef.namespace
            - fromFieldPath: metadata.name
            strategy: string
            string:
              fmt: |
                {"entryPoint": "%sextract.py",
                 "args": ["%s", "s3://%s-%s-landing/$(date)/"],
                 "roleRef": {"name": "role"},
                 "timeout": "2h"}
          transforms: [{type: convert, convert: {toType: object, format: json}}]
        - type: FromCompositeFieldPath
          fromFieldPath: spec.cron
          toFieldPath: extract.schedule.cron
        - type: FromCompositeFieldPath
          fromFieldPath: spec.replay
          toFieldPath: extract.backfill
        - type: FromCompositeFieldPath
          fromFieldPath: spec.suspend
          toFieldPath: extract.suspend

        # Without `spec.target` this patch is skipped, so `load` has no spec.
        - type: CombineFromComposite
          toFieldPath: load
          combine:
            variables:
            - fromFieldPath: spec.scripts
            - fromFieldPath: spec.claimRef.namespace
            - fromFieldPath: metadata.name
            - fromFieldPath: spec.target
            strategy: string
            string:
              fmt: |
                {"entryPoint": "%sload.py",
                 "args": ["s3://%s-%s-landing/$(date)/", "%s"],
                 "roleRef": {"name": "role"},
                 "timeout": "2h"}
          transforms: [{type: convert, convert: {toType: object, format: json}}]

  - step: role
    functionRef: {name: function-emr}
    input:
      apiVersion: emr.fn.crossplane.io/v1beta1
      kind: Input
      compose: SparkRole
      settingsFrom: function-emr
      name: role
      specFrom: {contextKey: apiextensions.crossplane.io/environment, fieldPath: role}

  - step: extract
    functionRef: {name: function-emr}
    input:
      apiVersion: emr.fn.crossplane.io/v1beta1
      kind: Input
      compose: SparkJob
      settingsFrom: function-emr
      name: extract
      specFrom: {contextKey: apiextensions.crossplane.io/environment, fieldPath: extract}
      waitFor: [landing-bucket]

  - step: load
    functionRef: {name: function-emr}
    input:
      apiVersion: emr.fn.crossplane.io/v1beta1
      kind: Input
      compose: SparkJob
      settingsFrom: function-emr
      name: load
      specFrom: {contextKey: apiextensions.crossplane.io/environment, fieldPath: load}
      optional: true
      after: [extract]

  - step: ready
    functionRef: {name: function-auto-ready}
