"""The published study is what today's code plays."""

import pytest

import tripot
from support import ROOT

RESULTS = ROOT / "results"


@pytest.mark.parametrize("strategy", ["heuristic", "learned"])
def test_rows_of_river_rats_come_out_the_same(strategy):
    published = tripot.load(RESULTS / "river-rats")[strategy]
    quickest = published.loc[published.groupby("mode")["games"].idxmin()].sort_values("games")
    for row in quickest.head(3).to_dict("records"):
        options = {name: row[name] for name in ("mode", "players", "strategy", "games")}
        order, seed = f"{row['first_rat']}-{row['second_rat']}", published.attrs["seed"]
        assert tripot.simulate("river-rats", order=order, seed=seed, **options).rows == [row]


def test_rows_of_ruskof_come_out_the_same():
    meta = tripot.load(RESULTS / "ruskof")["taps"].attrs
    table = (RESULTS / "ruskof" / "taps.csv").read_text()
    assert tripot.simulate("ruskof", **meta["options"]).to_csv() == table
