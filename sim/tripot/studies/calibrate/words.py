"""The headings and entries of a playtest log, as people write them in English and French."""

import re
from collections.abc import Sequence
from itertools import takewhile

from tripot.config.errors import InputError
from tripot.config.values import tidy, unaccented, whole
from tripot.game.interface import StudiedGame
from tripot.game.words.wording import Lot

_HEADINGS = {
    "players": "players number-of-players nombre-de-joueurs nb-de-joueurs nb-joueurs"
    " nbre-de-joueurs player-count num-players no-of-players of-players joueurs joueuses player",
    "mode": "mode mode-de-jeu game-mode difficulty difficulte level niveau scenario",
    "result": "result resultat results resultats outcome issue won win gagne gagnee victoire"
    " win-loss won-lost winner gagnant loser perdant",
    "rules": "rules rules-file regles fichier-de-regles",
    "edition": "edition",
    "group": "group groupe groups groupes",
    "games": "number-of-games nombre-de-parties nb-de-parties nb-parties games-played game-count"
    " games parties count frequency",
}
_LENGTHS = {
    "rounds": "rounds number-of-rounds manches nombre-de-manches nb-de-manches nb-manches",
    "moves": "moves number-of-moves coups nombre-de-coups",
}
_ORDINALS = (
    "premier 1er 1st",
    "deuxieme second 2e 2eme 2nd",
    "troisieme 3e 3rd",
    "quatrieme 4e 4th",
)
_NUMBERS = ("one un une solo seul seule", "two deux duo", "three trois trio", "four quatre")
_WON = "won win wins w victory gagne gagnee gagnes g victoire v".split()
_NOT_WON = (
    "lost loss lose l defeat perdu perdue perdus p defaite d"
    " draw drawn tie nul nulle match-nul egalite"
).split()
_YES = "yes y true 1 oui o vrai".split()
_NO = "no n false 0 non faux".split()
_CLEAR = "won victory lost defeat gagne gagnee victoire perdu perdue defaite".split()
_ASKS_WHO = {"winner": True, "gagnant": True, "loser": False, "perdant": False}
"""Each heading, and whether a yes under it is a win."""
_UNFINISHED = re.compile(
    r"\b(abandon|unfinished|incomplet|inacheve|interr[ou]|stopped|arret|dnf|en-cours|in-progress)"
    r"|(not|n-t|didnt|pas|non)-(fini|termin|achev|complet)"
)
_BETWEEN_CLAUSES = re.compile(
    r"[()\[\],;:./]|\s[–—-]\s|\b(?:after|at|but|by|despite|apr[eè]s|mais|malgr[eé]|par)\b",
    re.IGNORECASE,
)
_UNKNOWN = ("", "n-a", "na", "none", "unknown", "aucun", "aucune", "inconnu", "inconnue")
_BETWEEN = re.compile(r"(?:\s*+(?:[,;/>+&→⇒–—-]|\b(?:then|and|puis|et)\b))+\s*", re.IGNORECASE)
_UNIT = re.compile(r"-?(players?|joueu(rs?|ses?)|p|j|rounds?|manches?|moves?|coups?)$")
_HEDGE = re.compile(r"^(~|≈|about|around|approx\.?|environ|env\.)\s*|\s*(-?ish|\?)$", re.IGNORECASE)
_SHORTEST, _LONGEST = 3, 200


def plain(text: str) -> str:
    """Small letters and digits with no accents, and hyphens between the words."""
    return "-".join(re.findall(r"[^\W_]+", unaccented(text[:_LONGEST])))


def is_unknown(text: str) -> bool:
    return plain(text) in _UNKNOWN and (text.isascii() or not text.strip("–— "))


def _lot_headings(lot: Lot, places: Sequence[str]) -> dict[str, str]:
    name, one = plain(lot.name), plain(lot.member)
    headings = {lot.name: f"{name} {plain(lot.title)} ordre-des-{one}s ordre {one}s {one}"}
    for number, (place, ordinals) in enumerate(zip(places, _ORDINALS, strict=False), 1):
        forms = [plain(place), f"{one}-{number}", f"{one}{number}"]
        headings[place] = " ".join([*forms, *(f"{word}-{one}" for word in ordinals.split())])
    return headings


def headings_of(game: StudiedGame) -> dict[str, list[str]]:
    """The columns that a log of this game may have, each with its headings, the best first."""
    wording, headings = game.wording, dict(_HEADINGS)
    headings[wording.length] = _LENGTHS.get(wording.length, wording.length)
    headings["players"] += f" {plain(wording.size)}"
    if game.logged_score:
        headings["score"] = "score final-score scores points score-final"
    if wording.lot:
        headings |= _lot_headings(wording.lot, next(iter(game.tables.values())).down)
    if not game.rulebook.modes:
        del headings["mode"]
    return {name: words.split() for name, words in headings.items()}


def heading(text: str) -> str:
    """Without any remark in brackets."""
    return plain(re.sub(r"\(.*|\[.*", "", text[:_LONGEST]))


def count_in(text: str) -> int:
    """From `2`, `2 players`, `2 joueurs`, `two` or `solo`."""
    word = _UNIT.sub("", plain(text))
    for number, names in enumerate(_NUMBERS, 1):
        if word in names.split():
            return number
    return whole(re.sub(r"[.,]0{1,2}$", "", _UNIT.sub("", tidy(text).lower())))


def without_hedge(text: str) -> str:
    """`9` from `~9`, `about 9` or `9ish`."""
    return _HEDGE.sub("", tidy(text))


def in_full(text: str, names: Sequence[str]) -> str:
    """The one name that starts so, such as `advanced` for `Adv.`. Any other text stays."""
    start = plain(text)
    found = [name for name in names if len(start) >= _SHORTEST and plain(name).startswith(start)]
    return found[0] if len(found) == 1 else text


def _verdict(word: str, under: str) -> bool | None:
    """A yes or a no answers the heading, which may be `loser`."""
    if word in _YES or word in _NO:
        return (word in _YES) == _ASKS_WHO.get(under, True)
    return word in _WON if word in _WON or word in _NOT_WON else None


def _verdicts(result: str, under: str) -> set[bool]:
    """A loss for `lost (stopped at round 4)`, and nothing for `lost interest, stopped`."""
    first, *later = map(plain, _BETWEEN_CLAUSES.split(result[:_LONGEST]))
    said = [first] * (first not in _NO) + [clause for clause in later if clause in _CLEAR]
    return {verdict for word in said if (verdict := _verdict(word, under)) is not None}


def is_unfinished(result: str, under: str) -> bool:
    """`under` is the heading. A game whose winner is `none` did end."""
    if under in _ASKS_WHO and plain(result) in ("none", "aucun", "aucune"):
        return False
    was_stopped = bool(_UNFINISHED.search(plain(result)))
    return is_unknown(result) or (was_stopped and not _verdicts(result, under))


def is_won(result: str, under: str) -> bool:
    word = re.sub(r"^([01])-0+$", r"\1", plain(result))
    verdicts = _verdicts(result, under) if _UNFINISHED.search(word) else {_verdict(word, under)}
    if verdicts not in ({True}, {False}) or result.strip().startswith("-"):
        raise InputError(f'unknown result "{result[:60]}"; write won, lost or unfinished')
    return True in verdicts


def may_count_wins(result: str, under: str) -> bool:
    """In a row of several games, a 1 under `won` may be one win, or a yes for them all."""
    return under in _WON and plain(result)[:1].isdecimal() and plain(result) != "0"


def _is_known(name: str) -> bool:
    return not (is_unknown(name) or name.startswith("?"))


def joined(*texts: str) -> str:
    """Names with hyphens between them, up to the first that is not known."""
    names = (
        name
        for text in texts
        for name in ([""] if is_unknown(text) else _BETWEEN.split(tidy(text)))
    )
    return "-".join(re.sub(r"[\s?]+", "-", name).strip("-") for name in takewhile(_is_known, names))
