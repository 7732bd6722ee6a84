"""JSON Schemas and the YAML reference, both made from the `Config` classes that read the files."""
