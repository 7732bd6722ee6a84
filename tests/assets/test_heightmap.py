import struct
import tracemalloc
import zlib

import numpy as np
import pytest

from engine.assets.heightmap import load_heightmap
from engine.core.errors import DataError
from tests.assets.documents import encoded

SAMPLES = np.random.default_rng(0).integers(0, 65536, (5, 7), np.uint16)


def png(samples, color_type, size=None):
    """Written by hand, since Pillow cannot write 16-bit colour. Each row is filtered against the one above."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    others = [~samples] * ({0: 1, 2: 3, 4: 2, 6: 4}[color_type] - 1)
    rows = (
        np.dstack([samples, *others]).astype(samples.dtype.newbyteorder(">")).view(np.uint8).reshape(len(samples), -1)
    )
    filtered = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, 2, axis=1)
    header = struct.pack(">IIBBBBB", *(size or samples.shape[::-1]), 8 * samples.itemsize, color_type, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(filtered.tobytes()))
        + chunk(b"IEND", b"")
    )


def load(path, data, shape=None):
    path.write_bytes(data)
    return load_heightmap(path, shape)


@pytest.mark.parametrize("color_type", [0, 2, 4, 6])
@pytest.mark.parametrize(("dtype", "top"), [(np.uint8, 255), (np.uint16, 65535)])
def test_png_of_every_depth_and_colour_type(tmp_path, color_type, dtype, top):
    samples = SAMPLES.astype(dtype)
    heightmap = load(tmp_path / "a.PNG", png(samples, color_type))
    np.testing.assert_array_equal(heightmap.samples, samples, strict=True)
    np.testing.assert_allclose(heightmap.heights, samples / top, rtol=1e-6)


def test_headerless_files(tmp_path):
    square = SAMPLES[:, :5]
    np.testing.assert_array_equal(load(tmp_path / "a.raw", square.astype("<u2").tobytes()).samples, square)
    np.testing.assert_array_equal(load(tmp_path / "b.RAW", square.astype("u1").tobytes()).samples, square % 256)
    np.testing.assert_array_equal(load(tmp_path / "c.r16", SAMPLES.astype("<u2").tobytes(), (5, 7)).samples, SAMPLES)
    with pytest.raises(DataError, match="not square"):
        load_heightmap(tmp_path / "c.r16")


@pytest.mark.parametrize(("gap", "tags"), [(np.nan, {}), (-3.4e38, {}), (-9999, {}), (77, {42113: "77"})])
def test_float_heights_are_kept_and_gaps_take_a_neighbour(tmp_path, gap, tags):
    samples = np.float32([[-2.5, -2.5, 900, 900], [gap, -2.5, 900, gap]])
    heights = load(tmp_path / "a.tif", encoded(samples, "TIFF", tiffinfo=tags)).heights
    np.testing.assert_array_equal(heights, [[-2.5, -2.5, 900, 900]] * 2)


def test_a_large_map_takes_little_more_memory_than_its_arrays(tmp_path):
    (tmp_path / "a.png").write_bytes(encoded(np.zeros((4097, 4097), np.uint16), compress_level=1))
    tracemalloc.start()
    try:
        assert load_heightmap(tmp_path / "a.png").heights.shape == (4097, 4097)
        assert tracemalloc.get_traced_memory()[1] < 4097 * 4097 * 7
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (png(SAMPLES, 0)[:70], "cut off"),
        (png(SAMPLES[:1], 0), "at least 2 x 2"),
        (png(SAMPLES, 0, size=(9000, 9000)), "the limit is"),
        (png(SAMPLES, 0, size=(90_000, 90_000)), "the limit is"),
        (encoded(np.full((2, 2), np.nan, np.float32), "TIFF"), "every sample"),
        (b"hello", "not a picture"),
    ],
    ids=range(6),
)
def test_bad_files(tmp_path, data, words):
    with pytest.raises(DataError, match=words):
        _ = load(tmp_path / "a.png", data).heights
