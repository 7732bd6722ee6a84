"""An `Instances` component as a table."""

import math

import numpy as np

from engine.core.color import linear_rgba
from engine.render.meshes.cache import MeshCache, prepare_static
from engine.render.meshes.ordering import z_order
from engine.render.meshes.table import InstanceTable
from engine.visuals.look import is_self_lit
from engine.visuals.material import Material
from engine.visuals.mesh import Instances

STRONGEST_GUST = 1.9
"""Times the steady wind: see `scattered_position` in deform.glsl."""
NEVER = 1e30


def table_of_instances(instances: Instances, material: Material | None, cache: MeshCache, wind: float) -> InstanceTable:
    quality = cache.quality
    models = [prepare_static(level.source) for level in instances.levels]
    reaches = [level.until * quality.scatter_distance for level in instances.levels]
    style = material.style if material else None
    self_lit = is_self_lit(models[0].materials, style)
    chain = [
        level
        for model, reach in zip(models, reaches, strict=True)
        for level in cache.chain(model, style, self_lit, until=reach)
    ]
    count = math.ceil(len(instances.matrices) * (quality.scatter_density if instances.is_decoration else 1))
    order = z_order(instances.matrices[:count, ::2, 3])
    table = InstanceTable(count)
    table.set_chains([tuple(chain)], np.zeros(count, np.int64))
    table.farthest, table.casts_shadows = (
        reaches[-1],
        instances.casts_shadows and (style is None or style.casts_shadows),
    )

    sphere = models[0].sphere.copy()
    sphere[3] = max(np.linalg.norm(model.sphere[:3] - sphere[:3]) + model.sphere[3] for model in models)
    height = max((float(geometry.rest[:, 1].max()) for geometry in models[0].geometries), default=0.0)
    sway = instances.sway if height > 0 else 0.0
    sphere[3] += sway * height * wind / 10 * STRONGEST_GUST
    table.local_spheres[:] = sphere
    table.records[:, :3], table.records[:, 3] = (
        instances.matrices[order],
        linear_rgba(material.color) if material else 1,
    )
    table.records[:, 3, :3] *= instances.tints[order]
    glow = material.record.glow_factor if material else 1
    table.records[:, 4] = material.row if material else 0, glow, sway / max(height, 1e-6), min(reaches[-1], NEVER)
    table.shown[:] = material.visible if material else True
    table.place()
    table.bound_clusters()
    return table
