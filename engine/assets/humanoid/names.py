"""What a joint's name says: its side, the body part that it names, and whether it is only a rigging aid."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

LONGEST_NAME = 200

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\da-zA-Z_]+")
_SIDES = dict.fromkeys(("l", "left", "lf", "lft", "lt"), "left") | dict.fromkeys(("r", "right", "rt", "rgt"), "right")
_AIDS = {"ik", "fk", "pole", "target", "ctrl", "ctl", "control", "mch", "vis", "tweak", "socket", "slot", "attach"}
_SECONDARY = {"twist", "roll", "share", "helper", "adj", "end", "nub", "leaf", "tip", "top", "site"}
_DRESSING = re.compile(
    "(hair|skirt|cape|cloak|cloth|coat|ribbon|sleeve|hat|weapon|armou?r|pad|breast|bust|tail|wing|ear|horn|antenna)s?"
)

# The first pattern that is found wins, so that "forearm" is not taken for "arm". "leg", "hip", "arm" and "shoulder"
# mean different joints in different conventions, which their neighbours settle.
_PARTS = {
    part: re.compile(pattern)
    for part, pattern in {
        "toes": r"toe|ball$|つま先",
        "thumb": r"thumb|親指",
        "index": r"index|point(er)?(finger)?$|人指",
        "middle": r"middle|mid(finger)?$|中指",
        "ring": r"(?<!sp)ring|薬指",
        "little": r"pinky|pinkie|little|small(finger)?$|小指",
        "finger": r"finger|palm|carpal",
        "ankle": r"ankle|talus|足首",
        "foot": r"foot|feet",
        "upper_leg": r"thigh|femur|up(per|r)?leg|legup",
        "lower_leg": r"shin|calf|knee|tibia|shank|(lo|low|lower|lwr|down|fore)leg|leg(lo|down)|ひざ",
        "leg": r"leg|足$",
        "wrist": r"wrist|手首",
        "hand": r"hand(?!le|slot)",
        "elbow": r"elbow|ひじ",
        "lower_arm": r"(fore|lo|low|lower|lwr|down)arm|arm(lo|down)|radius",
        "upper_arm": r"up(per|r)?arm|armup|humerus|bicep",
        "collar": r"clav|collar|scapula",
        "shoulder": r"shoulder|shldr|肩$",
        "arm": r"arm(?!ature)|腕$",
        "hip": r"hip|pelvis",
        "eye": r"eye(ball)?(jnt|joint|bone)?$|目$",
        "neck": r"neck|首$",
        "head": r"(?<!fore)head|skull|頭$",
    }.items()
}
_GLUED_SIDE = re.compile(
    r"(left|right)|^([lr])(?=hip|femur|tibia|foot|toe|clav|humerus|radius|wrist|hand|finger|thumb|thigh|shin|knee|"
    r"ankle|leg|arm|up|low|fore|elbow|sh|collar|calf|eye)"
)


@dataclass(frozen=True)
class Meaning:
    side: str = ""
    part: str = ""
    is_aid: bool = False
    """An IK handle, a control or a socket."""
    is_secondary: bool = False
    """A twist bone, an end marker, hair or clothing: it may lie along a limb, but plays no role."""


@lru_cache(4096)
def read_name(name: str) -> Meaning:
    bare = re.split(r"[:|]", unicodedata.normalize("NFKC", name[-LONGEST_NAME:]))[-1]
    words = [word.lower() for word in _WORD.findall(bare.replace("左", " left ").replace("右", " right "))]
    side = next((_SIDES[word] for word in reversed(words) if word in _SIDES), "")
    rest = "".join(word for word in words if word not in _SIDES)
    if not side and (glued := _GLUED_SIDE.search(rest)):
        side, rest = _SIDES[glued[1] or glued[2]], rest[: glued.start()] + rest[glued.end() :]
    is_secondary = not _SECONDARY.isdisjoint(words) or any(map(_DRESSING.fullmatch, words))
    part = "" if is_secondary else _part(words, rest)
    return Meaning(side, part, not _AIDS.isdisjoint(words), is_secondary)


def _part(words: list[str], joined: str) -> str:
    """The last two words come first, since a prefix is often the character's name."""
    ending = "".join([word for word in words if word not in _SIDES][-2:])
    for text in (joined[-len(ending) :], joined):
        for part, pattern in _PARTS.items():
            if pattern.search(text):
                return part
    return ""
