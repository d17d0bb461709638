"""The board, the evaluation and the searches, which Numba compiles to machine code.

Importing a module here compiles it, or loads it from the cache. Three things follow from Numba:

- All state is in two records, a `FastBoard` and a `Search` (`state`), and nothing is allocated.
- A function must be defined before one that calls it. It may call itself, but two may not call each other.
  No argument of a call to itself may be a constant: such a call cannot be loaded from the cache.
- No index is checked or counts from the end, so each array's size in `state` is an upper bound.
"""
