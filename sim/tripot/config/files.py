"""Reading files as people save them, and writing them whole or not at all."""

import errno
import json
import logging
import os
import re
import secrets
import time
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from tripot.config.errors import InputError
from tripot.config.values import SWITCH, fold, one_of, shown, whole

MAX_BYTES = 1 << 20
MAX_NESTING = 8
FENCE = "```"
FENCE_HINT = f"remove the lines that start with {FENCE}"
_HELD_SECONDS = 5
_RETRY_SECONDS = 0.05
# Each form also matches with no closing quote, so that no part of a text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#.*"
)
_BACKSLASH_HINT = r"in a path, write / in place of \, or use single quotes, as in 'C:\rules.toml'"
_ODD_SPACES = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""})


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put where it happened in front of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else error) from None


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        hint = f" ({_BACKSLASH_HINT})" if re.search(r"[\b\t\n\f\r]", str(path)) else ""
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}{hint}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB")
    return data


def read_text(path: str | Path, limit: int = MAX_BYTES) -> str:
    """UTF-8, UTF-16 or Windows text, with any line ends."""
    return decode(read_bytes(path, limit), path)


def decode(data: bytes, path: str | Path) -> str:
    """Any bytes are Latin-1, so that stops the library from guessing, and stands for no text."""
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of every empty file.
    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    text = read.unicode_markup or ""
    if read.original_encoding == "latin-1" or "\0" in text:
        raise InputError(f"{path} is not a text file; save it as UTF-8")
    text = re.sub(r"(?<!\r)\r++\n", "\n", text).replace("\r", "\n")
    return text.translate(_ODD_SPACES).rstrip("\x1a")


def check_nesting(text: str) -> None:
    """Refuse deep brackets or long dotted keys before a parser recurses into them."""
    bare = _STRING_OR_COMMENT.sub("x", text)
    depth = deepest = 0
    for bracket in re.findall(r"[\[\]{}]", bare):
        depth += 1 if bracket in "[{" else -1
        deepest = max(deepest, depth)
    if deepest > MAX_NESTING or re.search(rf"(?:\.[\w -]+){{{MAX_NESTING}}}", bare):
        raise InputError(f"nested deeper than the limit of {MAX_NESTING} levels")
    if re.search(r"\b0[xob]\w{100}", bare):
        raise InputError("a number is longer than the limit of 100 digits")


def _toml_hint(line: str, error: ValueError) -> str:
    if line.startswith(FENCE):
        return FENCE_HINT
    if "\\" in line and re.search("hex|escape", str(error), re.IGNORECASE):
        return _BACKSLASH_HINT
    words = re.findall(r"[=,\[]\s*+([^\W\d]+)", _STRING_OR_COMMENT.sub("0", line))
    for word in words:
        if fold(word) in SWITCH and word not in ("true", "false"):
            return f"write {shown(SWITCH[fold(word)])}, in small letters, in place of {word}"
    return 'text needs straight quotes, as in "expert" or "35%"; numbers take no commas'


def read_toml(path: str | Path) -> dict[str, Any]:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty")
    with located(path):
        check_nesting(text)
        try:
            return tomllib.loads(text)
        except ValueError as error:
            found = re.search(r"line (\d+)", str(error))
            line = text.split("\n")[int(found[1]) - 1 if found else -1].strip()
            hint = _toml_hint(line, error)
            raise InputError(f"not valid TOML: {error}: {line[:80]} ({hint})") from None


def take(table: dict[str, Any], key: str, default: Any = None) -> Any:
    """Remove a key, in any letter case, and give its value."""
    found = [name for name in table if fold(name) == fold(key)]
    if len(found) > 1:
        raise InputError(f'"{key}" is given twice')
    return table.pop(found[0]) if found else default


def take_header(
    table: dict[str, Any],
    version: int,
    game: str | None = None,
    aliases: Mapping[str, str] | None = None,
) -> None:
    """Check and remove `version` and `game`. A file with no version is of version 1."""
    with located("version"):
        found = whole(take(table, "version", 1))
    if found > version:
        raise InputError(f"format version {found} is newer than this Tripot reads; upgrade Tripot")
    if found < 1:
        raise InputError(f"there is no format version {found}")
    if game is not None:
        one_of("game", take(table, "game", game), [game], aliases)


def toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(toml_line(key, item) for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else toml_value(key)


def toml_line(key: str, value: Any) -> str:
    return f"{'.'.join(map(toml_key, key.split('.')))} = {toml_value(value)}"


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, holds either file open."""
    for _ in range(round(_HELD_SECONDS / _RETRY_SECONDS)):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(_RETRY_SECONDS)
    try:
        draft.replace(path)
    except PermissionError as error:
        raise OSError(error.errno, f"{error.strerror}; is it open in another program?") from None


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def for_excel(text: str) -> str:
    """It takes a file for UTF-8 only if that starts with a byte-order mark."""
    return text if text.isascii() else f"\ufeff{text}"


def write_file(path: str | Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new one."""
    path = Path(path).expanduser()
    data = content.encode() if isinstance(content, str) else content
    if _is_stream(path):
        path.write_bytes(data)
        return
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft, which takes the file's place if the block ends well."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Take turns with every other thread and process that changes this file or folder."""
    from filelock import FileLock

    with nullcontext() if _is_stream(path) else FileLock(path.with_name(f".{path.name}.lock")):
        yield


def check_writable(path: str | Path) -> None:
    """Refuse a bad place for a file before the work that fills it is done."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"cannot write {path}: its folder is missing or read-only")
