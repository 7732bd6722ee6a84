"""A glTF file's JSON and bytes: the GLB wrapper, buffers, and the files that its URIs may name."""

import base64
import json
import struct
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from engine.assets import limits
from engine.assets.gltf.compression import decode_meshopt
from engine.assets.gltf.document import Item
from engine.assets.neighbours import locate
from engine.core.errors import DataError, Location
from engine.core.files import decode_text, read_bytes

GLB_MAGIC = b"glTF"
MESHOPT_EXTENSIONS = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_HEADER, _CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")


class Container:
    def __init__(self, data: bytes, path: Path) -> None:
        self.path = path
        text, self._binary = _split_glb(data, path) if data.startswith(GLB_MAGIC) else (data, None)
        self.root = Item(_parse_json(text, path), path)
        self._contents: dict[Item, memoryview] = {}
        self.spend = limits.Budget(path).spend

    def view(self, view: Item) -> memoryview:
        """The bytes of a buffer view, decompressed."""
        if view not in self._contents:
            packed = next((view.extension(n) for n in MESHOPT_EXTENSIONS if n in view.child("extensions")), None)
            if packed:
                self.spend(packed.integer("count") * packed.integer("byteStride"))
            self._contents[view] = decode_meshopt(packed, self._slice(packed)) if packed else self._slice(view)
        return self._contents[view]

    def locate(self, owner: Item) -> Path | None:
        """The file that an item's URI names, or None for a data URI."""
        uri = owner.text("uri")
        if uri[:5].lower() == "data:":
            return None
        try:
            return locate(self.path, unquote(uri), uri)  # exporters often forget to escape a `%`
        except DataError as error:
            raise owner.error(error.problems[0].message, error.problems[0].hint) from None

    def fetch(self, owner: Item) -> bytes:
        """What an item's URI holds or names."""
        if path := self.locate(owner):
            try:
                data = read_bytes(path, limits.MAX_MODEL_BYTES)
            except DataError as error:
                raise owner.error(f"{path}: {error.problems[0].message}", error.problems[0].hint) from None
            self.spend(len(data))
            return data
        header, _, payload = owner.text("uri").partition(",")
        try:
            data = unquote_to_bytes(payload)
            return base64.b64decode(data + b"==") if header.lower().endswith(";base64") else data
        except ValueError:
            raise owner.error("its data URI is not valid base64") from None

    def _slice(self, view: Item) -> memoryview:
        buffer = view.follow("buffer", self.root.children("buffers"))
        if buffer not in self._contents:
            if "uri" not in buffer and self._binary is None:
                raise buffer.error("it has no `uri`, and the file has no binary chunk")
            self._contents[buffer] = memoryview(self.fetch(buffer) if "uri" in buffer else self._binary or b"")
        data, start = self._contents[buffer], view.integer("byteOffset", 0)
        if (end := start + view.integer("byteLength")) > len(data):
            raise view.error(f"it ends at byte {end:,} of a buffer of {len(data):,}", "is a file cut off?")
        return data[start:end]


def _split_glb(data: bytes, path: Path) -> tuple[bytes, memoryview | None]:
    if len(data) < _HEADER.size:
        raise DataError("the file is cut off inside its header", path, "copy or export it again")
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise DataError(f"this is GLB version {version}; only version 2 can be read", path, "export it as glTF 2.0")
    if length > len(data):
        message = f"the file is cut off: it has {len(data):,} of its {length:,} bytes"
        raise DataError(message, path, "copy or export it again")
    chunks, start = {}, _HEADER.size
    for _ in ("JSON", "binary"):
        if start + _CHUNK_HEADER.size <= length:
            size, kind = _CHUNK_HEADER.unpack_from(data, start)
            start += _CHUNK_HEADER.size + size
            if start > length:
                raise DataError("a chunk runs past the end of the file, which is damaged or cut off", path)
            chunks[kind] = memoryview(data)[start - size : start]
    if b"JSON" not in chunks:
        raise DataError("the file is damaged: it has no JSON chunk", path)
    return bytes(chunks[b"JSON"]).rstrip(b"\0"), chunks.get(b"BIN\0")


def _parse_json(data: bytes, path: Path) -> object:
    limits.check_limit("bytes of JSON", len(data), limits.MAX_TEXT_BYTES, path)
    text = decode_text(data, path)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = text[error.pos - error.colno + 1 :].partition("\n")[0]
        place = Location(path, error.lineno, error.colno, line)
        raise DataError(f"this is not valid JSON: {error.msg}", place, "is it a whole glTF file?") from None
    except (RecursionError, ValueError):
        raise DataError("the JSON is nested past the limit, or holds a number of absurd length", path) from None
