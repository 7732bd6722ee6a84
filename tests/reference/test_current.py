"""The committed schemas and reference are those that the code gives, and the data files name them."""

import json
import re

from engine.scene.kinds import kind_by_name
from tests.support import DATA
from tests.test_api import PROMISED
from tools.cli.main import main
from tools.reference.generated import generated_files
from tools.reference.member_page import member_page


def test_the_generated_files_are_current():
    stale = [path.name for path, text in generated_files().items() if path.read_text("utf-8") != text]
    assert not stale, "run `python -m tools.reference`"


def test_the_member_page_has_every_promised_member():
    sections = dict(re.findall(r"^### (\w+)\n(.*?)(?=^#|\Z)", member_page(), re.MULTILINE | re.DOTALL))
    missing = [
        f"{name}.{member}"
        for name, members in (PROMISED["engine"] | PROMISED["engine.testing"]).items()
        for member in re.findall(r"\b[a-zA-Z]\w*", re.sub(r"\(.*?\)", "", members))
        if not re.search(rf"^\| `{member}[`(]", sections[name], re.MULTILINE)
    ]
    assert not missing
    assert "| `forward` | `Floats`, read-only |" in sections["Transform"]


def test_each_data_file_names_its_schema():
    for path in DATA.rglob("*.yaml"):
        named = re.match(r"# yaml-language-server: \$schema=(\S+)", path.read_text("utf-8"))
        assert named, path
        assert (path.parent / named[1]).resolve() == (DATA / "schemas" / f"{kind_by_name(path)}.schema.json").resolve()


def test_the_command_adds_a_scenes_own_components(tmp_path):
    (tmp_path / "a.scene.yaml").write_text("plugins: own_doors")
    (tmp_path / "own_doors.py").write_text(
        "from engine import Config\n"
        "class DoorConfig(Config):\n"
        "    width: float = 2\n"
        '    """Metres."""\n'
        "def plugin(registry):\n"
        "    registry.component('door', DoorConfig, print)\n"
    )
    assert main(["schema", str(tmp_path / "a.scene.yaml"), "--out", str(tmp_path / "out")]) == 0
    named = json.loads((tmp_path / "out/scene.schema.json").read_text())["definitions"]
    assert named["Entity"]["properties"]["door"]["$ref"] == "#/definitions/Door"
    assert named["Door"]["properties"]["width"] == {"description": "Metres.", "type": "number", "default": 2}
