"""The computer's turn in Combination Chess, where a turn has too many outcomes for alpha-beta."""
