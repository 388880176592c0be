"""`tripot odds ruskof`."""

import numpy as np

from tripot.game.results.findings import Findings
from tripot.ruskof.commands import OddsOptions
from tripot.ruskof.engine.state import FREELY, compile_rules
from tripot.ruskof.rules import NAME, RULEBOOK, read_combination
from tripot.ruskof.solver.turn import follower_endings
from tripot_evaluators.combinations import COMBINATIONS, NAMES

_USUAL_THROWS = 3


def odds(options: OddsOptions) -> Findings:
    settings = options.variant(RULEBOOK).rules()
    values = compile_rules(settings).value
    throws = range(1, max(_USUAL_THROWS, settings.max_throws) + 1)
    reach = {n: follower_endings(-np.eye(COMBINATIONS), n, FREELY).diagonal() for n in throws}
    expected = [float(follower_endings(-1.0 * values, n, FREELY) @ values) for n in throws]
    rows = [
        {
            "combination": NAMES[dice],
            "rank": settings.ranking.index(NAMES[dice]) + 1,
            "tokens": int(values[dice]),
            "chance": float(reach[1][dice]),
            **{f"within_{n}": float(reach[n][dice]) for n in throws},
        }
        for dice in map(read_combination, options.combination or settings.ranking)
    ]
    listed = ", ".join(f"{tokens:.4f}" for tokens in expected)
    return Findings.of(
        "odds",
        rows,
        game=NAME,
        title="The exact chance in one throw, and the best within so many, stopping at will",
        exact=True,
        percent=["chance", *(f"within_{n}" for n in throws)],
        expected_tokens=expected,
        notes=[f"The most tokens to expect within 1 to {len(throws)} throws: {listed}."],
        rules=settings.model_dump(mode="json"),
    )
