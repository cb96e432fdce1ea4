"""From a plan in fractions to a bill in whole runs."""
