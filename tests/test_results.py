"""The published study is what today's code plays."""

import pytest

import tripot
from support import ROOT

RESULTS = ROOT / "results"


@pytest.mark.parametrize("audience", ["new-players", "practised"])
def test_rows_of_river_rats_come_out_the_same(audience):
    published = tripot.load(RESULTS / "river-rats")["win-rates"]
    own = published[published["strategy"] == audience]
    for row in own.sample(3, random_state=1).to_dict("records"):
        options = {name: row[name] for name in ("mode", "players", "games")}
        order, seed = f"{row['first_rat']}-{row['second_rat']}", published.attrs["seed"]
        again = tripot.simulate("river-rats", audience=audience, order=order, seed=seed, **options)
        assert again.rows == [row]


def test_rows_of_ruskof_come_out_the_same():
    meta = tripot.load(RESULTS / "ruskof")["taps"].attrs
    table = (RESULTS / "ruskof" / "taps.csv").read_text()
    assert tripot.simulate("ruskof", **meta["options"]).to_csv() == table
