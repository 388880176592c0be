import numpy as np
import pytest

import tripot
from tripot_strategies.river_rats.learned import train_command as training
from tripot_strategies.river_rats.learned.train_step import Trainer
from tripot_strategies.river_rats.learned.weights import SHIPPED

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
        assert "about 4 points less" in gap
        assert "tripot train river-rats --start shipped" in gap
    tripot.train(
        "river-rats", out=tmp_path / "w.npz", start="shipped", set={"hand_size": 5}, **SMALL
    )
    assert not warnings(f"learned@weights={tmp_path / 'w.npz'}", hand_size=5)


def test_the_shipped_weights_are_small_and_name_their_command():
    assert SHIPPED.stat().st_size <= 2_000_000
    assert b"tripot train river-rats" in np.load(SHIPPED, allow_pickle=False)["about"].tobytes()


def test_weights_that_would_run_code_are_refused(tmp_path):
    np.savez(tmp_path / "w.npz", about=np.array([print], object))
    with pytest.raises(tripot.InputError, match="not a weights file"):
        tripot.simulate("river-rats", strategy=f"learned@weights={tmp_path / 'w.npz'}")
