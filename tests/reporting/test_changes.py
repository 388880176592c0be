import pytest

import tripot
from support import SAMPLES
from tripot.game.words.changes import Change
from tripot.game.words.clauses import clause
from tripot.game.words.wording import Wording
from tripot.reporting.prose.changes import own_rules
from tripot.reporting.prose.players import who_played
from tripot.reporting.prose.sentences import sentences_of
from tripot.reporting.storage.folder import read_folder
from tripot.river_rats import rules as rats
from tripot.river_rats.wording import WORDING as RATS
from tripot.ruskof import rules as bar
from tripot.ruskof.wording import WORDING as BAR

OWN = Wording(title="Pig", meanings={"goal": "Points {that} win", "risk": "A 1 loses all"})
ABILITY, REWARD = "rats.captain.ability", "rats.clubs.reward"
FOUGHT, BEATEN = "while the Captain Rat is fought", "once the Club Rat is beaten"


@pytest.mark.parametrize(
    ("wording", "setting", "old", "new", "words"),
    [
        (RATS, "market_size", 3, 4, "the Market has 4 cards instead of 3"),
        (RATS, "market_size", None, "1", "the Market has 1 card"),
        (RATS, "rat_debt_limit", 5, 4, "a Rat falls at 4 Debt instead of 5"),
        (RATS, "second_rat_debt_limit", 0, 6, "the second Rat falls at 6 Debt"),
        (RATS, "heart_power", True, "no", "the Ace of hearts has no power"),
        (RATS, "joker_kind", "push", "wild", "a Joker is a wild card"),
        (
            *(RATS, "predictions.T", "full-house", "trips"),
            "the prediction card 10 asks for three of a kind instead of a full house",
        ),
        (
            RATS,
            "rats.captain.suit",
            "unchanged",
            "spades",
            "there is a Captain Rat (a King of spades)",
        ),
        (RATS, f"{ABILITY}.hand_size", 0, -1, f"each player holds 1 fewer card {FOUGHT}"),
        (
            *(RATS, f"{ABILITY}.rat_debt_limit", 0, "+2"),
            f"the Rat can take 2 more Debt before it falls {FOUGHT}",
        ),
        (RATS, f"{ABILITY}.open_hands", "unchanged", True, f"everyone sees every hand {FOUGHT}"),
        (
            *(RATS, f"{REWARD}.hidden_cards", -1, -2),
            f"the Rat is dealt 2 fewer hidden cards instead of 1 fewer {BEATEN}",
        ),
        (
            *(RATS, f"{REWARD}.hidden_cards", -1, 0),
            f"it is no longer so that the Rat is dealt 1 fewer hidden card {BEATEN}",
        ),
        (RATS, "players", None, "3", "the crew size is 3"),
        (BAR, "pot", 21, 11, "the pot has 11 tokens instead of 21"),
        (BAR, "values.421", 9, 10, "421 is worth 10 tokens instead of 9"),
        (OWN, "goal", 100, 80, '"Points {that} win" is 80 instead of 100'),
        (OWN, "risk", True, "no", '"A 1 loses all" is switched off'),
    ],
)
def test_a_change_reads_like_a_rulebook(wording, setting, old, new, words):
    assert clause(Change(setting=setting, old=old, new=new), wording) == words


@pytest.mark.parametrize(("book", "wording"), [(rats.RULEBOOK, RATS), (bar.RULEBOOK, BAR)])
def test_every_value_of_every_setting_has_words_of_its_own(book, wording):
    for name, default in book.defaults.items():
        allowed = book.model.allowed(name) or [default]
        texts = {clause(Change(setting=name, new=value), wording) for value in allowed}
        plain = clause(Change(setting=name, new=default), Wording(title=""))
        assert len(texts) == len(allowed), name
        assert not {"_", "{", "}"} & set("".join(texts)), texts
        assert clause(Change(setting=name, new=default), wording) != plain, name


def test_a_study_says_how_its_rules_differ_from_the_published_ones(tmp_path):
    (tmp_path / "mine.toml").write_text("market_size = 4\n[modes.expert]\njokers = 3")
    options = {"mode": "normal,expert", "order": "clubs-hearts", "games": 1, "seed": 1}
    result = tripot.simulate("river-rats", rules=tmp_path / "mine.toml", **options)
    assert own_rules(result._findings) == (
        "the Market has 4 cards instead of 3; in expert, the game has 3 Jokers instead of 2"
    )
    compared = tripot.compare("river-rats", vs={"rules": tmp_path / "mine.toml"}, **options)
    normal, expert = sentences_of(compared._findings)
    assert "if the Market has 4 cards instead of 3, the win rate" in normal
    assert "if the Market has 4 cards instead of 3, and the game has 3 Jokers" in expert


def test_a_difference_is_told_as_harder_or_easier_and_its_column_stays():
    options = {"order": "clubs-hearts", "games": 300, "seed": 1}
    result = tripot.compare("river-rats", vs="hidden_cards=4", **options)
    (row,), (text,) = result.rows, sentences_of(result._findings)
    size, low, high = (round(-100 * row[name]) for name in ("difference", "ci_high", "ci_low"))
    assert text.endswith(
        f"2 more hidden cards, the game is harder by {size} points [{low}, {high}]."
    )
    assert (row["verdict"], "B is lower" in str(result)) == ("B is lower", False)
    assert f"harder by {size} points" in str(result)
    weaker = tripot.compare("river-rats", vs="strategy=naive", **options)
    assert "the win rate is lower by" in sentences_of(weaker._findings)[0]


def test_a_result_of_the_release_has_its_players_and_its_changes_in_words():
    result = read_folder(SAMPLES / "1.0.0/rats")["balance"]
    assert who_played(result) == "Played by the bot heuristic. Crew size: 2."
    second = result.model_copy(update={"rows": result.rows[1:]})
    assert "if the Rat is dealt 1 fewer hidden card," in sentences_of(second)[0]


def test_a_new_rat_is_named_in_a_finding_and_described_once(tmp_path):
    (file := tmp_path / "mole.toml").write_text(
        "[rats.mole]\nsuit = 'clubs'\nability = { hand_size = -1, opening_stake = 1 }\n"
        "reward = { crew_debt_limit = 1 }"
    )
    result = tripot.compare("river-rats", vs={"rules": file}, games=2, seed=1)
    finding, told = sentences_of(result._findings)
    assert "if there is a Mole Rat (a King of clubs), the" in finding
    assert told == (
        "With mole.toml, there is a Mole Rat (a King of clubs); while the Mole Rat is fought, each "
        "player holds 1 fewer card and each round starts with 1 more Debt at stake; and the crew "
        "can take 1 more Debt before it loses once the Mole Rat is beaten."
    )
