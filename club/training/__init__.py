"""Learning by playing: lessons, puzzles, reviews, and the reasons for a move in words."""
