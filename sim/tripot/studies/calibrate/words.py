"""The headings and entries of a playtest log, as people write them in English and French."""

import re
from collections.abc import Sequence

from tripot.config.errors import InputError
from tripot.config.values import tidy, unaccented, whole
from tripot.game.interface import Game
from tripot.game.wording import Lot

_HEADINGS = {
    "players": "players number-of-players nombre-de-joueurs nb-de-joueurs nb-joueurs"
    " nbre-de-joueurs player-count num-players no-of-players joueurs joueuses player",
    "mode": "mode mode-de-jeu game-mode difficulty difficulte level niveau scenario",
    "result": "result resultat results resultats outcome issue won win gagne gagnee victoire"
    " win-loss won-lost winner gagnant loser perdant",
    "rules": "rules rules-file regles fichier-de-regles",
    "edition": "edition",
    "group": "group groupe groups groupes",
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
_WON = "won win wins w victory yes y true 1 gagne gagnee gagnes g victoire v oui o vrai"
_NOT_WON = (
    "lost loss lose l defeat no n false 0 perdu perdue perdus p defaite d non faux"
    " draw drawn tie nul nulle match-nul egalite"
)
_UNFINISHED = re.compile(
    r"abandon|unfinished|incomplet|inacheve|interr[ou]|stopped|arret|dnf|en-cours|in-progress"
    r"|(not|n-t|didnt|pas|non)-(fini|termin|achev|complet)"
)
_UNKNOWN = ("", "n-a", "na", "none", "unknown", "aucun", "aucune", "inconnu", "inconnue")
_BETWEEN = re.compile(r"(?:[\s,;/>+&→⇒?-]|\b(?:then|and|puis|et)\b)+", re.IGNORECASE)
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


def headings_of(game: Game) -> dict[str, list[str]]:
    """The columns that a log of this game may have, each with its headings, the best first."""
    wording, headings = game.wording, dict(_HEADINGS)
    headings[wording.length] = _LENGTHS.get(wording.length, wording.length)
    headings["players"] += f" {plain(wording.size)}"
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


def is_unfinished(result: str) -> bool:
    return is_unknown(result) or bool(_UNFINISHED.search(plain(result)))


def is_won(result: str) -> bool:
    word = re.sub(r"^([01])-0+$", r"\1", plain(result))
    if word not in (*_WON.split(), *_NOT_WON.split()) or result.strip().startswith("-"):
        raise InputError(f'unknown result "{result[:60]}"; write won, lost or unfinished')
    return word in _WON.split()


def joined(*texts: str) -> str:
    """Names with hyphens between them, as far as they are known."""
    names = []
    for text in texts:
        if is_unknown(text):
            break
        names.append(_BETWEEN.sub("-", tidy(text)).strip("-"))
    return "-".join(names)
