import re

import pytest

from support import ROOT

LAYERS = ("cli", "api", "reporting", "studies", "running", "game", "bots", "stats", "config")
OF_A_GAME = {"rat", "crew", "charge", "décharge", "ace", "token", "ruskof", "river", "order"}
OTHER_SENSES = re.compile(
    r"(in|in the|in one|own|any|fixed|their|same|keeps|byte)[ _-]order(?!s)|order by"
    r"|_token\b|token_|\.token\b|\btoken(\(| =|\]|$)",
    re.IGNORECASE,
)
"""A sequence, and the text that stands for a function or a word of a command."""
REGISTRY = ("BUILT_IN = ", "GAME_ALIASES = ")


def games_words(line):
    words = re.findall(r"[A-Z]?[a-zé]+|[A-ZÉ]+", OTHER_SENSES.sub("", line))
    return {word.lower().removesuffix("s") for word in words} & OF_A_GAME


@pytest.mark.parametrize(
    "line", ["first_rat", "RiverRats", "the Aces", '"orders"', "over the orders", 'by="order"']
)
def test_a_games_word_is_found_in_code_and_in_prose(line):
    assert games_words(line)


@pytest.mark.parametrize("layer", LAYERS)
def test_no_layer_above_the_games_speaks_of_one(layer):
    files = [f for f in (ROOT / "sim/tripot" / layer).rglob("*") if f.suffix in (".py", ".html")]
    found = [
        f"{file.name}: {line}"
        for file in files
        for line in file.read_text("utf-8").splitlines()
        if games_words(line) and not (file.name == "registry.py" and line.startswith(REGISTRY))
    ]
    assert files
    assert found == []
