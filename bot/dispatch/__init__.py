"""Takes a request to its command's handler, and collects the replies."""
