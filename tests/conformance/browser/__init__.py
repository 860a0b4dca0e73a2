"""The playground, in Chromium."""
