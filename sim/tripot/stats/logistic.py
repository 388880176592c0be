"""Smooth curves of win rate against skill, which share what they can."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_MOST_STEPS = 50
_LONGEST_STEP, _SETTLED = 2.0, 1e-6


class Term(NamedTuple):
    """A polynomial in the log-odds, which the curves of one family have in common."""

    families: np.ndarray
    """The family of each curve, counted from 0."""
    sizes: Sequence[float]
    """For each degree, how large its coefficient is likely to be: a standard deviation."""


def _chance(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def _powers(places: np.ndarray, term: Term) -> np.ndarray:
    return np.polynomial.legendre.legvander(places, len(term.sizes) - 1) * term.sizes


def smooth(
    wins: np.ndarray,
    games: np.ndarray,
    places: np.ndarray,
    terms: Sequence[Term],
    wanted: np.ndarray,
) -> np.ndarray:
    """Each curve's chances at the `wanted` places, by logistic regression with a ridge.

    `wins` and `games` have a row a curve, and a column for each of `places`, from -1 to 1.
    """
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    members = [sparse.eye_array(t.families.max() + 1, format="csr")[t.families] for t in terms]
    blocks = [sparse.kron(m, _powers(places, t)) for m, t in zip(members, terms, strict=True)]
    design = sparse.hstack(blocks, format="csr")
    found, ridge = np.zeros(design.shape[1]), sparse.eye_array(design.shape[1])
    for _ in range(_MOST_STEPS):
        chances = _chance(design @ found)
        slope = design.T @ (wins.ravel() - games.ravel() * chances) - found
        weights = sparse.diags_array(games.ravel() * chances * (1 - chances))
        step = spsolve((design.T @ weights @ design + ridge).tocsc(), slope, "MMD_AT_PLUS_A")
        length = np.abs(design @ step).max()
        found += step * _LONGEST_STEP / max(_LONGEST_STEP, length)
        if length < _SETTLED:
            break
    own = np.split(found, np.cumsum([block.shape[1] for block in blocks[:-1]]))
    parts = zip(own, terms, strict=True)
    shares = [c.reshape(-1, len(t.sizes))[t.families] @ _powers(wanted, t).T for c, t in parts]
    return _chance(np.sum(shares, axis=0))
