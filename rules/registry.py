"""The games that Oddboard plays."""

from rules.games.armies import DifferentArmies
from rules.games.chess import Chess
from rules.games.combination.game import Combination
from rules.games.europan import EuropanChess
from rules.games.scacchocast import Scacchocast
from rules.games.super_chess import SuperChess
from rules.text import look_up
from rules.variant import Variant

VARIANTS: list[Variant] = [
    SuperChess(),
    Scacchocast(),
    EuropanChess(),
    Combination(),
    DifferentArmies(),
    Chess(),
]


def register(variant: Variant) -> None:
    """Add a game, in place of any with its id. Call this first: other modules read `VARIANTS` on import."""
    VARIANTS[:] = {game.id: game for game in (*VARIANTS, variant)}.values()


def find_variant(text: str) -> Variant:
    """The game with that id, alias or name, in any case or spacing."""
    named = {name: game for game in VARIANTS for name in (game.id, game.name, *game.aliases)}
    by_id = (variant for variant in VARIANTS if variant.id == text)
    return next(by_id, None) or look_up(text, named, "game", {game: game.id for game in VARIANTS})
