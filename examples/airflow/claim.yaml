# A role for the jobs that Airflow submits, as dag.py does. In IAM it is `prod_sales_etl`.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkRole
metadata:
  name: etl
  namespace: sales
spec:
  access:
    read: [s3://sales-jobs/etl/, s3://sales-orders/]
    write: [s3://sales-marts/orders/]
