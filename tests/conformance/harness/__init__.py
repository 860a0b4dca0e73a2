"""What the conformance tests stand on. docs/reference/testing.md gives the overview."""
