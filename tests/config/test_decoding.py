"""Every file that release 1.1.0 read gives the same text, however short or odd it is."""

import pytest

from tripot.config.errors import InputError
from tripot.config.files import decode

WESTERN = [
    "",
    "a",
    "é",
    "€",
    "{}",
    "a=1",
    "# Ã la\n",
    "#\x1b[0m\n",
    "# ½ ± ° §§§ ¿¡\n",
    "# décharge – “très” bien…\npot = 21\n",
    '<?xml encoding="koi8-r"?> é\n',
    pytest.param("won,note\n" + "yes,a\n" * 30_000 + "no,é\n", id="a late accent"),
]
UNICODE = [*WESTERN, "# ♠♥♦♣ 😀\n", "# 日本語\n", "aĀ Ѐ\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", UNICODE)
def test_a_byte_order_mark_names_the_encoding(text, encoding):
    assert decode(f"\ufeff{text}".encode(encoding), "a.toml") == text


@pytest.mark.parametrize("text", UNICODE)
def test_utf_8_needs_no_mark(text):
    assert decode(text.encode(), "a.toml") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", UNICODE)
def test_utf_16_needs_no_mark_if_it_starts_with_a_plain_character(text, encoding):
    assert decode(f"#{text}".encode(encoding), "a.toml") == f"#{text}"


@pytest.mark.parametrize("text", WESTERN)
def test_what_is_not_utf_8_is_windows_text(text):
    assert decode(text.encode("cp1252"), "a.toml") == text


def test_line_ends_and_odd_spaces_become_plain_ones():
    assert decode(b"a\xa0=\xa01\r\r\nb\rc\r\n\x1a", "a.toml") == "a = 1\nb\nc\n"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0", b"\x81\x8d", b"abc\0def", b"\xff\xfea\0b"]
)
def test_what_is_not_text_is_refused_with_no_other_message(data, caplog):
    with pytest.raises(InputError, match="is not a text file"):
        decode(data, "a.toml")
    assert not caplog.records


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_is_read_with_no_message(encoding, caplog):
    assert decode("".encode(encoding), "a.toml") == ""
    assert not caplog.records
