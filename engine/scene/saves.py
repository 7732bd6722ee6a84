"""A save as a file: its outline, how it is made, and how one of an older format is brought up to date."""

from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, Field, ValidationError

from engine.core.errors import DataError
from engine.ecs.rows import RowHandle
from engine.ecs.world import MAX_TIME_SCALE
from engine.scene.blueprints import MAX_ENTITIES
from engine.scene.host import SceneHost
from engine.scene.migration import upgrade_from_1
from engine.scene.portable import relative
from engine.scene.snapshot import Snapshot
from engine.scene.userdata import UNTOUCHED, read_data, write_data

SAVE_VERSION = 2

Count: TypeAlias = Annotated[int, Field(ge=0, lt=2**53)]


class SavedSpawn(BaseModel):
    name: str
    written: dict[str, Any] | None = Field(None, alias="from")
    at: dict[str, Any] = {}
    order: dict[str, dict[str, int]] = {}
    """The entities of it that live, with the rows that they had."""


class Save(BaseModel):
    """Keys that a later release adds are passed over."""

    scene: str | None = None
    seed: int = 0
    tick: Count
    paused_ticks: Count = 0
    lost_ticks: Annotated[float, Field(gt=-(2**53), lt=2**53)] = 0.0
    time_scale: Annotated[float, Field(ge=0, le=MAX_TIME_SCALE)] = 1.0
    created: Count = 0
    spawned: Count = 0
    paused: bool = False
    carried: dict[str, Any] = {}
    input: dict[str, Any] = {}
    event_counts: dict[str, Count] = {}
    events_waiting: list[Any] = []
    events_latest: list[Any] = []
    deleted: list[str] = []
    doomed: list[str] = []
    spawns: Annotated[list[SavedSpawn], Field(max_length=MAX_ENTITIES)] = []
    entities: dict[str, dict[str, Any]] = {}
    resources: dict[str, Any] = {}


def capture(host: SceneHost) -> dict[str, Any]:
    """How the world differs from what its scene builds."""
    world, ledger, snapshot = host.world, host.ledger, Snapshot(host.ledger)
    changes = {entity.name: snapshot.changes(entity) for entity in world.entities.values()}
    return {
        "scene": host.scene.path and relative(host.scene.path, ledger.root),
        "seed": int(world.seed),
        "created": world.created,
        "spawned": host.spawned,
        **snapshot.clocks(),
        "deleted": ledger.deleted(),
        "spawns": _spawns(host),
        "entities": {name: change for name, change in changes.items() if change},
        "resources": snapshot.resources(),
    }


def write_save(host: SceneHost, path: Path) -> None:
    write_data(path, capture(host), checksum=True, version=SAVE_VERSION)


def read_save(path: Path, root: Path | None = None) -> Save:
    """`root` is the folder of the game's first scene."""
    version, data = read_data(path, SAVE_VERSION)
    try:
        save = Save.model_validate(data)
        if version == 1:
            upgrade_from_1(save.entities, save.resources, root or path.parent)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise DataError(f"this is damaged, or not a save: `{place}`: {first['msg'].lower()}", path, UNTOUCHED) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise DataError(f"this is damaged, or not a save: {type(error).__name__}: {error}", path, UNTOUCHED) from None
    return save


def _spawns(host: SceneHost) -> list[dict[str, Any]]:
    """What play has made, oldest first."""
    entries: list[dict[str, Any]] = []
    last = None
    for number, entity in host.world.entities.items():
        built = host.ledger.built.get(number)
        if built and (built.is_original or built.is_byproduct):
            continue
        if (spawn := built and built.spawn) is None or spawn is not last:
            made_from = {"from": spawn.recipe.written, "at": spawn.placement} if spawn else {}
            entries.append({"name": spawn.name if spawn else entity.name, **made_from, "order": {}})
        handles = [part for part in host.world.store.components(number) if isinstance(part, RowHandle)]
        entries[-1]["order"][entity.name] = {host.ledger.key_of(type(part)): int(part.row) for part in handles}
        last = spawn
    return entries
