"""What a running bot is made of: transactions, timers, worker processes and the record of uptime."""
