"""Real Spark, under the policies that the function emits.

Spark runs in local mode, with the policies and properties that `plan -o json` gives a claim. It calls moto through
harness/proxy.py. Each workload checks its result, and each denial names the request that the proxy must have
refused. Hadoop's S3A serves `s3://` too, so EMRFS is never run.

All these tests go to one worker, and share its JVM. `jobs.start(...)` takes a claim's `spec`, and gives a new
application under that claim's role. Mark a rare or slow workload `full`. Spark's log is spark/spark.log in the run's
folder.
"""
