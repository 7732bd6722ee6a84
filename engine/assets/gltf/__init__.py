"""The glTF 2.0 reader, for .gltf, .glb and VRM files."""
