"""Lessons, puzzles and reviews: their words and pictures, and what runs by itself."""
