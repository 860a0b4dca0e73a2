"""Real Spark, under the policies that the function emits."""
