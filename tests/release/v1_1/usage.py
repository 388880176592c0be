"""What release 1.1.0 added for its users to type and call. It uses the public names alone."""

from pathlib import Path

import tripot
from release.v1_0 import usage as earlier
from tripot import kit

MODULES = (*earlier.MODULES, kit)
SHARED = Path(__file__).resolve().parents[4] / "shared" / "games"

RATS = "river-rats --seed 5 --games 10"
NEW_RATS = "--rules expansion.toml"
BAR = "ruskof --seed 5 --games 100"
DIVE = "dive.py --seed 5 --games 100"
TESTERS = "--audience testers.toml --mode normal --order hearts-spades"

SAME_ROWS = [
    f"simulate {RATS} {NEW_RATS} --mode all --by mode,rat --title Rats",
    f"simulate {RATS} {NEW_RATS} --mode normal --table rounds",
    f"simulate {RATS} {NEW_RATS} --mode expert --order captain --table tallies",
    f"simulate {RATS} {NEW_RATS} --mode normal --by first_rat --strategy wary.py@compiled=no",
    f"simulate {RATS} --mode normal --by ace --order hearts-any",
    f"simulate {RATS} --mode normal --by crew --order clubs-any --set rats.clubs.ability=none",
    f"simulate {RATS} --mode normal --by all --strategy heuristic@never=raise+swap@always=offer",
    f"simulate {BAR} --set charge_throws=2 --set opening=highest --seats thrifty.py,solver",
    f"simulate {BAR} --seats solver@never=keep-ace+keep-six,once@always=keep-two",
    f"simulate {DIVE} --table lengths --mode reef",
    f"simulate {DIVE} --measure rested --strategy hasty.py@rest_below=4",
    f"sweep {RATS} {NEW_RATS} --mode normal --by all --vary rats.judge.ability.hand_size=0..1",
    f"sweep {RATS} --mode normal --by all --vary crew=hearts-clubs,spades-diamonds --title Aces",
    f"sweep {DIVE} --vary strategy.low=1..3",
    f"compare {DIVE} --vs rests=0 --title Rests",
    "compare bazaar.py --seed 5 --games 100 --seat 2 --vs strategy=copycat",
    f"play river-rats {NEW_RATS} --order judge-captain-hearts --seed 5",
    "play bazaar.py --seats dealer,copycat,random --seed 5",
    "play dive.py --mode trench --seed 5 --game 2",
    "replay records.jsonl",
    "replay bazaar.jsonl --game bazaar.py",
    "replay dive.jsonl --game dive.py",
    f"odds river-rats {NEW_RATS} --against clubs-captain "
    "--rat Ks,Kc,7d,9s,Jd --hand Qh,Qd,Qs,5c,5d",
    "advise river-rats position.toml --worlds 20 --guide heuristic --seed 5",
    "advise river-rats records.jsonl --line 2 --turn 3 --worlds 20 --guide heuristic --seed 5",
    "solve ruskof --card",
    "rules bazaar.py --set luck=0.5",
    "games --check dive.py",
]
HABITS = [
    f"habits {RATS} --edition retail {NEW_RATS} --set jokers=1 --mode expert --order captain "
    "--crew hearts,clubs --players 2 --strategy heuristic --kind take,raise "
    "--margin 1% --workers 1",
    f"habits {BAR} --seats once,greedy --seat 2 --kind stop,keep-ace",
]
"""Their figures stay, but a verdict may grow more careful."""
SAME_COLUMNS = [
    f"simulate {RATS} {TESTERS}",
    f"sweep {RATS} {TESTERS} --vary jokers=1,2",
    f"compare {RATS} {TESTERS} --vs strategy=learned",
    f"compare {DIVE} --ablate",
    "simulate dive.py --seed 5 --games 5 --mode reef "
    "--strategy graded@skill=40,search@worlds=4@guide=steady:low=1,coached.py@compiled=no",
    f"balance {DIVE} --audience divers.toml --target lagoon=0.7,trench=0.5 --tolerance 0.3 --top 1 "
    "--vary wreck=8,10 --require wreck+rests<=14 --weak random --strong steady --title Dives",
    f"habits {DIVE}",
    "calibrate river-rats rats-log.csv --edition retail --rules plain.toml --set jokers=1 "
    "--group club --games 100 --seed 5 --workers 1 --save again.toml",
    "calibrate dive.py people.jsonl --games 100 --seed 5",
    "calibrate river-rats --new empty.csv",
    "games",
    "games --new pig mine.py",
    "strategies bazaar.py",
    "train river-rats --out tuned.npz --start weights.npz --games 1 --mode normal --players 2",
]
BRIEF = "report audiences --brief --name ladder --out brief.html"
HINTS = "play dive.py --seats human,steady --hints --seed 5 --record hinted.jsonl"
SERVE = (
    "serve dive.py --port 0 --no-browser --record page.jsonl --rules deep.toml "
    "--strategy hasty.py --audience divers.toml --seed 5 --workers 1"
)

GAMES = {
    "bazaar.py": {
        "strategy": "random,dealer,dealer@least=3@whim=0.5@spiteful=no,dealer@mistakes=0.2,"
        "copycat,random@never=give-to@always=haggle",
        "players": "2..4",
        "set": {"luck": 0.5},
    },
    "dive.py": {"strategy": "random,steady,steady@low=4,hasty.py", "players": "1,3"},
    "climb.py": {},
    "pig": {"strategy": "random,hold", "players": "2,3", "set": {"goal": 30}},
    "shut-the-box": {},
    "lighthouse": {"strategy": "random,careful", "players": "2,4"},
}
SHARED_GAMES = {
    "boroughs.py": {"strategy": "random,greedy,greedy@like=1@ban=2", "players": "2,4", "games": 10},
    "hanabi.py": {"strategy": "random,honest", "games": 4},
    "kuhn.py": {"games": 200},
    "yacht.py": {"strategy": "random,simple", "games": 10},
}


def rows_of(game, options):
    """Each row has the mean of every tally, so one game that went otherwise would show."""
    return tripot.simulate(game, **{"games": 30, "seed": 77, "workers": 1} | options).rows
