"""A weights file is a NumPy `.npz` archive of plain arrays, which runs no code when it is read."""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot_evaluators.jit.structs import Array

MAX_UNPACKED_BYTES = 96 << 20

Arrays = dict[str, Array]


def pack(about: Mapping[str, Any], arrays: Mapping[str, Any], *, compressed: bool) -> bytes:
    file, save = io.BytesIO(), np.savez_compressed if compressed else np.savez
    save(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
    return file.getvalue()


def unpack(data: bytes) -> tuple[dict[str, Any], Arrays]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("too large")
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        return dict(json.loads(arrays.pop("about").tobytes())), arrays
    except Exception:
        raise InputError("not a weights file from tripot train") from None
