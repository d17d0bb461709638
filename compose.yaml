services:
  oddboard:
    build: .
    # Compose would expand a $ in a password. So it passes the lines on untouched, and the bot reads them.
    env_file:
      - path: .env
        format: raw
    environment:
      ODDBOARD_RAW_ENV: "1"
      ODDBOARD_DB: /data/oddboard.db
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    logging:
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
