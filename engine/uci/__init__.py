"""The engine over the Universal Chess Interface. `session.serve` runs it."""
