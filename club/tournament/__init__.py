"""Tournaments as immutable values and pure functions.

`entries` and `results` apply people's actions to an event; `progress.advance` does what follows from them.
"""
