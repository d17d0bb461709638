"""Setting up Super Chess: each side faces its Cyclops, then each places its two Deacons."""

import re
from collections.abc import Sequence
from itertools import combinations

from rules.errors import Illegal, Unreadable, excerpt
from rules.games.super_chess.cyclops import abbreviate_compass
from rules.setup import DEFAULT, Dialogue, Setup, SetupOption, SetupQuestion, SetupStage
from rules.text import listing, squeeze
from rules.values import FACINGS, Color

FILES = "abcdefghij"
DEFAULT_ANSWERS = ("NE", "SE", "d f", "d e")
FIRST_DEACON_QUESTION = 2
DEACON_RANKS = {Color.WHITE: "2", Color.BLACK: "9"}
OFFERED_FILES = ("d e", "d f", "e f", "c f", "d g", "c h", "b i", "a j")

_BEFORE_ANSWERS = (*DEFAULT_ANSWERS[:FIRST_DEACON_QUESTION], "", "")
_FACING_NAMES = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_FACING = re.compile(r"(?:cyclops|c(?:d10?)?)?(?:fac(?:e|es|ing))?([nesw]{1,2})")
_DEACON_WORDS = re.compile(r"\b(?:deacons?|and|on|files?)\b")
_DEACON = r"(?:d(?=[a-z][0-9]))?([a-z])([0-9]{0,2})"
_DEACONS = re.compile(_DEACON * 2)


def arrange(answers: Sequence[str]) -> str:
    """The FEN after these answers. Deacons not yet placed are shown as Pawns."""
    white_facing, black_facing, *files = (*answers, *_BEFORE_ANSWERS[len(answers) :])
    white, black = ("".join("D" if file in chosen else "P" for file in FILES) for chosen in files)
    black_ranks = f"rnbc({black_facing})kqabnr/{black.lower()}"
    return f"{black_ranks}/10/10/10/10/10/10/{white}/RNBC({white_facing})KQABNR w KQkq - 0 1"


def _chooser(number: int) -> Color:
    return Color.BLACK if number % 2 else Color.WHITE


class SuperDialogue(Dialogue):
    def stage(self, setup: Setup) -> SetupStage:
        number = len(setup.answers)
        question = self._question(number) if number < len(DEFAULT_ANSWERS) else None
        return SetupStage(arrange(setup.answers), question, self._said(setup.answers))

    def default(self, setup: Setup) -> str:
        return DEFAULT_ANSWERS[len(setup.answers)]

    def answers(self, setup: Setup) -> Sequence[str]:
        if len(setup.answers) < FIRST_DEACON_QUESTION:
            return FACINGS
        return [" ".join(pair) for pair in combinations(FILES, 2)]

    def read(self, setup: Setup, text: str) -> str:
        number = len(setup.answers)
        return self._read_facing(text) if number < FIRST_DEACON_QUESTION else self._read_files(text, number)

    @staticmethod
    def _read_facing(text: str) -> str:
        match = _FACING.fullmatch(squeeze(abbreviate_compass(text)))
        if match is None or match[1].upper() not in FACINGS:
            raise Unreadable(f"“{excerpt(text)}” is not a facing. North is away from White.", FACINGS)
        return match[1].upper()

    @staticmethod
    def _read_files(text: str, number: int) -> str:
        example = [DEFAULT_ANSWERS[number]]
        match = _DEACONS.fullmatch(squeeze(_DEACON_WORDS.sub("", text.lower())))
        if match is None or not {match[1], match[3]} <= set(FILES):
            raise Unreadable(f"Name two files from a to j for your Deacons, not “{excerpt(text)}”.", example)
        if match[1] == match[3]:
            raise Illegal("Your two Deacons need two different files.", example)
        rank = DEACON_RANKS[_chooser(number)]
        if not {match[2], match[4]} <= {"", rank}:
            raise Illegal(f"{_chooser(number).label}'s Deacons start on rank {rank}.", example)
        return " ".join(sorted((match[1], match[3])))

    @staticmethod
    def _question(number: int) -> SetupQuestion:
        color, default = _chooser(number), DEFAULT_ANSWERS[number]
        usual = SetupOption(DEFAULT, "Default", f"{listing(default.split())}, as in the 1988 final")
        if number < FIRST_DEACON_QUESTION:
            choices = [
                SetupOption(facing, facing, name) for facing, name in zip(FACINGS, _FACING_NAMES, strict=True)
            ]
            prompt = "Which way does your Cyclops face? North is away from White."
        else:
            choices = [SetupOption(files, listing(files.split())) for files in OFFERED_FILES]
            prompt = "On which two files do your Deacons start? Any two from a to j will do."
        return SetupQuestion(color, prompt, (*choices, usual), default)

    @staticmethod
    def _said(answers: Sequence[str]) -> str:
        if not answers:
            return ""
        side = _chooser(len(answers) - 1).label
        if len(answers) <= FIRST_DEACON_QUESTION:
            return f"{side}'s Cyclops faces {answers[-1]}."
        return f"{side}'s Deacons stand on the {listing(answers[-1].split())} files."
