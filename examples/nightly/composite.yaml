# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  labels:
    crossplane.io/claim-name: nightly-etl
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: nightly-etl
  name: nightly-etl
spec:
  access:
    read:
    - s3://sales-orders/
    write:
    - s3://sales-marts/orders/
  args:
  - --date
  - $(date)
  - --output
  - s3://sales-marts/orders/$(date)/
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkJob
    name: nightly-etl
    namespace: sales
  entryPoint: s3://sales-jobs/etl.py
  restartPolicy: OnFailure
  schedule:
    cron: 0 2 * * *
    timeZone: Europe/Berlin
  timeout: 2h
