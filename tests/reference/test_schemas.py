"""The schemas, judged by the `jsonschema` package on files read as an editor reads them."""

import json
import re
from functools import cache

import pytest
import yaml
from jsonschema import Draft7Validator

from engine import DataError, Registry, Simulation
from engine.scene.builtin import PLUGINS
from engine.scene.kinds import kind_by_keys, kind_by_name
from tests.support import DATA, EXAMPLES, ROOT
from tools.reference.catalog import Catalog
from tools.reference.pages import reference_page
from tools.reference.project import registry_for
from tools.reference.schemas import schema_files

FILES = [*sorted(DATA.rglob("*.yaml")), *sorted(EXAMPLES.glob("*.yaml")), *(ROOT / "tests/bad_input").glob("*.yaml")]


class Yaml12(yaml.CSafeLoader):
    """`on` is a word, and `1e-3` a number."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, form) for tag, form in resolvers if not tag.endswith("bool")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


Yaml12.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("^(true|false)$"), list("tf"))
Yaml12.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^-?[\d.]+e[-+]?\d+$"), list("-.0123456789"))


@cache
def schemas():
    return {name.split(".")[0]: json.loads(text) for name, text in schema_files(Catalog(registry_for([DATA]))).items()}


def complaints(text, kind="scene"):
    return [error.message[-300:] for error in Draft7Validator(schemas()[kind]).iter_errors(yaml.load(text, Yaml12))]


def test_they_are_valid_schemas():
    for schema in schemas().values():
        Draft7Validator.check_schema(schema)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_file_validates(path):
    text = path.read_text(encoding="utf-8")
    assert not complaints(text, kind_by_name(path) or kind_by_keys(yaml.load(text, Yaml12), Registry(PLUGINS)))


@pytest.mark.parametrize(
    "entity",
    [
        "modle: hero.glb",
        "camera: {fob: 50}",
        "camera: {fov: 180}",
        "camera: 50",
        "transform: {position: [0, 0]}",
        "material: {filter: triliner}",
        "material: {color: red}",
        "children: {lid: {shape: {bx: 1}}}",
        "particles: {size: {overlife: [1, 2]}}",
        "animator: {graph: {root: {clip: walk, lop: false}}}",
        "animator: {graph: {root: {lerp: 1, of: [a, {clp: b}]}}}",
        "animator: {graph: {root: {states: {a: b}, transitions: [{from: a}]}}}",
        "animator: {graph: {ik: [{feet: auto, lok: true}]}}",
        "wiring: [{on: start, do: {emitt: x}}]",
        "wiring: {on: start, do: [{emit: x, dta: {}}]}",
        "menu: {items: [{buton: Quit}]}",
    ],
)
def test_what_the_engine_refuses_a_schema_refuses(entity):
    text = f"entities: {{a: {{{entity}}}}}"
    assert complaints(text)
    with pytest.raises(DataError):
        Simulation.from_yaml(text)


@pytest.mark.parametrize(
    "entity",
    [
        "camera:",
        "material: {filter: Trilinear, unlit: yes}",
        "material: rock.material.yaml",
        "animator: {graph: {root: {start: 1, states: {1: walk}}}}",
        "prefab: fox, follow: {distance: 3}",
        "wiring: {on: start, do: {emit: x}}",
    ],
)
def test_short_and_loose_forms_pass(entity):
    assert not complaints(f"entities:\n  a: {{{entity} }}")


def test_the_reference_gives_meanings_ranges_and_defaults_and_its_links_hold():
    page = reference_page(Catalog(Registry(PLUGINS)))
    assert "| `fov` | number above 0 below 180 | `55` | Degrees from the bottom" in page
    headings = [heading.lower() for heading in re.findall(r"^#+ (\w+)$", page, re.MULTILINE)]
    assert len(headings) == len(set(headings)) and set(re.findall(r"\]\(#(\w+)\)", page)) <= set(headings)
    assert not re.findall(r"^\| `.*\|  \|$", page, re.MULTILINE), "these keys have no docstring"
