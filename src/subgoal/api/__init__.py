"""The public functions: they check arguments, pick an engine and run it."""
