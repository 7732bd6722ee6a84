"""The peer of `frame`: `python frame_panda3d.py SETUP.json PICTURE.png`. Its last line has its times, as JSON."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import gltf
import numpy as np
import panda3d.core as p3d
import simplepbr
from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase


def z_up(x: float, y: float, z: float) -> Any:
    return p3d.Point3(x, -z, y)


def ground(heights: np.ndarray, extent: float) -> Any:
    count = len(heights)
    x, z = np.meshgrid(*[np.linspace(-extent / 2, extent / 2, count)] * 2)
    rise_z, rise_x = np.gradient(heights, extent / (count - 1))
    normals = np.stack([-rise_x, rise_z, np.ones_like(x)], axis=-1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    vertices = p3d.GeomVertexData("ground", p3d.GeomVertexFormat.get_v3n3(), p3d.Geom.UH_static)
    vertices.modify_array_handle(0).copy_data_from(np.dstack([x, -z, heights, normals]).astype(np.float32).tobytes())
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    for corner in np.arange(count * count).reshape(count, count)[:-1, :-1].ravel().tolist():
        triangles.add_vertices(corner, corner + count, corner + 1)
        triangles.add_vertices(corner + 1, corner + count, corner + count + 1)
    geometry, node, material = p3d.Geom(vertices), p3d.GeomNode("ground"), p3d.Material()
    geometry.add_primitive(triangles)
    node.add_geom(geometry)
    material.base_color, material.roughness, material.metallic = (0, 0.3, 0, 1), 1, 0
    path = p3d.NodePath(node)
    path.set_material(material)
    return path


def light(app: Any, setup: dict[str, Any]) -> None:
    sun, ambient = p3d.DirectionalLight("sun"), p3d.AmbientLight("sky")
    sun.set_shadow_caster(True, setup["shadow_size"], setup["shadow_size"])
    sun.get_lens().set_film_size(60, 60)
    sun.get_lens().set_near_far(-60, 60)
    ambient.color = (0.3, 0.3, 0.3, 1)
    placed = app.render.attach_new_node(sun)
    placed.look_at(z_up(*setup["sun"]))
    app.render.set_light(placed)
    app.render.set_light(app.render.attach_new_node(ambient))


def main(setup: dict[str, Any], picture: str) -> None:
    width, height = setup["size"]
    options = f"load-display p3headlessgl\nwindow-type offscreen\nwin-size {width} {height}\naudio-library-name null"
    p3d.load_prc_file_data("", f"{options}\nmodel-cache-dir\nsync-video false\ntextures-power-2 none")
    app = ShowBase()
    simplepbr.init(enable_shadows=True, msaa_samples=0, max_lights=1, enable_hardware_skinning=True)
    app.set_background_color(0, 0, 0)
    app.camLens.set_min_fov(setup["fov"])
    app.camera.set_pos(z_up(*setup["eye"]))
    app.camera.look_at(0, 0, 0)
    ground(np.array(setup["heights"]), setup["extent"]).reparent_to(app.render)
    light(app, setup)
    model = p3d.NodePath(gltf.load_model(p3d.Filename.from_os_specific(setup["model"])))
    crowd = [Actor(model) for _ in setup["places"]]
    for actor, (x, z) in zip(crowd, setup["places"], strict=True):
        actor.reparent_to(app.render)
        actor.set_pos(z_up(x, 0, z))
        actor.setBlend(frameBlend=True)
    times = []
    for frame in range(1, setup["frames"] + 1):
        cpu, wall = time.process_time(), time.perf_counter()
        for actor in crowd:
            actor.pose(setup["clip"], frame / 60 * actor.getFrameRate(setup["clip"]))
        app.task_mgr.step()
        shot = app.win.get_screenshot()
        times.append((time.process_time() - cpu, time.perf_counter() - wall))
    shot.write(p3d.Filename.from_os_specific(picture))
    print(json.dumps({"times": times, "renderer": app.win.get_gsg().get_driver_renderer()}))


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()), sys.argv[2])
