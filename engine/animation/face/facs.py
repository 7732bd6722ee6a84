"""The action units of the Facial Action Coding System, and the expressions and visemes made of them."""

from typing import NamedTuple, TypeAlias

Levels: TypeAlias = dict[str, float]


class Unit(NamedTuple):
    description: str
    arkit: Levels
    """Morphs, less their side: each half of the unit drives the morph of its own side, or half of an unsided one."""
    vrm: str | None = None
    """The VRM preset that stands in on a model with none of those."""


UNITS = {
    "AU1": Unit("inner brow raiser", {"browInnerUp": 1}),
    "AU2": Unit("outer brow raiser", {"browOuterUp": 1}, "surprised"),
    "AU4": Unit("brow lowerer", {"browDown": 1}, "angry"),
    "AU5": Unit("upper lid raiser", {"eyeWide": 1}),
    "AU6": Unit("cheek raiser", {"cheekSquint": 1}),
    "AU7": Unit("lid tightener", {"eyeSquint": 1}),
    "AU8": Unit("lips toward each other", {"mouthClose": 1}),
    "AU9": Unit("nose wrinkler", {"noseSneer": 1}),
    "AU10": Unit("upper lip raiser", {"mouthUpperUp": 1}),
    "AU11": Unit("nasolabial deepener", {"mouthUpperUp": 0.4, "noseSneer": 0.25}),
    "AU12": Unit("lip corner puller", {"mouthSmile": 1}, "happy"),
    "AU13": Unit("sharp lip puller", {"mouthSmile": 0.6, "cheekSquint": 0.3}, "relaxed"),
    "AU14": Unit("dimpler", {"mouthDimple": 1}),
    "AU15": Unit("lip corner depressor", {"mouthFrown": 1}, "sad"),
    "AU16": Unit("lower lip depressor", {"mouthLowerDown": 1}),
    "AU17": Unit("chin raiser", {"mouthShrugLower": 1, "mouthShrugUpper": 0.5}),
    "AU18": Unit("lip pucker", {"mouthPucker": 1}, "ou"),
    "AU19": Unit("tongue show", {"tongueOut": 1}),
    "AU20": Unit("lip stretcher", {"mouthStretch": 1}, "ee"),
    "AU22": Unit("lip funneler", {"mouthFunnel": 1}, "oh"),
    "AU23": Unit("lip tightener", {"mouthPress": 0.5, "mouthPucker": 0.25}),
    "AU24": Unit("lip pressor", {"mouthPress": 1}),
    "AU25": Unit("lips part", {"mouthLowerDown": 0.4, "mouthUpperUp": 0.25}, "ih"),
    "AU26": Unit("jaw drop", {"jawOpen": 1}, "aa"),
    "AU27": Unit("mouth stretch", {"jawOpen": 1, "mouthStretch": 0.4}, "aa"),
    "AU28": Unit("lip suck", {"mouthRollLower": 1, "mouthRollUpper": 1}),
    "AU29": Unit("jaw thrust", {"jawForward": 1}),
    "AU30": Unit("jaw sideways", {"jaw": 1, "mouth": 0.5}),
    "AU34": Unit("cheek puff", {"cheekPuff": 1}),
    "AU41": Unit("lid droop", {"eyeBlink": 0.4}),
    "AU43": Unit("eyes closed", {"eyeBlink": 1}, "blink"),
    "AU45": Unit("blink", {"eyeBlink": 1}, "blink"),
    "AU61": Unit("eyes turn left", {"eyeLookOutLeft": 1, "eyeLookInRight": 1}, "lookLeft"),
    "AU62": Unit("eyes turn right", {"eyeLookInLeft": 1, "eyeLookOutRight": 1}, "lookRight"),
    "AU63": Unit("eyes up", {"eyeLookUp": 1}, "lookUp"),
    "AU64": Unit("eyes down", {"eyeLookDown": 1}, "lookDown"),
}

EXPRESSIONS: dict[str, Levels] = {
    "neutral": {},
    "smile": {"AU6": 0.7, "AU12": 1, "AU25": 0.4},
    "frown": {"AU1": 0.8, "AU4": 0.4, "AU15": 1, "AU17": 0.3},
    "surprise": {"AU1": 1, "AU2": 1, "AU5": 0.9, "AU26": 0.5},
    "anger": {"AU4": 1, "AU7": 0.6, "AU9": 0.3, "AU15": 0.3, "AU23": 0.8},
    "fear": {"AU1": 1, "AU2": 0.4, "AU4": 0.4, "AU5": 1, "AU20": 0.7, "AU26": 0.25},
    "disgust": {"AU4": 0.4, "AU9": 1, "AU10": 0.6, "AU15": 0.5},
}

VISEMES: dict[str, Levels] = {
    "sil": {},
    "PP": {"AU24": 0.8},
    "FF": {"AU10": 0.4, "AU28": 0.3, "AU26": 0.05},
    "TH": {"AU19": 0.4, "AU25": 0.6, "AU26": 0.15},
    "DD": {"AU25": 0.7, "AU26": 0.15},
    "kk": {"AU20": 0.2, "AU25": 0.5, "AU26": 0.25},
    "CH": {"AU22": 0.5, "AU25": 0.6},
    "SS": {"AU20": 0.4, "AU25": 0.6},
    "nn": {"AU25": 0.5, "AU26": 0.1},
    "RR": {"AU18": 0.3, "AU22": 0.3, "AU26": 0.15},
    "aa": {"AU26": 0.7},
    "E": {"AU20": 0.5, "AU26": 0.35},
    "ih": {"AU20": 0.4, "AU25": 0.6, "AU26": 0.15},
    "oh": {"AU22": 0.7, "AU26": 0.45},
    "ou": {"AU18": 0.9, "AU26": 0.15},
}
"""The fifteen that lip-sync tools commonly write."""
