"""Commands that can be pasted into sh, cmd.exe and PowerShell alike."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable

_BARE = re.compile(r"[\w%+=:./-][\w@%+=:,./-]*")
_LIVE_IN_DOUBLE_QUOTES = set('$`\\!"')


def _quoted(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    if os.name == "nt":
        escaped = subprocess.list2cmdline([word])
        return escaped if escaped.startswith('"') else f'"{escaped}"'
    return shlex.quote(word) if _LIVE_IN_DOUBLE_QUOTES & set(word) else f'"{word}"'


def shell_line(words: Iterable[object]) -> str:
    """Double quotes are the only kind that every shell knows."""
    return " ".join(_quoted(str(word)) for word in words)
