"""The entry point of the README's claim. It adds up each customer's orders, and writes to its first argument."""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.Builder().getOrCreate()
orders = spark.read.csv("s3://sales-orders/2026/", schema="customer string, amount long")
orders.groupBy("customer").sum("amount").write.csv(sys.argv[1])
