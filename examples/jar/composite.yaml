# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  labels:
    crossplane.io/claim-name: invoices
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: invoices
  name: invoices
spec:
  access:
    write:
    - s3://sales-marts/invoices/
  args:
  - --output
  - s3://sales-marts/invoices/
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkJob
    name: invoices
    namespace: sales
  entryPoint: s3://sales-jobs/invoices-2.4.jar
  maxAttempts: 2
  sparkConf:
    spark.executor.instances: 4
    spark.kubernetes.container.image: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/sales/spark:7.14
    spark.kubernetes.driver.secretKeyRef.DB_PASSWORD: billing-db:password
    spark.kubernetes.executor.secretKeyRef.DB_PASSWORD: billing-db:password
  submitParameters: --class com.example.sales.Invoices
