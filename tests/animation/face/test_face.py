import numpy as np
import pytest

from engine import DataError, DataWarning, Face
from engine.animation.face.facs import UNITS
from tests.animation.puppets import staged
from tests.assets.documents import Document
from tests.support import CORPUS, DATA, needs_corpus

SIDED = [
    "eyeBlink",
    "eyeLookDown",
    "eyeLookIn",
    "eyeLookOut",
    "eyeLookUp",
    "eyeSquint",
    "eyeWide",
    "mouthSmile",
    "mouthFrown",
    "mouthDimple",
    "mouthStretch",
    "mouthPress",
    "mouthLowerDown",
    "mouthUpperUp",
    "browDown",
    "browOuterUp",
    "cheekSquint",
    "noseSneer",
]
SINGLE = [
    "jawForward",
    "jawLeft",
    "jawRight",
    "jawOpen",
    "mouthClose",
    "mouthFunnel",
    "mouthPucker",
    "mouthLeft",
    "mouthRight",
    "mouthRollLower",
    "mouthRollUpper",
    "mouthShrugLower",
    "mouthShrugUpper",
    "browInnerUp",
    "cheekPuff",
    "tongueOut",
]


def arkit(left="Left", right="Right", prefix=""):
    return [prefix + name for name in (*SINGLE, *(name + side for name in SIDED for side in (left, right)))]


def head(folder, *meshes):
    """A model with a mesh for each list of morph names, and a clip that holds the first morph at a half."""
    document = Document()
    for names in meshes:
        mesh = document.mesh(targets=[{"POSITION": document.accessor(np.eye(3))}] * len(names))
        document["meshes"][mesh]["extras"] = {"targetNames": names}
        document.add("nodes", mesh=mesh)
    document.animate([0], {(0, "weights"): [0.5] + [0] * (len(meshes[0]) - 1)}, "half")
    return document.save(folder / "head.glb")


class Actor:
    def __init__(self, model, face=None, **others):
        self.sim = staged({"hero": {"model": str(model), "face": face or {}, **others}})
        self.face = self.sim["hero"][Face]

    def after(self, ticks=1, **levels):
        """The morphs that are not at rest."""
        self.face.set(**levels)
        self.sim.step(ticks)
        return {name: round(weight, 4) for name, weight in self.face.weights.items() if weight}


@pytest.mark.parametrize(
    ("left", "right", "prefix"), [("Left", "Right", ""), ("_L", "_R", ""), (".L", ".R", "blendShape1.")]
)
def test_arkit_names_map_in_each_spelling(tmp_path, left, right, prefix):
    actor = Actor(head(tmp_path, arkit(left, right, prefix)))
    smile = f"{prefix}mouthSmile"
    assert actor.after() == {} and len(actor.face.weights) == 52
    assert actor.after(3, AU12=0.8) == {smile + left: 0.8, smile + right: 0.8}
    assert actor.after(AU12R=0) == {smile + left: 0.8}
    assert actor.after(AU12=0, AU1L=1) == {f"{prefix}browInnerUp": 0.5}
    assert actor.after(AU1=0, AU61=1) == {f"{prefix}eyeLookOut{left}": 1, f"{prefix}eyeLookIn{right}": 1}


def test_the_units_reach_all_of_arkits_morphs_and_each_moves_some(tmp_path):
    actor, moved = Actor(head(tmp_path, arkit())), []
    for unit in UNITS:
        moved.append(actor.after(**dict.fromkeys(UNITS, 0) | {unit: 1}))
    assert len(UNITS) >= 28 and all(moved) and set().union(*moved) == set(arkit())
    assert max(actor.after(**dict.fromkeys(UNITS, 1)).values()) == 1


def test_vrm_presets_stand_in(tmp_path):
    actor = Actor(head(tmp_path, ["happy", "aa", "blinkLeft", "blinkRight"]))
    assert actor.after(AU12=1, AU26=0.5, AU45L=1) == {"happy": 1, "aa": 0.5, "blinkLeft": 1}


@needs_corpus
def test_morphs_named_for_feelings_map_too():
    assert Actor(CORPUS / "gltf/RobotExpressive.glb").after(AU4=1, AU15=0.5) == {"Angry": 1, "Sad": 0.5}


def test_seventy_morphs_over_several_meshes_work_at_once(tmp_path):
    names = [f"shape{number}" for number in range(70)]
    actor = Actor(head(tmp_path, [*names[:40], "jawOpen"], [*names[40:], "jawOpen"]))
    levels = {name: (number + 1) / 100 for number, name in enumerate(names)}
    assert actor.after(AU26=1, **levels) == levels | {"jawOpen": 1}
    assert actor.face.model.rows.morphs[0, [40, 71]].tolist() == [1, 1]


def test_units_and_correctives_are_mapped_in_yaml(tmp_path):
    face = {
        "units": {"AU12": {"grin_l": 1, "grin_r": 0.8}, "AU26": {"gape": 0.5}},
        "correctives": {"fix": ["AU12", "AU26"]},
    }
    actor = Actor(head(tmp_path, ["grin_l", "grin_r", "gape", "fix"]), face)
    assert actor.after(AU12R=1) == {"grin_r": 0.8}
    assert actor.after(AU12=0.5, AU26=0.6) == {"grin_l": 0.5, "grin_r": 0.4, "gape": 0.3, "fix": 0.3}


def test_a_face_adds_to_the_animators_morphs(tmp_path):
    actor = Actor(head(tmp_path, ["jawOpen"]), animator={"graph": {"root": "half"}})
    assert actor.after(5, AU26=0.25) == {"jawOpen": 0.75}


def test_expressions_fade_blend_and_can_be_interrupted(tmp_path):
    actor = Actor(head(tmp_path, arkit()), {"expressions": {"gape": {"AU26": 1}, "pout": {"AU18": 1}}})
    actor.face.express("gape", fade=1)
    assert actor.after(30) == {"jawOpen": 0.5}
    actor.face.express({"pout": 0.8, "gape": 0.1}, fade=1)
    assert actor.after(1)["jawOpen"] == pytest.approx(0.5, abs=0.001)
    assert actor.after(59) == {"jawOpen": 0.1, "mouthPucker": 0.8}


def test_key_poses_and_visemes_follow_their_tracks(tmp_path):
    actor = Actor(
        head(tmp_path, arkit()), {"expressions": {"up": {"AU1": 1}}, "visemes": {"aa": {"AU26": 1}, "ou": {"AU18": 1}}}
    )
    actor.face.play([(0.5, "up"), (1.5, {"up": 0.2})])
    actor.face.speak([(0.5, "aa"), (1.5, "ou")])
    assert actor.after(30) == {"browInnerUp": 1, "jawOpen": 1}
    assert actor.after(30) == {"browInnerUp": 0.6, "jawOpen": 0.5, "mouthPucker": 0.5} and actor.face.speaking
    assert actor.after(60) == {"browInnerUp": 0.2} and not actor.face.speaking


@pytest.mark.parametrize("text", ["Mama, papa, mama!", "Привет, как дела, друг", "灯りをともしてください、旅の人"])
def test_saying_text_opens_and_closes_the_mouth(text):
    actor = Actor(DATA / "models/hero.glb")
    actor.face.say(text, letters_per_second=10)
    jaw = np.array([actor.after().get("jawOpen", 0) for _ in range(6 * len(text) + 20)])
    assert jaw.max() > 0.3 and jaw[-1] == 0 and np.abs(np.diff(jaw)).max() < 0.3


def test_blinks_are_brief_seeded_and_as_frequent_as_asked():
    def lids():
        actor = Actor(DATA / "models/hero.glb", {"blink": 2})
        return np.array([actor.after().get("eyeBlinkLeft", 0) for _ in range(20 * 60)])

    shut = lids() > 0.95
    assert 9 <= np.count_nonzero(shut[1:] & ~shut[:-1]) <= 11 and shut.mean() < 0.05
    assert np.array_equal(lids() > 0.95, shut)


@pytest.mark.parametrize(
    ("face", "message"),
    [
        ({"units": {"AU12": {"jawOpn": 1}}}, "did you mean `jawOpen`"),
        ({"units": {"AU99": {"jawOpen": 1}}}, "unknown action unit"),
        ({"expression": "smiel"}, "did you mean `smile`"),
        ({"correctives": {"nope": ["AU1", "AU2"]}}, "unknown morph `nope`"),
    ],
)
def test_mistakes_are_named(tmp_path, face, message):
    with pytest.raises(DataError, match=message):
        Actor(head(tmp_path, ["jawOpen"]), face)


def test_a_face_that_can_move_nothing_says_so(tmp_path):
    with pytest.warns(DataWarning, match="map them under `units`"):
        Actor(head(tmp_path, ["Key 1"]))
    with pytest.raises(DataError, match="no morph targets"):
        Actor(DATA / "models/rock.glb")
