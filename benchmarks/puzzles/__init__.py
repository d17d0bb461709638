"""Mining puzzles from self-play. Run `python -m benchmarks.puzzles --help`."""
