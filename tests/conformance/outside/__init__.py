"""The tests that read other projects' files, from the folder that FUNCTION_EMR_OUTSIDE_DATA names."""
