"""The table with a row for each game: kept in memory, or written out as it is played."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO

from tripot.api.execute import running
from tripot.config.errors import InputError, RunError
from tripot.config.files import replacing
from tripot.game.results.findings import Findings
from tripot.game.selection import pick_seed
from tripot.reporting.result import Result
from tripot.reporting.storage.game_lines import game_lines
from tripot.studies.common.names import study_name
from tripot.studies.common.options import GAMES_TABLE, SimulateOptions, SingleRunOptions
from tripot.studies.games_table import Block, GamesTable

MAX_KEPT = 2_000_000
_HALF_WRITTEN = (
    "the rows so far cannot be trusted; run it again with @compiled=no after the file's name"
)


def _rows_of(block: Block, columns: list[str]) -> Iterator[dict[str, Any]]:
    labels, tallies = list(block.labels.values()), block.tallies.astype(object)
    tallies[:, ~block.is_counted] = None
    for game, place, own in zip(count(block.first), block.result_places.tolist(), tallies.tolist()):
        yield dict(zip(columns, [*labels, game, block.results[place], *own], strict=True))


class _Games(Result):
    """Its rows are made when they are first asked for, since CSV needs none."""

    def __init__(self, empty: Findings, columns: list[str], blocks: list[Block]) -> None:
        self._empty, self._columns, self._blocks, self.meta = empty, columns, blocks, empty.meta

    @cached_property
    def rows(self) -> list[dict[str, Any]]:  # type: ignore[override]
        return list(chain.from_iterable(_rows_of(each, self._columns) for each in self._blocks))

    @cached_property
    def _findings(self) -> Findings:  # type: ignore[override]
        return self._empty.model_copy(update={"rows": self.rows})

    def to_csv(self, *, semicolons: bool = False, table: str | None = None) -> str:
        if table:
            return super().to_csv(table=table)
        return b"".join(game_lines(self._columns, self._blocks, semicolons)).decode()


class EveryGame:
    """One run of the table."""

    def __init__(self, game: str, own: dict[str, Any], shared: dict[str, Any]) -> None:
        options, self._how = SimulateOptions.of(own), SingleRunOptions.of(shared)
        self._table = GamesTable(game, options)
        self._seed = pick_seed() if options.seed is None else options.seed

    def _findings(self, rows: list[dict[str, Any]]) -> Findings:
        table = self._table
        about = {"game": table.game.name, "seed": self._seed, "warnings": table.warnings}
        return Findings.of("simulate", rows, table=GAMES_TABLE, played=table.size, **about)

    def write_to(self, file: BinaryIO) -> None:
        """In flat memory."""
        table, tries = self._table, count()

        def write() -> None:
            if next(tries):
                raise RunError(_HALF_WRITTEN)
            blocks = table.blocks(runner, self._seed)
            file.writelines(game_lines(table.columns, blocks, self._how.semicolons))

        with running(self._how) as runner:
            runner.guarded(write)

    def _stored(self, folder: Path) -> Result:
        file = folder / f"{study_name(self._how.name or 'simulate')}.{GAMES_TABLE}.csv"
        if file.exists() and not self._how.overwrite:
            raise InputError(f"{file} exists; use another name or folder, or --overwrite")
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            self.write_to(draft)
        return Result(self._findings([{"file": str(file), "games": self._table.size}]))

    def result(self) -> Result:
        table = self._table
        if self._how.out:
            return self._stored(Path(self._how.out).expanduser())
        if table.size > MAX_KEPT:
            raise InputError(
                f"{table.size:,} games are more than the {MAX_KEPT:,} that are held in memory; "
                "write them to a folder with --out"
            )
        with running(self._how) as runner:
            blocks, remarks = runner.guarded(lambda: list(table.blocks(runner, self._seed)))
        table.warnings += remarks
        return _Games(self._findings([]), table.columns, blocks)
