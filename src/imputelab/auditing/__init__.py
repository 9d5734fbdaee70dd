"""The audit: `holes` learns how values went missing, `experiment` repeats that, `run` scores."""
