"""Says where two worlds differ, which their hashes cannot."""

from engine.scene.snapshot import Snapshot


def hashed(sim):
    snapshot = Snapshot(sim.world.host.ledger, digests=True)
    entities = {name: snapshot.entity(entity) for name, entity in sim.world.names.items()}
    return snapshot.clocks() | {"resources": snapshot.resources(), "entities": entities}


def differences(one, other, path=""):
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if isinstance(one, dict) and isinstance(other, dict):
        keys = {**one, **other}
        return [line for key in keys for line in differences(one.get(key), other.get(key), f"{path}/{key}")]
    return [] if repr(one) == repr(other) else [f"{path}: {one!r:.150} against {other!r:.150}"]


def assert_alike(sim, other):
    assert sim.state_hash() == other.state_hash(), "\n".join(differences(hashed(sim), hashed(other))[:12])
