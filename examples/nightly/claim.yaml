# Runs at 02:00 every night, for that night's date. Applying it starts nothing before then.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: nightly-etl
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/etl.py
  args: [--date, "$(date)", --output, "s3://sales-marts/orders/$(date)/"]
  schedule:
    cron: "0 2 * * *"
    timeZone: Europe/Berlin
  timeout: 2h
  restartPolicy: OnFailure
  # To run once more for each night of a past week:
  # backfill: {id: 1, from: "2023-12-01", to: "2023-12-07"}
  access:
    read: [s3://sales-orders/]
    write: [s3://sales-marts/orders/]
