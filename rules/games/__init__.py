"""One package for each game, with its rules and, in `guide.py`, its teaching text."""
