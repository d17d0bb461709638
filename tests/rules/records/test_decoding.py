import codecs

import pytest

from rules import Unreadable
from rules.records import MAX_BYTES, decode

TEXT = '[White "Müller"]\r\n1. Nb3 ø ½-½\r\n'


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "latin-1", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_encoding_gives_the_same_text(encoding):
    assert decode(TEXT.encode(encoding)) == TEXT


def test_big_endian_with_its_mark():
    assert decode(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


def test_windows_punctuation():
    assert decode("1… “e5” 1–0".encode("cp1252")) == "1… “e5” 1–0"


@pytest.mark.parametrize("text", ["*", "e4", "1. ♘f3 ♞f6 2. ♘c3"])
def test_short_utf_16_without_a_mark(text):
    assert decode(text.encode("utf-16-le")) == decode(text.encode("utf-16-be")) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.7\n1. e4", b"{\\rtf1 1. e4}"])
def test_other_kinds_of_file_are_refused(data):
    with pytest.raises(Unreadable, match="not plain text"):
        decode(data)


def test_a_stray_zero_byte_is_dropped():
    assert decode(TEXT.replace("ü", "\0ü").encode() + bytes(500)) == TEXT


def test_size_limit():
    with pytest.raises(Unreadable, match="32 MiB"):
        decode(b" " * (MAX_BYTES + 1))


def test_a_letter_from_another_code_page_costs_only_that_letter():
    assert decode('[White "Müller"]\n1. e4 *'.encode("cp437")) == '[White "M\x81ller"]\n1. e4 *'
