"""The options of `tripot serve`. Every file that the server reads or writes is named here."""

from tripot.config.settings import Switch, Whole, setting
from tripot.game.options import MAX_SEED, WORKERS_HELP, Names, Options, Text
from tripot.game.play.records import USUAL_FILE


class ServeOptions(Options):
    port: Whole = setting(8421, "The port in the page's address; 0 picks any free one", 0, 65535)
    no_browser: Switch = setting(False, "Print the page's address, but do not open it")
    record: Text = setting(USUAL_FILE, "The file that finished games are added to")
    rules: Text | None = setting(None, "Open the page with the changes of this rules file")
    strategy: Names | None = setting(None, "More bots to offer on the page, such as your FILE.py")
    audience: Names | None = setting(None, "Files from `tripot calibrate` to offer as players")
    seed: Whole | None = setting(
        None, "The same seed gives the same figures and deals", 0, MAX_SEED
    )
    workers: Whole | None = setting(None, WORKERS_HELP, 1, 1024)
