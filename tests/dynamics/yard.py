"""Small scenes of things with weight."""

import numpy as np

from engine import RigidBody, Transform
from tests.physics.props import numbers, placed

G = 9.81
FLOOR = "transform: {position: [0, -0.5, 0]}, collider: {box: [200, 1, 200]}"


def crate(at, body="", size=(1, 1, 1), turn=(0, 0, 0)):
    return f"{placed(at, turn)}, collider: {{box: {numbers(size)}}}, rigid_body: {{{body}}}"


def ball(at, body="", radius=0.5):
    return f"{placed(at)}, collider: {{sphere: {radius}}}, rigid_body: {{{body}}}"


def place(sim, name):
    return np.array(sim[name][Transform].position)


def body(sim, name):
    return sim[name][RigidBody]


def heard(sim, name="collided"):
    events = []
    sim.events.on(name, events.append)
    return events
