"""Files of the largest size, on which a careless reader would spend hours or overflow its stack."""

import pytest

import tripot

ACCENTS = "\u0301\u0316" * 250_000
KEYS = "".join(f'"{key}":1,' for key in range(400_000))
RULES = {
    "escaped quotes": ("a = 1 " + '\\"' * 500_000, "not valid TOML"),
    "escaped triple quotes": ('a = 1 """' + '\\"""' * 250_000 + "\\", "not valid TOML"),
    "carriage returns": ("\r" * 1_000_000 + "a = 1", "unknown setting"),
    "accents in a key": (f'"a{ACCENTS}" = 1', "longer than the limit"),
    "a long table name": (f"[{'a' * 4000}.{'b' * 4000}]\nc = 1", "longer than the limit"),
    "modes in modes": (f'"{"modes." * 600}jokers" = 1', "unknown mode or setting"),
    "a long number": ("edition = 0x" + "f" * 500_000, "limit of 100 digits"),
    "brackets behind a string": ('a = ["""\n""", ' + "[" * 500_000, "nested deeper"),
    "brackets behind a literal": ("a = ['''\n''', " + "[" * 500_000, "nested deeper"),
}


@pytest.mark.parametrize("name", RULES)
def test_a_hostile_rules_file_is_refused(tmp_path, name):
    text, reason = RULES[name]
    (tmp_path / "r.toml").write_bytes(text.encode())
    with pytest.raises(tripot.InputError, match=reason):
        tripot.rules("river-rats", rules=tmp_path / "r.toml")


def test_a_key_repeated_among_very_many_is_named(tmp_path):
    (tmp_path / "r.jsonl").write_text("{" + KEYS + '"399999":2}')
    with pytest.raises(tripot.InputError, match='"399999" is given twice'):
        tripot.replay(tmp_path / "r.jsonl")


def test_a_card_under_a_heap_of_accents_is_refused():
    with pytest.raises(tripot.InputError, match="unknown card"):
        tripot.hand("x" + ACCENTS)
