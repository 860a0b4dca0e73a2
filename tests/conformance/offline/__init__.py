"""Tests that need no cluster: Crossplane's CLI and its Python SDK call the runner."""
