"""Puts the fox together."""

from tools.art import gltf
from tools.art.fox import rig
from tools.art.fox.body import body
from tools.art.fox.motion import fox_clips
from tools.art.mesh import occluded


def fox() -> bytes:
    skeleton = rig.skeleton()
    return gltf.encode([gltf.Part("body", occluded(body(), reach=0.08))], skeleton, fox_clips(skeleton))
