"""The table of games as CSV. It is compiled: Python writes a row slower than one is played."""

from collections.abc import Iterable, Iterator

import numpy as np

from tripot.reporting.storage.formats import csv_lines
from tripot.studies.games_table import Block
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.structs import Array

_ZERO, _MINUS, _NEW_LINE = b"0-\n"
_LONGEST_NUMBER = 21


@inlined
def _put_number(text: Array, end: int, number: int) -> int:
    """This and the next give the text's new end."""
    text[at(end)] = _MINUS
    end, number, digits = end + (number < 0), abs(number), 1
    power = 10
    while number >= power:
        power, digits = 10 * power, digits + 1
    for place in range(digits - 1, 0, -1):
        text[at(end + place)], number = _ZERO + number % 10, number // 10
    text[at(end)] = _ZERO + number
    return end + digits


@inlined
def _put_text(text: Array, end: int, letters: Array, length: int) -> int:
    for place in range(length):
        text[at(end + place)] = letters[place]
    return end + length


@kernel
def _put_lines(
    text: Array, words: Array, lengths: Array, first: int, results: Array, tallies: Array,
    is_counted: Array, comma: int,
) -> int:  # fmt: skip
    """The last of the `words` has the labels, and the others are the results."""
    end = 0
    for row in range(len(tallies)):
        end = _put_text(text, end, words[-1], lengths[-1])
        end = _put_number(text, end, first + row)
        end = _put_text(text, end, words[at(results[row])], lengths[at(results[row])])
        for column in range(len(is_counted)):
            text[at(end)] = comma
            end = (
                _put_number(text, end + 1, tallies[row, column]) if is_counted[column] else end + 1
            )
        text[at(end)] = _NEW_LINE
        end += 1
    return end


def _lines(block: Block, semicolons: bool) -> bytes:
    cells = [*(["", result] for result in block.results), [*block.labels.values(), ""]]
    words = np.array([csv_lines([each], semicolons)[:-1].encode() for each in cells])
    rows, columns = block.tallies.shape
    text = np.empty(rows * (2 * words.itemsize + (columns + 1) * (_LONGEST_NUMBER + 1)), np.uint8)
    letters, lengths = words.view(np.uint8).reshape(len(words), -1), np.char.str_len(words)
    results, tallies = block.result_places.astype(np.int64), np.ascontiguousarray(block.tallies)
    comma = ord(";" if semicolons else ",")
    end = _put_lines(text, letters, lengths, block.first, results, tallies, block.is_counted, comma)
    return text[:end].tobytes()


def game_lines(columns: list[str], blocks: Iterable[Block], semicolons: bool) -> Iterator[bytes]:
    yield csv_lines([columns], semicolons).encode()
    yield from (_lines(block, semicolons) for block in blocks)
