"""What adapters and the rest of the bot share: messages, requests, command declarations and their parser."""
