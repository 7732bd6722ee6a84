import json
import subprocess
import sys
import tomllib

import pytest

from tests.support import ROOT
from tools.cli.main import main
from tools.new.names import package_name

AWKWARD = "Jo's $1 café"


def import_path(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["tool"]["pytest"]["ini_options"]["pythonpath"]


@pytest.mark.parametrize(
    ("folder", "package"),
    [
        ("My Game!", "my_game"),
        ("Höhlen-Straße.v2", "hohlen_strasse_v2"),
        ("2048", "game_2048"),
        ("\u6e38\u620f", "my_game"),
        *((name, f"my_{name}".lower()) for name in ("Engine", "game", "tools", "data", "class", "random", "numpy")),
    ],
)
def test_the_package_is_named_after_the_folder(folder, package):
    assert package_name(folder) == package


def test_a_new_game_checks_and_runs_and_its_tests_can_find_the_engine(tmp_path, monkeypatch, capsys):
    folder = tmp_path / "games" / AWKWARD
    assert main(["new", str(folder)]) == 0
    assert '"pickup"' in (folder / "data/schemas/scene.schema.json").read_text()
    monkeypatch.chdir(folder / "tests")
    capsys.readouterr()
    assert main(["check"]) == 0 and capsys.readouterr().out.endswith("no problems\n")
    assert main(["run", "--ticks", "2", "--json", "--set", "prefabs.light.pickup.reach=99"]) == 0
    assert json.loads(capsys.readouterr().out)["events"]["collected"] == 3
    assert import_path(folder) == [".", ROOT.resolve().as_posix()]


@pytest.mark.parametrize("name", ["README.md", "tests", "data/schemas/graph.schema.json", "."])
def test_it_never_overwrites(tmp_path, capsys, name):
    mine = tmp_path / "mine" / name
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("precious")
    assert main(["new", str(tmp_path / "mine")]) == 1 and "never overwrites" in capsys.readouterr().err
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine] and mine.read_text() == "precious"


@pytest.mark.parametrize("text", ["[tool", "[tool.fellwalk]\nscene = 3", "[tool.fellwalk]\nscene = 'gone.yaml'"])
def test_a_faulty_project_file_is_bad_data(tmp_path, monkeypatch, text):
    (tmp_path / "pyproject.toml").write_text(text)
    monkeypatch.chdir(tmp_path)
    assert main(["run"]) == 1


def test_from_an_installed_wheel_a_new_game_passes_its_tests(tmp_path, monkeypatch):
    def run(*words):
        done = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    site, folder = tmp_path / "site", tmp_path / AWKWARD
    run("-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site, ROOT)
    monkeypatch.setenv("PYTHONPATH", str(site))
    # One process for both, since importing the engine is most of their time.
    both = "import sys, pytest, tools.cli.main as c; sys.exit(c.main(['new', sys.argv[1]]) or pytest.main())"
    assert "2 passed" in run("-c", both, folder)
    assert (folder / ".gitignore").exists() and import_path(folder) == ["."]
