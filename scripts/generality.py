"""How far `learned` is behind a copy that is fine-tuned on rules it never met: `generality.py DIR`.

The copies are kept in that folder, so a stopped run carries on. It takes about four minutes of one
core for each set of rules. `generality.py DIR unseen` takes the sets of `unseen_rules.json`, which
no recipe may be tuned on. Their gaps are known, so draw a new file before training again.
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

import tripot

TUNING_GAMES, GAMES, SEED = 200_000, 12_000, 1414
UNSEEN = Path(__file__).with_name("unseen_rules.json")
MUTINEER = {
    **{"rats.mutineer.suit": "hearts", "rats.mutineer.ability.hand_size": -1},
    **{"rats.mutineer.ability.face_up_cards": 1, "rats.mutineer.reward.debt_cleared": 2},
}
BOSUN = {
    **{"rats.bosun.suit": "clubs", "rats.bosun.ability.least_winning_hand": "flush"},
    **{"rats.bosun.ability.opening_stake": 1, "rats.bosun.reward.market_size": 2},
}
UNMET: list[tuple[str, int, dict[str, Any]]] = [
    ("normal", 2, {"face_up_cards": 7, "market_size": 2, "crew_debt_limit": 6}),
    ("advanced", 3, {"face_up_cards": 6, "market_size": 4, "rat_debt_limit": 6}),
    ("expert", 2, {"hidden_cards": 1, "crew_debt_limit": 4, "hand_size": 4}),
    ("advanced", 2, MUTINEER),
    ("expert", 4, BOSUN),
    ("advanced", 2, {"removed_ranks": "2,3", "market_size": 4}),
    ("normal", 1, {"removed_ranks": "2,3,4", "flush_beats_full_house": True, "face_up_cards": 6}),
    ("normal", 2, {"rats_to_beat": 3, "rat_debt_limit": 4, "face_up_cards": 6}),
    ("advanced", 2, {"instant_top_up": False, "swap_played_card": True}),
    ("expert", 3, {"open_hands": True, "rat_wins_ties": False, "rat_debt_carries": True}),
]


def gain_from_tuning(file: Path, mode: str, players: int, changes: dict[str, Any]) -> Any:
    table = {"mode": mode, "players": players, "set": changes}
    if not file.exists():
        tripot.train("river-rats", out=file, start="shipped", games=TUNING_GAMES, **table)
    orders = len(tripot.simulate("river-rats", strategy="naive", games=1, seed=SEED, **table).rows)
    sides = {"strategy": "learned", "vs": {"strategy.weights": str(file)}}
    result = tripot.compare("river-rats", games=GAMES // orders, seed=SEED, **sides, **table)
    return result.rows[0]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    is_unseen, rows = sys.argv[2:] == ["unseen"], []
    for number, rules in enumerate(json.loads(UNSEEN.read_bytes()) if is_unseen else UNMET, 1):
        file = folder / f"{'unseen-' * is_unseen}{number}.npz"
        rows.append(row := gain_from_tuning(file, *rules))
        gain = f"{row['difference']:+.1%} [{row['ci_low']:+.1%}, {row['ci_high']:+.1%}]"
        print(f"{number:>2}: wins {row['a']:.1%}, and tuning gains {gain}", flush=True)
    reach = fmean((row["ci_high"] - row["ci_low"]) ** 2 / 4 for row in rows) / len(rows)
    print(f"Mean gain {fmean(row['difference'] for row in rows):+.1%} ± {reach**0.5:.1%}")
