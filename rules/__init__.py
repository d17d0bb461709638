"""The six games: boards, pieces, set-up, legal moves, endings and notation, as immutable values."""

from rules.diagram import Diagram
from rules.errors import Ambiguous, Illegal, Refusal, RulesError, Unreadable, excerpt
from rules.position import Draft, Move, Position, Reading, Step
from rules.registry import VARIANTS, find_variant
from rules.setup import Setup, SetupOption, SetupQuestion
from rules.values import (
    FACINGS,
    FILE_NAMES,
    Action,
    ActionKind,
    Check,
    Color,
    Ending,
    Outcome,
    Piece,
    PieceKind,
    Reach,
    ReachKind,
    Result,
    Square,
    Token,
)
from rules.variant import Variant

__all__ = [
    "FACINGS",
    "FILE_NAMES",
    "VARIANTS",
    "Action",
    "ActionKind",
    "Ambiguous",
    "Check",
    "Color",
    "Diagram",
    "Draft",
    "Ending",
    "Illegal",
    "Move",
    "Outcome",
    "Piece",
    "PieceKind",
    "Position",
    "Reach",
    "ReachKind",
    "Reading",
    "Refusal",
    "Result",
    "RulesError",
    "Setup",
    "SetupOption",
    "SetupQuestion",
    "Square",
    "Step",
    "Token",
    "Unreadable",
    "Variant",
    "excerpt",
    "find_variant",
]
