"""The draws. To follow one hole, read `run`, then `planning`, then `chain`, then its family."""
