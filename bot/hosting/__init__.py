"""Starts and stops the bot, and connects its parts to the adapters."""
