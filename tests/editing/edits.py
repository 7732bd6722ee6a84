"""Random edits, and what they should come to, worked out with PyYAML alone."""

import difflib
import re

import yaml

from engine.editing.rewriting import ABSENT

ODD_TEXTS = [
    *(
        "no",
        "null",
        "~",
        "",
        " x ",
        "1.5",
        "010",
        "1e3",
        "0x1f",
        "1_000",
        "2024-01-02",
        "#ff0000",
        "x # y",
        "x: y",
        "-",
    ),
    *("- x", "[1]", "{x: 1}", "*x", "&x", "!!python/name:os.system", "x\ny: 1", "x\n", "\ttab", "'", '"', "\\n", "%x"),
    *("---", "x, y", "é😀", "\x1b[0m", "\u2028", "\x85", "\ufeff", "x\r\ny", "? x", "=", ".inf", "@x", "|", "y" * 200),
]


def meaning(text):
    """With every scalar as its text, or None, and nothing shared."""

    def read(node):
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        if isinstance(node, yaml.SequenceNode):
            return [read(item) for item in node.value]
        own = {key.value: read(value) for key, value in node.value}
        merges = own.pop("<<", [])
        for merged in merges if isinstance(merges, list) else [merges]:
            own = merged | own
        return own

    return read(yaml.compose(text, yaml.CSafeLoader))


def as_text(value):
    if isinstance(value, dict | list):
        return {k: as_text(v) for k, v in value.items()} if isinstance(value, dict) else [as_text(v) for v in value]
    return value if value is None or isinstance(value, str) else str(value).lower()


def places(data, steps=()):
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for step, item in items:
        yield (*steps, step), item
        yield from places(item, (*steps, step))


def applied(text, steps, value):
    holder = data = meaning(text)
    for step in steps[:-1]:
        holder = holder[step]
    if value is ABSENT:
        del holder[steps[-1]]
    elif isinstance(holder, list):
        holder[steps[-1] : steps[-1] + 1] = [as_text(value)]
    else:
        holder[steps[-1]] = as_text(value)
    return data


def random_value(chance, depth=0):
    match chance.randrange(4 if depth > 1 else 6):
        case 0:
            return chance.choice(ODD_TEXTS)
        case 1:
            return chance.randrange(-999, 999) + chance.choice((0, 0.25))
        case 2 | 3:
            return chance.choice((True, False, None, "word"))
        case 4:
            return [random_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return {f"k{index}": random_value(chance, depth + 1) for index in range(chance.randrange(4))}


def check_other_lines(before, after, steps):
    """Only the lines of that entry may change; and, where an anchor is involved, those that share with it."""
    node, first, is_shared = yaml.compose(before, yaml.CSafeLoader), 0, False
    for step in steps:
        pairs = node.value if isinstance(node, yaml.MappingNode) else [(item, item) for item in node.value]
        found = [pair for at, pair in enumerate(pairs) if step == (at if pair[0] is pair[1] else pair[0].value)]
        is_shared |= any(key.value == "<<" for key, _ in pairs)
        if not found:
            break
        if len(pairs) > 1 or found[0][0] is not found[0][1]:
            first = node.start_mark.line - 1 if len(pairs) == 1 else found[0][0].start_mark.line
        node = found[0][1]
        is_shared |= before[node.start_mark.index : node.start_mark.index + 1] == "&"
    if is_shared or "&" in before[node.start_mark.index : node.end_mark.index]:
        return
    old, new = before.split("\n"), after.split("\n")
    last = node.end_mark.line + ("- - " in old[first] or bool(re.match(r" *- \w+:", old[first])))  # a dash moves down
    assert new[: max(first, 0)] == old[: max(first, 0)], "\n".join(difflib.unified_diff(old, new))
    assert new[len(new) - len(old[last + 1 :]) :] == old[last + 1 :], "\n".join(difflib.unified_diff(old, new))


def check_random_edits(text, edit, chance, count):
    for _ in range(count):
        if not (known := list(places(meaning(text)))):
            return
        steps, old = chance.choice(known)
        value = ABSENT if chance.random() < 0.3 else random_value(chance)
        if value is not ABSENT and isinstance(old, dict | list) and chance.random() < 0.6:
            steps = (*steps, "new" if isinstance(old, dict) else len(old))
        after = edit(text, steps, value)
        assert meaning(after) == applied(text, steps, value), (steps, value, text, after)
        check_other_lines(text, after, steps)
        text = after
