"""How River Rats' results are put into words and figures."""

from tripot.game.wording import Wording

WORDING = Wording("River Rats")
