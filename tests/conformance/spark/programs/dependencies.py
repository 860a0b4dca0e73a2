"""An entry point that prints what it finds in the dependencies that `spark-submit` fetched."""

from importlib import import_module
from pathlib import Path

from pyspark import SparkContext, SparkFiles

context = SparkContext.getOrCreate()
assert context._jvm
resource = context._jvm.Thread.currentThread().getContextClassLoader().getResourceAsStream("content.txt")

print(import_module("library").CONTENT)
print(Path(SparkFiles.get("job.conf")).read_text())
print(resource.readAllBytes().decode())
print(Path(SparkFiles.get("environment"), "content.txt").read_text())
