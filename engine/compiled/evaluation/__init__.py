"""How good a position looks without searching it. Nothing here knows which game it is."""
