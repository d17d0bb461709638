"""Gets announcements from the outbox to the platforms, with their pictures."""
