"""Small FBX files, built object by object and written in either encoding."""

import base64
import struct
import zlib

import numpy as np

TICKS = 46_186_158_000
HELD, LINEAR, CUBIC = 0x2, 0x4, 0x408
SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
ENCODINGS = ("ascii", 7400, 7700)

_CODES = {"int32": "i", "int64": "l", "float32": "f", "float64": "d"}


def record(name, *values, **children):
    """As [name, values, children]. A child is one value, or the children of a record that has none."""
    below = [[key, [], each] if isinstance(each, list) else [key, [each], []] for key, each in children.items()]
    return [name, list(values), below]


def table(properties):
    """A name that starts with `+` is an artist's own."""
    return [
        record("P", name.lstrip("+"), "", "", "U" * name.startswith("+"), *(v if isinstance(v, tuple) else [v]))
        for name, v in dict(properties).items()
    ]


def doubles(values):
    return np.ravel(values).astype(float)


class Fbx:
    def __init__(self, **settings):
        self.settings, self.templates, self.objects, self.connections = settings, [], [], []

    def add(self, kind, name, subkind="", properties=(), to=0, feeds=None, **children):
        number = 100 + len(self.objects)
        self.objects.append(record(kind, number, (kind, name), subkind, Properties70=table(properties), **children))
        self.connect(number, to, feeds)
        return number

    def connect(self, source, target, feeds=None):
        self.connections.append(
            record("C", "OP", source, target, feeds) if feeds else record("C", "OO", source, target)
        )

    def node(self, name, to=0, at=(0, 0, 0), turn=(0, 0, 0), scale=(1, 1, 1), **others):
        tracks = {"Lcl Translation": at, "Lcl Rotation": turn, "Lcl Scaling": scale}
        own = {key: tuple(map(float, values)) for key, values in tracks.items()}
        return self.add("Model", name, "Null", own | others, to)

    def mesh(self, node, points=SQUARE, polygons=((0, 1, 2, 3),), **layers):
        corners = np.int32([corner for *others, last in polygons for corner in (*others, ~last)])
        return self.add("Geometry", "", "Mesh", to=node, Vertices=doubles(points), PolygonVertexIndex=corners, **layers)

    def skin(self, mesh, clusters):
        """`clusters` maps a bone to its matrix from the mesh, its points and their weights."""
        skin = self.add("Deformer", "", "Skin", to=mesh)
        for bone, (matrix, points, weights) in clusters.items():
            arrays = {"Indexes": np.int32(points), "Weights": doubles(weights), "Transform": doubles(matrix.T)}
            self.connect(bone, self.add("Deformer", "", "Cluster", to=skin, **arrays))

    def shapes(self, mesh, name, percents, offsets):
        """Of the first point."""
        deformer = self.add("Deformer", "shapes", "BlendShape", to=mesh)
        channel = self.add(
            "Deformer", f"shapes.{name}", "BlendShapeChannel", to=deformer, FullWeights=doubles(percents)
        )
        for offset in offsets:
            self.add("Geometry", name, "Shape", to=channel, Indexes=np.int32([0]), Vertices=doubles(offset))
        return channel

    def texture(self, material, feeds, name, content=None, **properties):
        texture = self.add("Texture", "", "", properties, material, feeds, RelativeFilename=name)
        self.add("Video", "", "Clip", to=texture, RelativeFilename=name, **({"Content": content} if content else {}))

    def take(self, name, start, stop):
        """Returns its first layer. The next object number down is the take's."""
        stack = self.add("AnimationStack", name, "", {"LocalStart": int(start * TICKS), "LocalStop": int(stop * TICKS)})
        return self.add("AnimationLayer", "", to=stack)

    def animate(self, layer, target, name, times, tracks, flags=LINEAR, slopes=(0, 0)):
        holder = self.add("AnimationCurveNode", "", to=layer)
        self.connect(holder, target, name)
        for axis, values in tracks.items():
            keys = {
                "KeyTime": np.int64(np.multiply(times, float(TICKS))),
                "KeyValueFloat": np.float32(values),
                "KeyAttrFlags": np.int32([flags]),
                "KeyAttrDataFloat": np.float32([*slopes, 0, 0]),
                "KeyAttrRefCount": np.int32([len(times)]),
            }
            self.add("AnimationCurve", "", to=holder, feeds=f"d|{axis}", **keys)

    def records(self):
        settings = record("GlobalSettings", Properties70=table(self.settings))
        return [
            settings,
            ["Definitions", [], self.templates],
            ["Objects", [], self.objects],
            ["Connections", [], self.connections],
        ]

    def encoded(self, encoding):
        if encoding == "ascii":
            return ("; FBX 7.4.0 project file\n" + "".join(map(_text, self.records()))).encode()
        data = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", encoding))
        _pack(data, self.records(), struct.Struct("<3QB" if encoding >= 7500 else "<3IB"))
        return bytes(data)

    def save(self, path, encoding=7400):
        path.write_bytes(self.encoded(encoding))
        return path


def _text(item):
    name, values, children = item

    def written(value):
        if isinstance(value, np.ndarray):
            numbers = value.view(np.int32) if name == "KeyAttrDataFloat" else value
            return f"*{len(value)} {{\n a: {','.join(map(str, numbers.tolist()))}\n}}"
        if isinstance(value, bytes):
            return f', "{base64.b64encode(value).decode()}"'
        return (
            f'"{"::".join(value)}"' if isinstance(value, tuple) else f'"{value}"' if isinstance(value, str) else value
        )

    body = f" {{\n{''.join(map(_text, children))}}}" if children else ""
    return f"{name}: {', '.join(str(written(value)) for value in values)}{body}\n"


def _pack(data, items, header):
    for name, values, children in items:
        start, packed = len(data), b"".join(map(_packed, values))
        data += bytes(header.size) + name.encode() + packed
        if children:
            _pack(data, children, header)
        header.pack_into(data, start, len(data), len(values), len(packed), len(name))
    data += bytes(header.size)


def _packed(value):
    if isinstance(value, np.ndarray):
        is_long = value.nbytes > 64
        data = zlib.compress(value.tobytes()) if is_long else value.tobytes()
        return _CODES[value.dtype.name].encode() + struct.pack("<3I", len(value), is_long, len(data)) + data
    if isinstance(value, int | float):
        return b"L" + struct.pack("<q", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)
    data = (
        value
        if isinstance(value, bytes)
        else ("\0\1".join(value[::-1]) if isinstance(value, tuple) else value).encode()
    )
    return (b"R" if isinstance(value, bytes) else b"S") + struct.pack("<I", len(data)) + data


def layer(mapping, **arrays):
    reference = "IndexToDirect" if len(arrays) > 1 else "Direct"
    return record("", MappingInformationType=mapping, ReferenceInformationType=reference, **arrays)[2]


def puppet(picture):
    """A textured, skinned, morphed and animated square, with a lamp and a camera: something of everything."""
    file = Fbx(UnitScaleFactor=100.0)
    body, root = file.node("body"), file.node("räth")
    tip = file.node("tip", root, at=(0, 1, 0), PreRotation=(0.0, 0.0, 0.0), InheritType=0)
    mesh = file.mesh(
        body,
        LayerElementNormal=layer("ByVertice", Normals=doubles([(0, 0, 1)] * 4)),
        LayerElementUV=layer("ByPolygonVertex", UV=doubles([(0, 0), (1, 0.25)]), UVIndex=np.int32([0, 1, 1, 0])),
    )
    material = file.add("Material", "paint", "", {"ShininessExponent": 25.0}, body)
    file.texture(material, "DiffuseColor", "paint.png", picture)
    lowered = np.eye(4) - np.outer((0, 1, 0, 0), (0, 0, 0, 1))
    file.skin(mesh, {root: (np.eye(4), [0, 1, 2], [1, 1, 1]), tip: (lowered, [2, 3], [3, 1])})
    wave = file.take("Wave", 1, 3)
    file.animate(wave, tip, "Lcl Translation", [1, 3], {"X": [0, 4]})
    file.animate(wave, root, "Lcl Rotation", [1, 3], {"Y": [0, 0]}, CUBIC)
    bulge = file.shapes(mesh, "bulge", [50, 100], [(0, 0, 3), (0, 0, 4)])
    file.animate(wave, bulge, "DeformPercent", [1, 3], {"DeformPercent": [0, 100]})
    file.add("NodeAttribute", "", "Light", {"LightType": 2, "OuterAngle": 60.0}, file.node("lamp", **{"+tags": "lit"}))
    file.add("NodeAttribute", "", "Camera", {"FieldOfView": 30.0}, file.node("eye"))
    return file
