"""Every colour in the art, in linear light. The land is cool and muted so that people and flames stand out warm."""

from engine.core.arrays import Floats
from engine.core.color import to_linear


def _hex(code: str) -> Floats:
    return to_linear([channel / 255 for channel in bytes.fromhex(code[1:])])


# Cloth and leather
GORSE = _hex("#e3a435")
ROWAN = _hex("#c8452f")
TEAL = _hex("#2f7480")
INDIGO = _hex("#414c6b")
HEATHER = _hex("#80587f")
LODEN = _hex("#5d7048")
CORNFLOWER = _hex("#5b84c4")
FLEECE = _hex("#efe3c8")
TAN = _hex("#a06a3f")
LEATHER = _hex("#6d432b")
PEAT = _hex("#382a26")

# People
FAIR = _hex("#f5c6a0")
OLIVE = _hex("#d29f72")
UMBER = _hex("#96613f")
BLUSH = _hex("#ee8a76")
CHESTNUT = _hex("#7a3f24")
SILVER = _hex("#cfcdc8")
LASH = _hex("#2b1a18")
IVORY = _hex("#fbf7ef")
HAZEL = _hex("#4f8a6a")
MOUTH = _hex("#55201f")
TONGUE = _hex("#d9666a")
FOX = _hex("#dd6f2a")

# Land
MOSS = _hex("#4f6e3e")
GRASS = _hex("#6b8848")
STRAW = _hex("#a3a45e")
NEEDLES = _hex("#2c5244")
NEW_NEEDLES = _hex("#54805a")
LEAF = _hex("#7d9440")
AUTUMN = _hex("#d2b24e")
BARK = _hex("#5a4033")
BIRCH_BARK = _hex("#e2ddd0")
SLATE = _hex("#5f6670")
STONE = _hex("#92928d")
LICHEN = _hex("#a3a880")
EARTH = _hex("#75624b")
SAND = _hex("#ab9a7c")

# Buildings
OAK = _hex("#5e4330")
DRIFTWOOD = _hex("#9a7f60")
THATCH = _hex("#a8935f")
LIMEWASH = _hex("#e6dcc4")
ROOF_SLATE = _hex("#566279")

# Metal and fire
IRON = _hex("#34363e")
BRASS = _hex("#c9993f")
FLAME = _hex("#ffc061")
