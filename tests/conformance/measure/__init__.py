"""Measurements on the live stack. No file here is named test_*, so each runs only when it is named."""
