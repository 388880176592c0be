import pytest

from tripot.river_rats.rules import RULEBOOK
from tripot.studies.balance.requirements import Requirement


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("crew_debt_limit + rat_debt_limit <= 10", True),
        ("crew_debt_limit+rat_debt_limit<10", False),
        (" Crew_Debt_Limit\u00a0≤ 5", True),
        ("jokers + hand_size * 2 == 8", True),
        ("(jokers + hand_size) * 2 = 10", True),
        ("crew_debt_limit - jokers - hand_size = 0", True),
        ("-jokers > -3", True),
        ("0.1 * hand_size = 0.3", True),
        ("market_size >= hand_size + 1", False),
        ("club_power + heart_power != 2", False),
        ("joker_kind != push", True),
        ('joker_kind = "wild"', True),
        ("predictions.A = straight-flush", True),
        ("open_hands = yes", False),
        ("rats.clubs.ability.hidden_cards + hidden_cards = 4", True),
    ],
)
def test_a_requirement_is_read_as_arithmetic_is(text, holds):
    variant = RULEBOOK.open()
    requirement = Requirement(text, variant)
    assert requirement.holds(lambda name: RULEBOOK.value_of(variant.rules(), name)) is holds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jokers", "write one comparison"),
        ("1 < jokers < 3", "write one comparison"),
        ("jokers + <= 3", "a number or a setting is missing"),
        ("(jokers <= 3", "a bracket is not closed"),
        ("jokers 2 <= 3", '"2" is out of place'),
        ("jokers ** 2 <= 3", "is missing"),
        ("jokrs <= 3", 'did you mean "jokers"'),
        ("1 < 2", "it names no setting"),
        ("joker_kind + 1 < 2", "joker_kind is not a number"),
        ("normal.jokers < expert.jokers", "not of both normal and expert"),
        ("jokers > 2", 'no rules of normal meet "jokers > 2"'),
        ("open(1).close() < 1", 'unknown setting "open"'),
        ("(" * 99 + "jokers < 1", "a bracket is not closed"),
        ("jokers + " * 40 + "1 < 2", "limit of 200"),
    ],
)
def test_a_bad_requirement_is_refused_with_its_cause(cli, text, cause):
    status, _, err = cli(f"balance river-rats --target 0.5 --require '{text}'")
    assert (status, len(err.splitlines())) == (2, 1)
    assert cause in err
