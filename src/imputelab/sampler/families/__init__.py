"""The ways to draw one column. Each takes arrays and returns a law: see `protocol`."""
