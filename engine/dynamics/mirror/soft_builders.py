"""Rapier's descriptions of soft bodies and cloth, at rest."""

import math
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import rapier3d as rp

from engine.core.arrays import Floats, Ints
from engine.dynamics.soft.deformable import Deformable
from engine.dynamics.soft.soft_body import SoftBody
from engine.dynamics.soft.tetrahedra import volumes_of
from engine.physics.layers import CHARACTERS, DEFAULT

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

SKIN = 0.005
"""Metres by which a node keeps off what it touches."""
CLOTH_SKIN = 0.01
WEAVE, FOLDING = (300.0, 1.0), (2.0, 0.2)
"""Hertz, and damping ratios: of a cloth's threads, and of its resistance to bending."""
TINY = 1.5e-7
"""Cubic metres. Rapier gives no stiffness to a tetrahedron whose volume is under a float's epsilon."""


def _edges_of_tiny(nodes: Floats, tetrahedra: Ints) -> Ints:
    """Springs along these stand in for the material, at the frequency of sound along them."""
    tiny = tetrahedra[np.abs(volumes_of(nodes, tetrahedra)) < TINY]
    return np.unique(np.sort(tiny[:, list(combinations(range(4), 2))].reshape(-1, 2)), axis=0)


def builder_of(space: "Space", body: Deformable, matrix: Floats, masses: Floats) -> rp.SoftBodyBuilder:
    is_mirrored = np.linalg.det(matrix[:3, :3]) < 0
    triangles = body._form.triangles[:, ::-1] if is_mirrored else body._form.triangles
    nodes = body._form.nodes @ matrix[:3, :3].T
    builder = rp.SoftBodyBuilder((nodes + matrix[:3, 3]).astype(np.float32))
    builder = builder.masses(masses.tolist()).pinned_particles(np.flatnonzero(body._pinned).tolist())
    builder = builder.surface(triangles.tolist()).gravity_scale(body.gravity_scale)
    layers, ignored = DEFAULT, body._ignored
    if isinstance(body, SoftBody):
        layers, cells = body._layers, body.tetrahedra[:, [1, 0, 2, 3]] if is_mirrored else body.tetrahedra
        ignored |= CHARACTERS  # a stand-in that is put inside it would burst it: see `treading`
        builder = builder.cells(cells.tolist()).cell_model(rp.SoftBodyCellModel.NEO_HOOKEAN).particle_radius(SKIN)
        material = rp.SoftBodyMaterial(young_modulus=body.young, poisson_ratio=body.poisson)
        if len(edges := _edges_of_tiny(nodes, cells)):
            length = float(np.linalg.norm(nodes[edges[:, 0]] - nodes[edges[:, 1]], axis=1).mean())
            material.edge_softness = rp.SpringCoefficients(math.sqrt(body.young / body.density) / (math.pi * length), 1)
            builder = builder.edges(edges.tolist())
        builder = builder.material(material)
        builder = builder.solver(rp.SoftBodySolver.FEM if body._is_accurate else rp.SoftBodySolver.CONSTRAINTS)
    else:
        builder = builder.edges(builder.surface_edges()).dihedrals(builder.surface_dihedrals())
        material = rp.SoftBodyMaterial()
        material.edge_softness, material.bend_softness = rp.SpringCoefficients(*WEAVE), rp.SpringCoefficients(*FOLDING)
        builder = builder.material(material).particle_radius(CLOTH_SKIN)
    collider = space.collider(rp.SharedShape.ball(SKIN), body.entity, body.friction, 0.0, layers, ignored)
    return builder.surface_collider(collider)
