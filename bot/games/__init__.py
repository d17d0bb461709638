"""Services that start, change and end games, and tell their players. None of them knows about requests."""
