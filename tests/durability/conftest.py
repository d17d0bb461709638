from tests.bot.adapters.matrix.conftest import account, config, homeserver, new_player, relay

__all__ = ["account", "config", "homeserver", "new_player", "relay"]
