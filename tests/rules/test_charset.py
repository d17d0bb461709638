"""Records, commands and settings read the same in every encoding that people save them in."""

import random
import string

import pytest

from rules.charset import encoding_of

LINES = ["e4", "*", "?", "", "+15d", "½-½", "1. Nb3 ø", "1… “e5” 1–0", '[White "Zoë Müller"]', "ann: /accept"]
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def read(data):
    return data.decode(encoding_of(data)).removeprefix("\ufeff")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_texts_are_read_as_they_were_written(encoding):
    rng = random.Random(1)
    for _ in range(100):
        text = "".join(f"{line}\n" for line in rng.choices(LINES, k=rng.randint(1, 3)))
        assert read(text.encode(encoding)) == text


def test_a_password_in_utf_8_is_never_taken_for_windows_text():
    rng = random.Random(2)
    for _ in range(200):
        password = "".join(rng.choices(string.ascii_letters + "!#%&äöüßéñ§€£王", k=rng.randint(8, 24)))
        text = f"MATRIX_USER=@bot:example.org\nMATRIX_PASSWORD='{password}'\n"
        assert read(text.encode()) == text


@pytest.mark.parametrize("line", [line for line in LINES if line.isascii()])
def test_a_stream_that_begins_in_ascii_goes_on_as_utf_8(line):
    assert encoding_of(f"{line}\n".encode()) == "utf_8"
