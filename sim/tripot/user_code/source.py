"""A user's code with all that it depends on, as plain data that can travel to a worker."""

import ast
import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType

from tripot.config.errors import InputError
from tripot.config.files import decode
from tripot.config.settings import MAX_ATTACHMENT_BYTES, Attachment
from tripot.user_code.file_reads import USERS_CODE, watching
from tripot.user_code.imports import Change, Importer, Module, find_module, imported_by, package_of
from tripot.user_code.printing import output_set_aside
from tripot.user_code.syntax import deep_stack


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def digest_of_file(file: Path) -> str:
    with suppress(OSError), file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]
    return "missing"


@dataclass
class Observed:
    """What some code was seen to do while it played in this process."""

    reads: dict[str, str] = field(default_factory=dict)
    """The digest of each file that it read and that its own digest does not cover."""
    outgrew_compiling: bool = False
    differs: bool = False
    """Compiled, it made another move than as plain Python."""

    def copy(self) -> "Observed":
        return replace(self, reads=self.reads.copy())


@dataclass(frozen=True)
class Code:
    """A user's file or function. The files that it reads are named from its folder."""

    path: str
    digest: str

    @property
    def observed(self) -> Observed:
        return _observed(self)

    @property
    def folder(self) -> Path:
        return Path(self.path).parent

    def name_of(self, file: Path) -> str:
        with suppress(ValueError):  # On Windows, it may be on another drive.
            file = Path(os.path.relpath(file, self.folder))
        return file.as_posix()

    def note_read(self, file: Path) -> None:
        if (name := self.name_of(file)) not in self.observed.reads:
            self.observed.reads[name] = digest_of_file(file)

    def describe(self, error: BaseException) -> str:
        """An exception, with the last of the user's lines that it passed through."""
        place = ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            file = frame.f_code.co_filename
            if file == self.path or USERS_CODE in frame.f_globals:
                place = f" on line {line}" + (f" of {Path(file).name}" * (file != self.path))
        return f"raised {type(error).__name__}{place}: {error}{_suggestion(error)}"


def _suggestion(error: BaseException) -> str:
    kits = (name for name in sys.modules if re.fullmatch(r"tripot(\.\w+)?\.kit", name))
    for kit in list(kits) if isinstance(error, NameError) else ():
        if hasattr(sys.modules[kit], str(name := getattr(error, "name", ""))):
            return f"; add the line `from {kit} import {name}`"
    if isinstance(error, ValueError) and "values to unpack" in str(error):
        return "; there must be as many names before the = as there are things after it"
    if not (isinstance(error, AttributeError) and error.name):
        return ""
    known = [name for name in dir(error.obj) if not name.startswith("_")]
    meant = [f'; did you mean "{x}"?' for x in get_close_matches(error.name, known, n=1)]
    fields = getattr(type(error.obj), "_fields", ())
    return "".join(meant) or f"; it has {', '.join(fields)}" * bool(fields)


@cache
def _observed(_: Code) -> Observed:
    return Observed()


@dataclass(frozen=True)
class Source(Code):
    """A file, its own modules, and the data files that it reads as it is loaded."""

    data: bytes = field(repr=False)
    package: str = ""
    modules: tuple[tuple[str, Module], ...] = field(default=(), repr=False)
    data_files: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)
    reading: int = 0
    """Goes up when the file is read again, so that nothing kept from before is used."""

    @classmethod
    def read(cls, path: str | Path, package: str = "") -> "Source":
        file = Attachment.read(path)
        known = _latest.get(file.path)
        if not (known and known.data == file.data and known.is_current()):
            reading = known.reading + 1 if known else 0
            bare = cls(file.path, file.digest(), file.data, package, reading=reading)
            known = _latest[file.path] = _Discovery(bare).whole()
        return known

    @property
    def stands_alone(self) -> bool:
        return not (self.modules or self.data_files)

    def is_current(self) -> bool:
        files = {module.file: digest_of(module.code) for _, module in self.modules if module.code}
        files |= {name: digest_of(data) for name, data in self.data_files} | self.observed.reads
        return all(digest_of_file(self.folder / name) == digest for name, digest in files.items())

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.path)

    def parse(self) -> ast.Module:
        try:
            with deep_stack():
                return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = f"{self.path}, line {getattr(error, 'lineno', None) or 1}"
            raise InputError(f"{place}: {getattr(error, 'msg', error)}") from None

    @property
    def folder(self) -> Path:
        return _folder_with_data(self)

    def note_read(self, file: Path) -> None:
        packed = dict(self.data_files).get(self.name_of(file))
        if packed is None or digest_of(packed) != digest_of_file(file):
            super().note_read(file)

    def _place(self, file: str) -> str:
        home = Path(self.path).parent
        return file if self.folder == home else str(self.folder / os.path.relpath(file, home))

    def run(self, tree: ast.Module | None = None, change: Change = lambda tree: tree) -> ModuleType:
        """Run the file anew, or this changed form of it."""
        importer = Importer(dict(self.modules).get, self._place, change)
        return self.run_with(importer, tree or self.parse(), self.note_read)

    def run_with(
        self, importer: Importer, tree: ast.Module, note: Callable[[Path], None]
    ) -> ModuleType:
        try:
            with output_set_aside(), watching(note):
                return importer.run("", self.path, tree, self.package)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.path} {self.describe(error)}") from None


_latest: dict[str, Source] = {}


@cache
def _folder_with_data(source: Source) -> Path:
    """The file's own folder, or on a machine that lacks its data files, one with copies."""
    folder = Path(source.path).parent
    files = {name: data for name, data in source.data_files if not Path(name).is_absolute()}
    if all(digest_of_file(folder / name) == digest_of(data) for name, data in files.items()):
        return folder
    root = tempfile.mkdtemp(prefix="tripot-")
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    folder = Path(root, *["inner"] * max(name.split("/").count("..") for name in files))
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


class _Discovery:
    """Runs a file once, to see what it imports and reads."""

    def __init__(self, bare: Source) -> None:
        self._bare = bare
        self._modules: dict[str, Module] = {}
        self._data_files: dict[str, bytes] = {}

    def _find(self, name: str) -> Module | None:
        if name not in self._modules:
            with watching(None):
                found = find_module(name, Path(self._bare.path), self._bare.package)
            if found and found.file != self._bare.path:
                self._modules[name] = found
        return self._modules.get(name)

    def _note(self, file: Path) -> None:
        """A larger file stays behind, and is checked by its digest like one read during play."""
        if file.stat().st_size <= MAX_ATTACHMENT_BYTES:
            self._data_files[self._bare.name_of(file)] = file.read_bytes()

    def _follow(self, code: str | bytes, package: str, seen: set[str]) -> None:
        for name in imported_by(code, package):
            if name not in seen and (module := self._find(name)):
                seen.add(name)
                self._follow(module.code, package_of(name, module), seen)

    def whole(self) -> Source:
        bare = self._bare
        bare.run_with(Importer(self._find, str, lambda tree: tree), bare.parse(), self._note)
        self._follow(bare.text, bare.package, set())
        modules = sorted(self._modules.items())
        parts = [f"{name} {digest_of(module.code)}" for name, module in modules]
        parts += map(digest_of, self._data_files.values())
        return replace(
            bare,
            digest=digest_of(" ".join([bare.digest, *parts]).encode()) if parts else bare.digest,
            modules=tuple(modules),
            data_files=tuple(self._data_files.items()),
        )
