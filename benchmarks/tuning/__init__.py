"""Tuning the evaluation from self-play. Run `python -m benchmarks.tuning --help`."""
