"""The names of studies, which become the names of files."""

import re
import unicodedata
from typing import Any

from tripot.config.errors import InputError

_NAME = re.compile(r"[^\W_]([\w .-]{0,58}[\w-])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def study_name(name: Any) -> str:
    """A name that is safe as a file's on any system, and as a cell in a spreadsheet."""
    name = unicodedata.normalize("NFC", str(name)).strip()
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise InputError(
            f'"{name[:70]}" cannot name a study: start with a letter or a digit, go on with '
            "at most 59 of those, spaces, dots, dashes or underscores, and avoid names like con"
        )
    return name
