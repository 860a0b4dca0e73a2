# Every night, extract.py copies the orders to a landing bucket, and load.py takes them on to the mart.
apiVersion: platform.acme.io/v1alpha1
kind: DataPipeline
metadata:
  name: orders
  namespace: sales
spec:
  scripts: s3://sales-jobs/orders/
  source: s3://sales-orders/
  target: s3://sales-marts/orders/
  cron: "0 2 * * *"
  # To run both jobs once more for each night of a past week:
  # replay: {id: 1, from: "2023-12-01", to: "2023-12-07"}
