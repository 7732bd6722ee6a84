"""Small glTF files, built piece by piece so that a test can bend any rule."""

import base64
import io
import json
import struct

import numpy as np
import PIL.Image

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


class Document(dict):
    def __init__(self, **keys):
        super().__init__(asset={"version": "2.0"}, **keys)
        self.binary = b""

    def add(self, kind, **item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data))
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values, dtype="float32", **keys):
        values = np.asarray(values, dtype).reshape(len(values), -1)
        shape = {"componentType": COMPONENTS[dtype], "type": TYPES[values.shape[1]], "count": len(values)}
        return self.add("accessors", bufferView=self.view(values.tobytes()), **shape, **keys)

    def mesh(self, positions=TRIANGLE, attributes=(), **primitive):
        attributes = {"POSITION": self.accessor(positions), **dict(attributes)}
        return self.add("meshes", primitives=[{"attributes": attributes, **primitive}])

    def animate(self, times, tracks, name="", interpolation="LINEAR"):
        """`tracks` maps (node, path) to keys."""
        keys = self.accessor(times)
        samplers = [
            {"input": keys, "output": self.accessor(v), "interpolation": interpolation} for v in tracks.values()
        ]
        channels = [{"sampler": i, "target": {"node": node, "path": path}} for i, (node, path) in enumerate(tracks)]
        self.add("animations", name=name, samplers=samplers, channels=channels)

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}], **self}).encode()
        text += b" " * (-len(text) % 4)
        body = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps(
            {"buffers": [{"byteLength": len(self.binary), "uri": uri}], **self}, indent=1, ensure_ascii=False
        )

    def save(self, path):
        path.write_bytes(self.text().encode() if path.suffix == ".gltf" else self.glb())
        return path


def encoded(pixels, kind="PNG", **options):
    stream = io.BytesIO()
    PIL.Image.fromarray(pixels).save(stream, kind, **options)
    return stream.getvalue()


def ktx2(pixels, uastc=False):
    """Plain RGBA or, with `uastc`, a 4 x 4 block of one colour (mode 8, whose code is 0x17) for each pixel."""
    blocks = (
        (0x17 | int.from_bytes(rgba, "little") << 5).to_bytes(16, "little")
        for rgba in map(bytes, pixels.reshape(-1, 4))
    )
    data, side = (b"".join(blocks), 4) if uastc else (pixels.tobytes(), 1)
    described = struct.pack(
        "<IIHH4B4B8B", 44, 0, 2, 40, 166 if uastc else 1, 1, 2, 0, side - 1, side - 1, 0, 0, 16, *[0] * 7
    )
    described += struct.pack("<HBB4xII", 0, 127, 3, 0, 2**32 - 1) + bytes(12)
    sizes = 0 if uastc else 43, 1, pixels.shape[1] * side, pixels.shape[0] * side, 0, 0, 1, 1, 0
    index = struct.pack("<4I5Q", 104, 44, 0, 0, 0, 0, 160, len(data), len(data))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<9I", *sizes) + index + described + data


def puppet():
    """A textured, skinned, morphed and animated triangle: something of everything."""
    document = Document(scene=0, scenes=[{"nodes": [0, 1]}])
    picture = encoded(np.array([[[255, 0, 0], [0, 255, 0]]], np.uint8))
    texture = document.add(
        "textures",
        source=document.add("images", bufferView=document.view(picture), mimeType="image/png"),
        sampler=document.add("samplers", magFilter=9728, wrapS=33071),
    )
    material = document.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    attributes = {
        "JOINTS_0": document.accessor([[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]], "uint8"),
        "WEIGHTS_0": document.accessor([[1, 0, 0, 0], [1, 0, 0, 0], [0.5, 0.5, 0, 0]]),
        "TEXCOORD_0": document.accessor([[0, 0], [1, 0], [0, 1]]),
    }
    sparse = {
        "count": 1,
        "indices": {"bufferView": document.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": document.view(np.float32([0, 0, 1]).tobytes())},
    }
    targets = [{"POSITION": document.add("accessors", componentType=5126, type="VEC3", count=3, sparse=sparse)}]
    indices = document.accessor([0, 1, 2], "uint16")
    mesh = document.mesh(TRIANGLE, attributes, indices=indices, material=material, targets=targets)
    document["meshes"][mesh]["extras"] = {"targetNames": ["bulge"]}
    document["nodes"] = [
        {"name": "skin", "mesh": mesh, "skin": 0},
        {"name": "räth", "children": [2], "matrix": np.eye(4).ravel().tolist()},
        {"name": "tip", "translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
    ]
    document.add("skins", joints=[1, 2], inverseBindMatrices=document.accessor([np.eye(4)] * 2))
    document.animate([0, 2], {(2, "translation"): [[0, 0, 0], [4, 0, 0]], (0, "weights"): [0, 1]}, "Wave")
    return document
