"""Games whose turn is a single move: the public immutable values, built on `rules.board`."""
