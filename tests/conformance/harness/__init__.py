"""What the conformance tests stand on. docs/testing.md gives the overview."""
