"""`tripot train` for a designer's game."""

from pathlib import Path

from tripot.bots.syllabus import Syllabus
from tripot.config.files import check_writable, write_file
from tripot.config.settings import Attachment
from tripot.game.results.findings import Findings
from tripot.own_game.commands import TrainOptions
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot_strategies.generic.learned import verdicts
from tripot_strategies.generic.learned.practice import Practice, read_file
from tripot_strategies.generic.learned.trials import trial_rows


def _go_on_after_an_edit(game: RefereedGame, practice: Practice, out: Path) -> str | None:
    """If `out` is of this game before an edit, start from it, keep a copy, and say so."""
    old = read_file(out) if out.exists() else None
    if not old or old.about["name"] != game.name or old.about["code"] == game.version:
        return None
    copy = out.with_name(f"{out.stem}-{old.about['code'][:8]}{out.suffix}")
    write_file(copy, out.read_bytes())
    practice.start = practice.start or old
    return f"{game.name} was edited since {out.name} was trained. That is now kept as {copy.name}."


def train(game: RefereedGame, options: TrainOptions, syllabus: Syllabus) -> Findings:
    check_writable(out := Path(options.out).expanduser())
    start = Attachment.read(options.start) if options.start else None
    practice = Practice(syllabus, options.seed, options.games, start)
    edit = _go_on_after_an_edit(game, practice, out)
    weights = (None if edit else practice.earlier(out)) or practice.finish(out, options.workers)
    measure, shortcoming = next(iter(game.measures)), verdicts.shortcoming(game, weights)
    return Findings.of(
        "train",
        trial_rows(weights.about["trials"]),
        game=game.name,
        title=f"After {weights.about['games']:,} games of practice, with 95% intervals "
        f"({verdicts.conditions(game, weights)})",
        value=measure,
        percent=[] if game.definition.is_for_score_alone else [measure, "ci_low", "ci_high"],
        notes=[
            *([f"{edit} Training went on from it." if not start else edit] if edit else []),
            *([f"Warning: {shortcoming}."] if shortcoming else []),
            verdicts.progress(game, weights),
            f"Wrote {options.out}. Play it with --strategy learned@weights={options.out}",
        ],
    )
