import itertools
import json

import pytest

import tripot
from support import cases, counts_of
from tripot.config.settings import Attachment
from tripot_strategies.river_rats import graded
from tripot_strategies.river_rats.graded import scale
from tripot_strategies.river_rats.learned import shipped
from tripot_strategies.river_rats.learned.weights import weights_in

SEED = 424_242


def rows(strategy, games, **options):
    options = {"mode": "normal", "by": "strategy", "seed": SEED, **options}
    return tripot.simulate("river-rats", strategy=strategy, games=games, **options).rows


def test_the_scale_was_found_for_the_weights_that_ship():
    assert json.loads(scale.FILE.read_text())["weights"] == Attachment.read(shipped.USUAL).digest()


@pytest.mark.parametrize("style", scale.STYLES)
def test_a_style_wins_about_its_skill(style):
    for skill in (15, 70):
        [row] = rows(f"graded@skill={skill}@style={style}", 100)
        assert row["ci_low"] - 0.02 < skill / 100 < row["ci_high"] + 0.02


@pytest.mark.slow
@pytest.mark.parametrize("style", [*scale.STYLES, "mixed"])
@pytest.mark.parametrize("skill", [5, 33, 60, 90])
def test_a_style_is_within_two_points_of_its_skill(style, skill):
    [row] = rows(f"graded@skill={skill}@style={style}", 600)
    assert row["win_rate"] == pytest.approx(skill / 100, abs=0.02)


def test_the_mixture_plays_each_whole_game_in_one_style():
    def games(style):
        strategy = f"graded@skill=40@style={style}"
        [case] = cases("river-rats", strategy=strategy, mode="normal", order="clubs-hearts")
        return counts_of(case, 90)

    alike = [(games(style) == games("mixed")).all(axis=1) for style in scale.STYLES]
    assert sum(alike).min() == 1
    assert all(15 < each.sum() < 45 for each in alike)


def test_its_label_always_gives_its_skill():
    labels = [row["strategy"] for row in rows("graded,graded@skill=42.5", 1)]
    assert labels == ["graded@skill=60", "graded@skill=42.5"]


@pytest.mark.parametrize("skill", [4, 91, "high"])
def test_a_skill_off_the_scale_is_refused(skill):
    with pytest.raises(tripot.InputError, match="skill"):
        rows(f"graded@skill={skill}", 1)


def test_more_skill_pays_less_often_in_ruskof():
    seats = "graded@skill=30,graded@skill=90"
    assert tripot.simulate("ruskof", seats=seats, games=3000, seed=SEED).rows[0]["ci_low"] > 0.55


def test_more_skill_wins_more_in_a_designers_game():
    seats = "graded@skill=60,graded@skill=10"
    assert tripot.simulate("pig", seats=seats, games=100, seed=SEED).rows[0]["ci_low"] > 0.5


def lighthouse(strategy, games):
    (row,) = tripot.simulate(
        "lighthouse", mode="rough", strategy=strategy, games=games, seed=SEED
    ).rows
    return row


def test_in_a_designers_game_it_is_their_first_strategy_at_skill_70():
    found, own = (lighthouse(name, 2000) for name in ("graded@skill=70", "careful"))
    assert found | {"strategy": "careful"} == own


def test_in_a_designers_game_the_dial_reaches_below_their_strategy_and_above_it():
    rows = [lighthouse(f"graded@skill={skill}", 3000) for skill in (5, 35, 70)]
    rows.append(lighthouse("graded@skill=90", 1200))
    assert all(low["ci_high"] < high["ci_low"] for low, high in itertools.pairwise(rows))


@pytest.mark.parametrize(("face_up_cards", "file"), [(5, shipped.USUAL), (6, shipped.LARGE_RATS)])
def test_it_plays_each_size_of_rat_with_its_own_weights(face_up_cards, file):
    case = cases("river-rats", strategy="graded", set={"face_up_cards": face_up_cards})[0]
    _, network = graded.prepare(case.rules, 2, case.bots[0].settings)
    assert network is weights_in(Attachment.read(file)).network
