"""Puts a person together."""

from collections.abc import Callable

from tools.art import gltf
from tools.art.figure import clothes, limbs, rig
from tools.art.figure.build import Build
from tools.art.figure.face import face
from tools.art.figure.hair import hair
from tools.art.mesh import join, occluded, pair


def person(build: Build, *repertoire: Callable[[gltf.Skeleton], list[gltf.Clip]]) -> bytes:
    """A GLB. The face is a mesh of its own, so that only its vertices pay for the morph targets."""
    skeleton = rig.skeleton(build)
    body = join([clothes.trunk(build), pair(limbs.arm(build)), pair(limbs.leg(build)), *hair(build)])
    body = occluded(body, reach=0.16)
    meshes = {"body": join([body, face(build)])} if build.crowd else {"body": body, "face": face(build)}
    parts = [gltf.Part(name, mesh.warped(build.fit)) for name, mesh in meshes.items()]
    return gltf.encode(parts, skeleton, [clip for clips in repertoire for clip in clips(skeleton)])
