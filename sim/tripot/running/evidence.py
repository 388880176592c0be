"""What shows that stored games are still the games that would be played."""

from typing import NamedTuple

from tripot.running.jobs import Job, Played
from tripot.user_code.source import digest_of_file


class Evidence(NamedTuple):
    digests: dict[int, int]
    """Of a job's first games, by their number."""
    reads: dict[str, str]
    """Of the files that a user's code read during play, each after that code's digest."""

    @classmethod
    def of(cls, played: Played) -> "Evidence":
        reads = {
            f"{code} {name}": digest
            for code, observed in played.observed.items()
            for name, digest in observed.reads.items()
        }
        return cls(played.digests, reads)

    def changed_file(self, job: Job) -> str | None:
        """A file that was read, and is not the same here and now."""
        folders = {source.digest: source.folder for source in job.sources}
        for entry, digest in self.reads.items():
            code, _, name = entry.partition(" ")
            if digest_of_file(folders[code] / name) != digest:
                return name
        return None

    def doubt(self, job: Job, again: Played) -> str | None:
        """Why the stored games cannot be trusted, given their first ones played again."""
        if name := self.changed_file(job):
            return f"{name} has changed since they were played"
        if any(again.digests.get(game, digest) != digest for game, digest in self.digests.items()):
            return "the first of them come out otherwise when they are played again"
        is_unrecorded = any(o.reads or o.outgrew_compiling for o in again.observed.values())
        if is_unrecorded and not any(self):
            return "too little was kept of the strategy's file to tell if it plays as it did"
        return None
