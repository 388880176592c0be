"""The published study is what today's code plays."""

import pytest

import tripot
from support import ROOT

RESULTS = ROOT / "results"


@pytest.mark.parametrize("skill", [30, 90])
def test_rows_of_river_rats_come_out_the_same(skill):
    published = tripot.load(RESULTS / "river-rats")["win-rates"]
    own = published[published["strategy"] == f"graded@skill={skill}"]
    for row in own.sample(3, random_state=skill).to_dict("records"):
        options = {name: row[name] for name in ("mode", "players", "strategy", "games")}
        order, seed = f"{row['first_rat']}-{row['second_rat']}", published.attrs["seed"]
        assert tripot.simulate("river-rats", order=order, seed=seed, **options).rows == [row]


def test_rows_of_ruskof_come_out_the_same():
    meta = tripot.load(RESULTS / "ruskof")["taps"].attrs
    table = (RESULTS / "ruskof" / "taps.csv").read_text()
    assert tripot.simulate("ruskof", **meta["options"]).to_csv() == table
