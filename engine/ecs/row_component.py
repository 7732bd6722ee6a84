"""`RowComponent`: a component whose numbers are a row of one table, so that a kernel can work on all of them."""

from typing import Any, ClassVar

from engine.config.schema import Config
from engine.core.arrays import record
from engine.ecs.fields import ABSENT, NO_ROW, Field, Role
from engine.ecs.rows import RowBacked, Rows
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World


class Table(Rows):
    """Every row of one kind of component in a world."""

    kind: ClassVar[type["RowComponent"]]

    def __init__(self, world: World) -> None:
        super().__init__(self.kind.dtype)


class RowComponent(RowBacked):
    """Its row has `alive`, `transform` (the row of its entity's), and a column for each field that is numbers.

    `world.resource(Class.table).data` is the table. A class that shares a record with kernels of its own gives that
    as `dtype`, and passes its `rows`.
    """

    table: ClassVar[type[Table]]
    _first_row: ClassVar[dict[str, Any]] = {}

    @classmethod
    def _complete(cls, own: list[Field]) -> None:
        super()._complete(own)
        if "dtype" not in vars(cls):
            columns = {key: column for key, field in cls.fields.items() if (column := field.column) is not None}
            cls.dtype = record(alive=bool, transform="i8", **columns)
            cls.table = type(f"{cls.__name__}Table", (Table,), {"kind": cls, "__module__": __name__})
        firsts = {key: NO_ROW if field.role is Role.LINK else field.default for key, field in cls.fields.items()}
        cls._first_row = {
            key: first for key, first in firsts.items() if key in cls.dtype.names and first not in (None, ABSENT)
        }

    def __init__(
        self, entity: Entity, config: Config | None = None, rows: Rows | None = None, /, **columns: Any
    ) -> None:
        self.transform = entity[Transform]
        self._transforms = self.transform.rows
        self.rows = entity.world.resource(self.table) if rows is None else rows
        self.row = self.rows.add(**{"transform": self.transform.row, **self._first_row, **columns})
        for key, field in self.fields.items():
            if field.role is Role.LINK:
                self._transforms.watch_links(self.rows, key)
        super().__init__(entity, config)
