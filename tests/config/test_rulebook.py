import copy
import tomllib

import pytest

from tripot.config.errors import InputError
from tripot.config.values import shown
from tripot.river_rats.rules import RULEBOOK
from tripot.ruskof.rules import RULEBOOK as RUSKOF

TABLE = {
    "version": 1,
    "edition": "plain-deck",
    "extra_hidden_cards": 0,
    "predictions": {"A": "quads"},
    "modes": {
        "normal": {"jokers": 5},
        "expert": {"jokers": 3, "extra_hidden_cards": 2},
        "brutal": {"base": "expert", "hand_size": 2},
        "worse": {"base": "brutal", "jokers": 2},
        "baseless": {"market_size": 4},
    },
}


def every_mode(variant):
    return {mode: variant.rules(mode) for mode in variant.modes or [""]}


def test_a_dict_is_read_as_a_rules_file_and_is_left_as_it_was():
    table = copy.deepcopy(TABLE)
    variant = RULEBOOK.open(None, table)
    assert table == TABLE
    assert variant.edition == "plain-deck"
    assert [rules.jokers for rules in every_mode(variant).values()] == [2, 5, 2, 3, 3, 2, 2]
    assert RUSKOF.open(None, {"values": {421: 8}}).rules().values["421"] == 8


@pytest.mark.parametrize(
    ("book", "table", "more"),
    [
        (RULEBOOK, TABLE, {}),
        (RULEBOOK, TABLE, {"jokers": 4, "brutal.joker_kind": "wild", "new.base": "intro"}),
        (RUSKOF, {"edition": "classic", "ranking": RUSKOF.defaults["ranking"]}, {"values.111": 3}),
    ],
)
def test_changes_and_printed_files_give_exactly_the_same_rules(book, table, more):
    variant = book.open(None, table).changed(more)
    typed = {name: shown(value) for name, value in variant.as_changes().items()}
    assert every_mode(book.open(variant.edition).changed(typed)) == every_mode(variant)
    for complete in (True, False):
        printed = tomllib.loads(variant.to_toml(complete=complete))
        assert every_mode(book.open(None, printed)) == every_mode(variant)


def test_changes_hold_nothing_that_the_edition_gives():
    assert RULEBOOK.open("plain-deck").as_changes() == {}
    changes = {"jokers": 1, "brutal.base": "expert", "brutal.hand_size": 2}
    assert RULEBOOK.open().changed(changes).as_changes() == changes


@pytest.mark.parametrize(
    ("name", "meant"), [("expret", "expert"), ("norml", "normal"), ("avancé", "advanced")]
)
def test_a_new_mode_that_resembles_a_published_one_is_doubted_unless_it_has_a_base(name, meant):
    (doubt,) = RULEBOOK.open(None, {"modes": {name: {"jokers": 5}}}).changed({"jokers": 1}).doubts
    assert f"[modes.{meant}]" in doubt
    assert RULEBOOK.open(None, {"modes": {name: {"base": "normal"}}}).doubts == ()


def test_a_mode_with_a_name_of_its_own_is_not_doubted():
    names = ("brutal", "gentle", "très dur", "extreme", "solo", "Expert")
    assert RULEBOOK.open(None, {"modes": {name: {} for name in names}}).doubts == ()


@pytest.mark.parametrize("style", ["table", "toml"])
def test_the_rules_command_shows_doubts(cli, tmp_path, style):
    (tmp_path / "r.toml").write_text("[modes.expret]\njokers = 5")
    status, _, err = cli(f"rules river-rats --rules r.toml --format {style}")
    assert (status, err.count("[modes.expert]")) == (0, 1)


def test_modes_have_french_names():
    variant = RULEBOOK.open().changed({"Avancé.jokers": 5, "mine.base": "débutant"})
    names = ("AVANCÉ", "avance", "débutant", "initiation")
    assert list(map(variant.mode_named, names)) == ["advanced", "advanced", "intro", "intro"]
    assert (variant.rules("advanced").jokers, variant.rules("mine").club_power) == (5, False)
    with pytest.raises(InputError, match='did you mean "expert"'):
        variant.mode_named("expret")


def test_a_users_own_mode_wins_over_a_french_name():
    variant = RULEBOOK.open(None, {"modes": {"avancé": {"jokers": 5}}})
    assert variant.mode_named("Avancé") == "avancé"
    assert (variant.rules("avancé").jokers, variant.rules("advanced").jokers) == (5, 2)


@pytest.mark.parametrize(
    ("flags", "is_warned"),
    [
        ("simulate river-rats --set market_size=+1", True),
        ("compare river-rats --vs expert.jokers=+1", True),
        ("simulate river-rats --set market_size=1", False),
        ("simulate river-rats --set rats.hearts.ability.market_size=+1", False),
    ],
)
def test_a_plus_sign_is_warned_of_where_it_does_not_add(cli, flags, is_warned):
    status, _, err = cli(f"{flags} --games 1 --seed 1")
    assert (status, "sets it to 1, and does not add" in err) == (0, is_warned)


def test_a_span_with_a_hyphen_is_shown_how_to_be_written(cli):
    assert "write 2..4" in cli("sweep river-rats --vary market_size=2-4").err
