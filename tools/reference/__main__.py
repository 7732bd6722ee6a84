"""`python -m tools.reference`: writes data/schemas, docs/reference.md and docs/members.md again."""

from tools.reference.generated import generated_files

for path, text in generated_files().items():
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
    print(path)
