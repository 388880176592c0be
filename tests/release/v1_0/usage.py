"""What a user of release 1.0.0 could type and call. It uses the public names alone."""

import itertools
import json
import zlib

import tripot
from tripot.river_rats import kit as cards_kit
from tripot.ruskof import kit as dice_kit
from tripot_evaluators import cards, dice, poker

MODULES = (tripot, cards_kit, dice_kit, cards, dice, poker)
RATS = "river-rats --seed 5 --games 10"
BAR = "ruskof --seed 5 --games 100"
CONDITIONS = (
    "--edition retail --rules rules.toml --set jokers=1 --mode expert --order hearts-spades "
    "--crew hearts,clubs --players 2 --strategy heuristic"
)
KEEPING = "--workers 1 --out kept --name mine --overwrite --semicolons"
LOCAL = "--scheduler local --dashboard --workers 1"
SHOWDOWN = "--rat Ks,2c,7d,9s,Jd --hand Qh,Qd,Qs,5c,joker --dead Ah,Ac"
RULES = "--edition retail --rules rules.toml --set jokers=1"
HOUSE = "--edition classic --rules house-rules.toml --set max_throws=2"

SAME_ROWS = [
    f"simulate {RATS} {CONDITIONS} {KEEPING}",
    f"simulate {RATS} --mode normal --table rounds",
    f"simulate {RATS} --mode normal --table tallies --strategy cards.py@stride=2@wary=no",
    f"simulate {RATS} --mode normal --table lengths --by players",
    f"simulate {RATS} --mode all --by mode,first_rat --seats naive,heuristic@mistakes=0.1",
    f"simulate {BAR} --players 2..3 --strategy once,throws.py",
    f"simulate {BAR} --by starts,position,tokens --set pot=3",
    f"simulate {BAR} --table tallies {HOUSE}",
    f"simulate {BAR} --measure mean_rounds --seat 2 --precision 0.01",
    f"compare {RATS} {CONDITIONS} {KEEPING} --vs hidden_cards=0 --by order --margin 0.02",
    f"compare {RATS} --ablate --measure first_rat_beaten",
    f"compare {BAR} --seats once,greedy --seat 2 --vs strategy=solver --stop-early",
    f"compare {BAR} --vs seats=random,greedy --precision 0.01",
    f"sweep {RATS} {CONDITIONS} {KEEPING} --vary hidden_cards=1..2 --table rounds",
    f"sweep {BAR} --seats once,greedy --seat 2 --vary strategy.mistakes=0,0.5 --precision 0.01",
    f"sweep {BAR} --vary edition=house,classic --measure mean_rounds --by all",
    "run stopped.toml --out batch --workers 1 --overwrite --semicolons",
    f"play river-rats {CONDITIONS} --seed 5 --game 3 --record told.jsonl",
    "play ruskof --seats solver,random --seed 5",
    "replay records.jsonl",
    f"odds river-rats {SHOWDOWN} {RULES} --hidden 2",
    f"odds river-rats {SHOWDOWN} --hidden 9 --samples 1000 --seed 5",
    f"odds ruskof {HOUSE} --combination 421,111",
    f"advise ruskof {HOUSE} --tokens 4,7 --beat 654 --leader-throws 2 --dice 421 --throws 1",
    f"advise river-rats position.toml {RULES} --worlds 20 --guide heuristic --seed 5",
    "advise river-rats every-key.toml --worlds 20 --guide heuristic",
    "advise river-rats records.jsonl --line 2 --turn 3 --step 2 --worlds 20 --guide heuristic",
    f"solve ruskof {HOUSE}",
]
SAME_COLUMNS = [
    f"simulate {RATS} --mode normal --by all --strategy learned@weights=weights.npz",
    f"simulate {RATS} --mode intro --order c-h --strategy search@worlds=2@guide=learned",
    f"balance {RATS} {CONDITIONS} {KEEPING} --target 0.2 --tolerance 0.45 --vary hidden_cards=1,2 "
    "--trials 2 --top 1 --confirm naive --confirm-games 5 --save found.toml",
    f"balance {RATS} --even orders --spread 0.4 --tolerance 0.4 --vary jokers=2,3 --confirm naive",
    f"balance {BAR} --seats once,once --seat 2 --measure mean_rounds --target 20 --tolerance 20",
    "run bar.toml --dry-run",
    f"rules river-rats {RULES} --mode expert",
    "strategies ruskof",
    "strategies --new ruskof mine.py",
    "hand Ah Kh Qh Jh joker --vs 2c2d2h3s3d",
    f"train river-rats {RULES} --out tuned.npz --start weights.npz --games 1 --mode normal "
    "--players 2 --variety 0.1 --seed 5 --workers 1",
]
ON_A_CLUSTER = [
    f"simulate {BAR} {LOCAL}",
    f"compare {BAR} {LOCAL} --vs pot=9",
    f"sweep {BAR} {LOCAL} --vary pot=9",
    f"balance {BAR} {LOCAL} --target 0.5 --tolerance 0.3 --vary pot=9",
    f"run doubtful.toml --out far {LOCAL}",
]
WITH_NO_ROWS = ["report rats bar --out page.html --title Both", "--version"]

_RAT_RULES = [
    {},
    {"edition": "plain-deck"},
    {"set": {"starting_jokers": 2, "open_hands": True, "instant_top_up": False, "hand_size": 4}},
    {"set": {"club_ability_size": 1, "diamond_ability_size": 2, "heart_ability_size": 2}},
    {"set": {"spade_ability_size": 2, "club_reward_size": 3, "diamond_reward_size": 2}},
    {"set": {"heart_reward_size": 3, "spade_reward_size": 5, "rat_debt_limit": 2}},
    {"set": {"crew_keeps_debt": False, "rat_debt_carries": True, "rat_debt_limit": 1}},
    {"set": {"hidden_cards": 0, "extra_hidden_cards": -1, "second_rat_debt_limit": 2}},
    {"edition": "plain-deck", "set": {"rat_debt_limit": 1, "heart_reward_size": 2}},
]
_BAR_RULES = [
    {},
    {"edition": "classic", "set": {"follower_stop": "free", "max_throws": 5, "pot": 11}},
    {"set": {"follower_stop": "exact", "next_leader": "giver", "fair_play": False}},
]
SEEDED = [
    {"game": "river-rats", "strategy": strategy, "players": "1..4", "games": 8, **rules}
    for strategy in ("random", "naive", "heuristic", "heuristic@mistakes=0.2")
    for rules in _RAT_RULES
] + [
    {"game": "ruskof", "strategy": strategy, "players": "2,3,7", "games": 200, **rules}
    for strategy in ("random", "once", "greedy", "solver", "greedy@mistakes=0.2")
    for rules in _BAR_RULES
]


def digests(options, measures):
    """For each mode and crew size, a checksum of all that is counted in its games."""
    rows = tripot.simulate(**options, table="tallies", seed=77).rows
    found = {}
    for labels, group in itertools.groupby(rows, lambda row: (row.get("mode"), row["players"])):
        counts = {row["measure"]: row["count"] for row in group}
        found[f"{labels[0]} {labels[1]}"] = zlib.crc32(
            json.dumps([counts[name] for name in measures]).encode()
        )
    return found
