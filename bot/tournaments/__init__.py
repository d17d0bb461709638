"""Running tournaments: changing an event, scheduling its games and announcing its progress."""
