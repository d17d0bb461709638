"""The games whose turn is one move."""
