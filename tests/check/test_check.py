import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.assets.documents import puppet
from tests.support import DATA, ROOT
from tools.check.checker import check_paths
from tools.cli.main import main

HERO = DATA / "models" / "hero.glb"
MACHINE = """\
parameters: {speed: 0}
root:
  states: {a: idle, b: wlak}
  transitions:
    - {from: a, to: c, when: speed > 1}
    - {from: b, to: a, when: sped < 1}
"""


@pytest.fixture
def project(tmp_path):
    def write(**files):
        for name, content in files.items():
            path = tmp_path / name.replace("__", "/").replace("_", ".")
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path

    return write


def found(*paths):
    return [(p.location.path.name, p.location.line, p.message) for p in check_paths(paths).distinct_problems()]


def cut_picture():
    """Its header is sound, so only decoding finds the fault."""
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)).save(file, "PNG")
    return file.getvalue()[:5000]


def test_the_data_folder_is_sound():
    report = check_paths([DATA])
    assert not list(report.lines()) and report.files > 60


def test_every_problem_comes_at_once_and_once(project, capsys):
    entities = f"""entities:
  a: {{model: {HERO}, animator: hero.graph.yaml, shape: {{box: 1}}, material: {{texture: cut.png}}}}
  b: {{model: {HERO}, animator: hero.graph.yaml, material: rock.material.yaml}}
  c: {{camera: {{fob: 1}}, sound: noise.wav}}
"""
    folder = project(
        one_scene_yaml=entities,
        two_scene_yaml="include: one.scene.yaml",
        hero_graph_yaml=MACHINE,
        rock_material_yaml="roughness: 2",
        cut_png=cut_picture(),
        noise_wav="not a sound",
        take_bvh="HIERARCHY",
        hills_r16="odd",
        lump_vox="VOX ",
        notes_txt="passed over",
    )
    assert [place[:2] for place in found(folder)] == [
        ("cut.png", 0),
        *(("hero.graph.yaml", line) for line in (3, 5, 6)),
        ("hills.r16", 0),
        ("lump.vox", 0),
        *[("one.scene.yaml", 4)] * 2,
        ("rock.material.yaml", 1),
        ("take.bvh", 1),
    ]
    assert main(["check", str(folder)]) == 1
    assert capsys.readouterr().out == "checked 10 files: 10 problems\n"


def test_a_graph_is_judged_alone_and_then_by_its_models(project):
    graph = project(hero_graph_yaml=MACHINE) / "hero.graph.yaml"
    assert [line for _, line, _ in found(graph)] == [5, 6]
    project(a_scene_yaml=f"entities: {{a: {{model: {HERO}, animator: hero.graph.yaml}}, b: {{oops: 1}}}}")
    assert found(graph)[0] == ("hero.graph.yaml", 3, "unknown clip `wlak`") and len(found(graph)) == 3


def test_a_sub_graph_may_use_the_parameters_of_its_user(project):
    folder = project(
        a_graph_yaml="parameters: {w: 0}\nroot: {graph: b.graph.yaml}", b_graph_yaml="root: {lerp: w, of: [x, y]}"
    )
    assert not found(folder)


def test_a_fragment_is_judged_as_part_of_its_scene(project):
    folder = project(
        pyproject_toml="",
        data__whole_scene_yaml="include: ../data/eye.scene.yaml\nprefabs: {lamp: {light: }}\nentities: {hero: }",
        data__eye_scene_yaml="entities: {eye: {camera: {}, follow: hero}}",
        data__spare_prefab_yaml="prefab: lamp",
    )
    assert not found(folder) and not found(folder / "data/eye.scene.yaml")
    project(data__eye_scene_yaml="entities: {eye: {camera: {}, follow: hreo}}")
    assert found(folder / "data/eye.scene.yaml") == found(folder) == [("eye.scene.yaml", 1, "unknown entity `hreo`")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("entities: {a: {lihgt: }}", "lihgt"),
        ("root: {clip: a, lop: 1}", "lop"),
        ("metallic: 0\nroughness: 9", "roughness"),
        ("rate: -1\nlife: 1", "rate"),
        ("steps: [{tick: 1}]", "tick"),
        ("shape: {box: 1}\nlight: {rnage: 1}", "rnage"),
        ("include: thing.yaml", "cycle"),
        ("name: something else", "what kind of file"),
        ("", "empty"),
        ("a: [", "not valid YAML"),
    ],
)
def test_keys_tell_the_kind_when_the_name_does_not(project, text, words):
    ((_, _, message),) = found(project(thing_yaml=text) / "thing.yaml")
    assert words in message


def test_a_replay_is_checked_against_its_scene(project):
    folder = project(
        a_scene_yaml="entities:", a_replay_yaml="scene: a.scene.yaml\nsteps:\n- input: {jmup: 1}\n- input: {move: 1}"
    )
    assert [line for _, line, _ in found(folder / "a.replay.yaml")] == [3, 4]


def test_what_wiring_leads_to_is_checked(project):
    folder = project(
        a_scene_yaml="wiring: [{on: won, do: [{scene: b.scene.yaml}, {spawn: c.prefab.yaml}]}]",
        b_scene_yaml="entities: {a: {oops: 1}}",
        c_prefab_yaml=f"model: {HERO}\nanimator: {{graph: {{root: wlak}}}}",
    )
    assert [name for name, _, _ in found(folder / "a.scene.yaml")] == ["b.scene.yaml", "c.prefab.yaml"]


def test_a_texture_inside_a_model_is_decoded(project, tmp_path):
    document = puppet()
    document["images"] = [{"uri": "cut.png"}] * len(document["images"])
    project(cut_png=cut_picture())
    ((_, _, message),) = found(document.save(tmp_path / "model.glb"))
    assert "damaged" in message


def test_warnings_do_not_fail_it(project, capsys):
    folder = project(a_graph_yaml="root: {states: {a: x, b: y}}", other_yml="site: 1")
    assert main(["check", str(folder)]) == 0
    out, err = capsys.readouterr()
    assert out == "checked 2 files: no problems, 2 warnings\n" and "unreachable" in err


def test_paths_that_hold_nothing_to_check_fail(project, tmp_path):
    folder = project(notes_txt="")
    assert len(found(folder, folder / "notes.txt", folder / "gone.yaml")) == 3


def test_it_needs_neither_gl_nor_the_evaluator(project):
    folder = project(a_scene_yaml=f"entities: {{hero: {{model: {HERO}, animator: {DATA / 'hero.graph.yaml'}}}}}")
    program = """if True:
        import sys, engine.animation.crowd as crowd, tools.cli.main as cli
        crowd.advance = crowd.pose = None
        assert cli.main(sys.argv[1:]) == 0 and not {"OpenGL", "pygame"} & {*sys.modules}
    """
    subprocess.run([sys.executable, "-c", program, "check", folder], cwd=ROOT, check=True)
