"""A dial of skill: the solver, with more mistakes the less skill it has."""

from dataclasses import replace

from tripot_strategies.generic.skill import SlippingSettings
from tripot_strategies.ruskof import solver

STRATEGY = replace(
    solver.STRATEGY,
    summary="The solver, erring less the more `skill` it has",
    settings=SlippingSettings,
    leans_on=lambda _: {"solver": solver.STRATEGY.version},
)
