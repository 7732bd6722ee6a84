"""Fog volumes."""

from engine.atmosphere.fog_volume import FogVolumes
from engine.inspector import wires
from engine.inspector.layers.strokes import Strokes, nearest
from engine.render.frame import Frame

FOG = (0.7, 0.6, 1.0)


def fog_volumes(frame: Frame) -> Strokes:
    volumes = frame.world.resources.get(FogVolumes)
    if volumes:
        for shape, chosen in ((wires.SPHERE, volumes.data["is_round"]), (wires.BOX, ~volumes.data["is_round"])):
            fogs = volumes.data[nearest(frame, volumes.data, chosen)]
            yield FOG, wires.placed(frame.matrices[fogs["transform"]], shape * fogs["size"][:, None, None] / 2)


LAYERS = {"Fog": fog_volumes}
