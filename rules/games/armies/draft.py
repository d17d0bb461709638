"""Choosing armies: Black decides who picks first, and the other player then picks a different one."""

from collections.abc import Mapping, Sequence

from rules.errors import Illegal, Unreadable, excerpt
from rules.games.armies.roster import DEFAULT_PAIR, MIDDLE_RANKS, Roster
from rules.setup import Dialogue, Setup, SetupOption, SetupQuestion, SetupStage
from rules.text import squeeze
from rules.values import Color, Piece

OPTION = "armies"
BLACK_FIRST = "me"
WHITE_FIRST = "them"

_ORDERS = {
    **dict.fromkeys((BLACK_FIRST, "i", "ido", "myself", "mefirst", "black", "first"), BLACK_FIRST),
    **dict.fromkeys(
        (WHITE_FIRST, "they", "theydo", "themfirst", "you", "opponent", "white", "second"), WHITE_FIRST
    ),
}
_ORDER_CHOICES = (
    SetupOption(BLACK_FIRST, "I pick first", "Have any army you like"),
    SetupOption(WHITE_FIRST, "They pick first", "See White's army before you choose"),
)


def _pickers(setup: Setup) -> tuple[Color, Color]:
    return (Color.BLACK, Color.WHITE) if setup.answers[0] == BLACK_FIRST else (Color.WHITE, Color.BLACK)


class ArmyDraft(Dialogue):
    def __init__(self, roster: Roster) -> None:
        self._roster = roster

    def stage(self, setup: Setup) -> SetupStage:
        if OPTION in setup.options:
            return SetupStage(self._roster.start_fen(*setup.options[OPTION].split(":")))
        if not setup.answers:
            prompt = "Who picks an army first? The second player must pick a different one."
            question = SetupQuestion(Color.BLACK, prompt, _ORDER_CHOICES, BLACK_FIRST)
            return SetupStage(self._roster.start_fen(*DEFAULT_PAIR), question, "", self._chosen_fen({}))
        pickers, picks = _pickers(setup), setup.answers[1:]
        chosen = dict(zip(pickers, picks, strict=False))
        fen = self._roster.start_fen(*(chosen.get(color) or self._usual(color, picks) for color in Color))
        if picks:
            said = f"{pickers[len(picks) - 1].label} takes the {self._roster[picks[-1]].name}."
        else:
            said = f"{pickers[0].label} picks first."
        if len(picks) == len(pickers):
            return SetupStage(fen, None, said)
        question = self._army_question(setup, pickers[len(picks)])
        return SetupStage(fen, question, said, self._chosen_fen(chosen))

    def default(self, setup: Setup) -> str:
        if not setup.answers:
            return WHITE_FIRST
        picks = setup.answers[1:]
        return self._usual(_pickers(setup)[len(picks)], picks)

    def answers(self, setup: Setup) -> Sequence[str]:
        if not setup.answers:
            return BLACK_FIRST, WHITE_FIRST
        return [army for army in self._roster if army not in setup.answers]

    def read(self, setup: Setup, text: str) -> str:
        if not setup.answers:
            if squeeze(text) not in _ORDERS:
                raise Unreadable(f"Say who picks an army first, not “{excerpt(text)}”.", self.answers(setup))
            return _ORDERS[squeeze(text)]
        army = self._roster.find(text)
        if army in setup.answers:
            agreed = "" if setup.strict else f" For equal armies, start a game with {OPTION}={army}:{army}."
            reason = f"The {self._roster[army].name} are taken: pick a different army.{agreed}"
            raise Illegal(reason, self.answers(setup))
        return army

    def _chosen_fen(self, chosen: Mapping[Color, str]) -> str:
        """The board with only the armies chosen so far, and no field that names them."""
        white, black = (chosen.get(color) for color in Color)
        top = self._roster[black].first_rank.lower() if black else "4k3"
        bottom = self._roster[white].first_rank if white else "4K3"
        return f"{top}/{MIDDLE_RANKS}/{bottom} w - - 0 1"

    @staticmethod
    def _usual(color: Color, taken: Sequence[str]) -> str:
        """That side's army in the default pair, or the other side's if it is taken."""
        pair = DEFAULT_PAIR if color is Color.WHITE else DEFAULT_PAIR[::-1]
        return next(army for army in pair if army not in taken)

    def _army_question(self, setup: Setup, color: Color) -> SetupQuestion:
        choices = []
        for army in map(self._roster.__getitem__, self.answers(setup)):
            preview = tuple(Piece(letter, color) for letter in army.letters)
            choices.append(SetupOption(army.id, army.name, army.character, preview))
        return SetupQuestion(color, "Which army do you take?", tuple(choices), choices[-1].answer)
