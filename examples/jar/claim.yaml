# A jar in the team's own image. The password is the key `password` of the Secret `billing-db` in this
# namespace. Spark puts it in the variable DB_PASSWORD, so neither the claim nor EMR ever holds it.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: invoices
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/invoices-2.4.jar
  submitParameters: --class com.example.sales.Invoices
  args: [--output, s3://sales-marts/invoices/]
  maxAttempts: 2
  sparkConf:
    spark.kubernetes.container.image: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/sales/spark:7.14
    spark.kubernetes.driver.secretKeyRef.DB_PASSWORD: billing-db:password
    spark.kubernetes.executor.secretKeyRef.DB_PASSWORD: billing-db:password
    spark.executor.instances: 4
  access:
    write: [s3://sales-marts/invoices/]
