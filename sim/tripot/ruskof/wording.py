"""How Ruskof's results are put into words and figures."""

from tripot.game.wording import Wording

WORDING = Wording("Ruskof")
