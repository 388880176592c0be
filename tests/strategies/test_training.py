import numpy as np
import pytest

import tripot
from support import cases
from tripot_strategies.river_rats.learned import train_command as training
from tripot_strategies.river_rats.learned.design_space import varied
from tripot_strategies.river_rats.learned.shipped import LARGE_RATS, USUAL
from tripot_strategies.river_rats.learned.train_step import Trainer

SMALL = {"games": 2048, "mode": "intro", "players": 2}


def test_stopped_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    tripot.train("river-rats", out=tmp_path / "whole.npz", workers=2, **SMALL)
    step, steps = Trainer.step, []

    def interrupted(self, number, *rest):
        steps.append(number)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return step(self, number, *rest)

    monkeypatch.setattr(Trainer, "step", interrupted)
    monkeypatch.setattr(training, "_SAVE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        tripot.train("river-rats", out=tmp_path / "parts.npz", workers=1, **SMALL)
    tripot.train("river-rats", out=tmp_path / "parts.npz", workers=1, **SMALL)
    assert steps == [0, 1, 2, 2, 3]
    whole, parts = np.load(tmp_path / "whole.npz"), np.load(tmp_path / "parts.npz")
    assert all(
        np.array_equal(whole[layer], parts[layer]) for layer in ("first", "second", "output")
    )
    with pytest.raises(tripot.InputError, match="of another training"):
        tripot.train("river-rats", out=tmp_path / "parts.npz", seed=1, **SMALL)


@pytest.mark.slow
def test_it_learns_from_nothing(tmp_path):
    rows = tripot.train("river-rats", out=tmp_path / "w.npz", **SMALL | {"games": 15_000}).rows
    assert rows[0]["ci_high"] < 0.05 < 0.15 < rows[-1]["ci_low"]


def test_it_warns_of_rules_it_was_not_trained_on_until_it_is_fine_tuned(tmp_path):
    def warnings(strategy, **changes):
        options = {"strategy": strategy, "mode": "intro", "games": 1, "seed": 1, "set": changes}
        return tripot.simulate("river-rats", **options).meta["warnings"]

    assert not warnings("learned")
    assert not warnings("learned", hand_size=4, removed_ranks="2,3", rats_to_beat=3)
    told = "not trained on these rules (on such a value of hand_size)"
    assert told in warnings("learned", hand_size=5)[0]
    assert told in warnings("graded", hand_size=5)[0]
    for strategy in ("learned", "graded"):
        (gap,) = warnings(strategy, face_up_cards=6)
        assert "up to about 4 points less" in gap
        assert "tripot train river-rats --start shipped" in gap
    tripot.train(
        "river-rats", out=tmp_path / "w.npz", start="shipped", set={"hand_size": 5}, **SMALL
    )
    assert not warnings(f"learned@weights={tmp_path / 'w.npz'}", hand_size=5)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"face_up_cards": 7}, "face_up_cards at 7 or more"),
        ({"face_up_cards": 8}, "face_up_cards at 7 or more"),
        ({"rats.clubs.ability.face_up_cards": 2}, "face_up_cards at 7 or more"),
        ({"rats.spades.ability.face_down_cards": 2}, "face_down_cards at 2 or more"),
    ],
)
def test_a_gap_is_told_from_its_value_upwards_in_any_fight(changes, told):
    options = {"strategy": "learned", "mode": "advanced", "games": 1, "seed": 1, "set": changes}
    (warning,) = tripot.simulate("river-rats", **options).meta["warnings"]
    assert told in warning


def test_the_shipped_weights_are_small_and_name_their_command():
    assert USUAL.stat().st_size <= 2_000_000
    assert USUAL.stat().st_size + LARGE_RATS.stat().st_size < 4_000_000
    for file in (USUAL, LARGE_RATS):
        assert b"tripot train river-rats" in np.load(file, allow_pickle=False)["about"].tobytes()


@pytest.mark.parametrize(("strategy", "games"), [("learned", 20), ("search@worlds=2", 1)])
def test_each_size_of_rat_is_played_with_its_own_weights(strategy, games):
    def rounds(strategy):
        options = {"mode": "normal", "games": games, "seed": 1, "by": "all"}
        sizes = {"face_up_cards": [5, 6]}
        rows = tripot.sweep("river-rats", strategy=strategy, vary=sizes, **options).rows
        return [(row["rounds"], row["rounds_won"]) for row in rows]

    usual, large = (rounds(f"{strategy}@weights={file}") for file in (USUAL, LARGE_RATS))
    assert usual[0] != large[0] and usual[1] != large[1]
    assert rounds(strategy) == [usual[0], large[1]]


@pytest.mark.parametrize(("face_up_cards", "file"), [(5, USUAL), (6, LARGE_RATS)])
def test_fine_tuning_starts_from_the_weights_that_would_play(tmp_path, face_up_cards, file):
    options = SMALL | {"games": 1, "set": {"face_up_cards": face_up_cards}}
    tripot.train("river-rats", out=tmp_path / "a.npz", start="shipped", **options)
    tripot.train("river-rats", out=tmp_path / "b.npz", start=str(file), **options)
    assert np.array_equal(*(np.load(tmp_path / name)["first"] for name in ("a.npz", "b.npz")))


@pytest.mark.parametrize(("face_up_cards", "sizes"), [(5, {3, 4, 5}), (6, {6, 7, 8})])
def test_varied_rules_keep_to_their_size_of_rat(face_up_cards, sizes):
    rules = cases("river-rats", mode="normal", set={"face_up_cards": face_up_cards})[0].rules
    random = np.random.default_rng(1)
    assert {varied(rules, 2, random).face_up_cards for _ in range(300)} == sizes


def test_weights_that_would_run_code_are_refused(tmp_path):
    np.savez(tmp_path / "w.npz", about=np.array([print], object))
    with pytest.raises(tripot.InputError, match="not a weights file"):
        tripot.simulate("river-rats", strategy=f"learned@weights={tmp_path / 'w.npz'}")
