"""A stand-in for River Rats whose true win rates are known, so that a search costs no games."""

import numpy as np
from scipy.special import expit, logit

from tripot.river_rats.rules import RULEBOOK
from tripot.running.runner import Runner
from tripot.stats.measures import Moments

WEAK_AND_STRONG = {"weak": "random", "strong": "naive"}
"""Only the names count."""
NO_OTHERS = {"weak": "none", "strong": "none"}
SHIFTS = {"heuristic": 0, "random": -1, "naive": 1}


def play_by(monkeypatch, rate, *labels):
    """`rate(strategy, mode, changes, *labels)` is the chance of a win. Gives the jobs run."""
    random, played = np.random.default_rng(1), []

    def moments(job):
        case = job.case
        published = RULEBOOK.open().rules(mode := case.departures()[0])
        changes = {name: value for name, value in case.rules if value != getattr(published, name)}
        own = (case.labels[name] for name in labels)
        chance = rate(case.labels["strategy"], case.labels.get("mode", mode), changes, *own)
        return Moments.of_rate(int(random.binomial(len(job.games), chance)), len(job.games))

    def run(runner, jobs, _):
        played.extend(jobs)
        runner.played += sum(len(job.games) for job in jobs)
        return list(map(moments, jobs))

    monkeypatch.setattr(Runner, "run", run)
    return played


def additive(rates, effects):
    """Each step of a setting adds its effect to the log odds of a mode's rate."""

    def rate(strategy, mode, changes):
        steps = (effects.get(n, 0) * (v - RULEBOOK.defaults[n]) for n, v in changes.items())
        return float(expit(logit(rates[mode]) + SHIFTS[strategy] + sum(steps)))

    return rate


def tabled(table, others=None):
    """By mode, then by changes such as `jokers=3`. `others` overrules it for some strategies."""

    def rate(strategy, mode, changes):
        label = " ".join(f"{name}={value}" for name, value in changes.items())
        if own := (others or {}).get((strategy, mode, label)):
            return own
        return float(expit(logit(table[mode].get(label, 0.02)) + SHIFTS[strategy]))

    return rate
