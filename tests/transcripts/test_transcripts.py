"""Every reply, whole. After a change, run `python3 manage.py transcripts` and read the diff."""

import re
from contextlib import suppress

import pytest

from bot.chat.parser import find_command
from bot.commands import REGISTRY
from bot.games.text import result_words
from rules import Ending, Outcome, Refusal, Result
from tests.transcripts.transcribe import FOLDER, scripts, transcript

SCRIPTS = scripts()
EVERYTHING = "".join(path.read_text("utf-8") for path in FOLDER.glob("*.txt"))


@pytest.mark.parametrize("name", SCRIPTS)
async def test_the_bot_says_what_the_transcript_says(name, tmp_path):
    assert await transcript(SCRIPTS[name], tmp_path) == (FOLDER / f"{name}.txt").read_text("utf-8")


def test_every_command_is_typed_in_one():
    typed = set()
    for line in (line for lines in SCRIPTS.values() for line in lines):
        with suppress(Refusal):
            typed.add(find_command(line.partition(": ")[2], REGISTRY.commands)[0].name)
    assert typed == set(REGISTRY.commands)


@pytest.mark.parametrize("ending", Ending)
def test_every_kind_of_ending_is_shown(ending):
    results = {
        Ending.CHECKMATE: [Result.BLACK_WINS],
        Ending.RESIGNATION: [Result.WHITE_WINS],
        Ending.TIME: [Result.BLACK_WINS, Result.DRAW, Result.NONE],
        Ending.ABORTED: [Result.NONE],
        Ending.ADJUDICATION: [Result.WHITE_WINS, Result.DRAW],
    }
    for result in results.get(ending, [Result.DRAW]):
        assert result_words(Outcome(result, ending)) in EVERYTHING


def test_none_shows_a_fault():
    assert not re.search(
        r"went wrong|^• .?$|\bNone\b(?!\.| of)|<bound|object at 0x", EVERYTHING, re.MULTILINE
    )
