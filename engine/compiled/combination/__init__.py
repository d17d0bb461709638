"""Combination Chess. A *step* is as in the rules. A *play* is what one piece does at a stretch: a move, a
step, or two steps running. `steps`, `escape` and `turns` are exact; `plays` and `search` are selective."""
