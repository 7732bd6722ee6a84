"""A viseme track from spelling: rough, but enough for dialogue that has no recording."""

import re
import unicodedata

_SPELLINGS = {
    "TH": "th",
    "CH": "ch sh j",
    "ou": "oo ou u w",
    "PP": "p b m",
    "FF": "ph f v",
    "DD": "t d",
    "kk": "k g c q x h",
    "SS": "s z",
    "nn": "n l",
    "RR": "r",
    "aa": "a",
    "E": "e",
    "ih": "ee i y",
    "oh": "o",
}
_VISEME_OF = {letters: viseme for viseme, spellings in _SPELLINGS.items() for letters in spellings.split()}
_SOUND = re.compile("|".join([*sorted(_VISEME_OF, key=len, reverse=True), "."]), re.DOTALL)
_VOWELS = ("aa", "E", "oh", "ih", "ou")


def viseme_track(text: str, letters_per_second: float) -> list[tuple[float, str]]:
    """Letters of other scripts get vowels in turn, and punctuation closes the mouth."""
    track = []
    plain = "".join(unicodedata.normalize("NFD", letter)[0].lower()[0] for letter in text)
    for sound in _SOUND.finditer(plain):
        if not sound[0].isspace():
            other = _VOWELS[ord(sound[0][0]) % len(_VOWELS)] if sound[0].isalnum() else "sil"
            track.append((sound.start() / letters_per_second, _VISEME_OF.get(sound[0], other)))
    return [*track, (len(text) / letters_per_second, "sil")]
