import re

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_scene_and_its_test_run(tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(yaml|python)\n(.*?)```", PAGES[0].read_text("utf-8"), re.S))
    (tmp_path / "walk.scene.yaml").write_text(blocks["yaml"].replace("data/", f"{ROOT.as_posix()}/data/"), "utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks["python"], names)
    assert names["sim"].tick == 60


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")] == []
