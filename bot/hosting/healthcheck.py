"""The container's health check: exit 0 if the bot's endpoint says that all is well."""

import sys
from http import HTTPStatus
from http.client import HTTPConnection

from bot import config

if __name__ == "__main__":
    address = config.load(config.environment()).health
    if address is None:
        sys.exit("ODDBOARD_HEALTH is not set.")
    try:
        connection = HTTPConnection(*address, timeout=5)
        connection.request("GET", "/health")
        response = connection.getresponse()
    except OSError as error:
        sys.exit(f"The bot does not answer: {error}")
    print(response.read().decode())
    sys.exit(response.status != HTTPStatus.OK)
