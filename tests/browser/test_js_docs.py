"""The JavaScript examples in docs/ give what their `// =>` comments say. Each page's run as one program."""

import re

import pytest

from wasm_build.tools import ROOT

EXAMPLE = re.compile(r"^```js\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = {page.name: "".join(EXAMPLE.findall(page.read_text("utf-8"))) for page in sorted(ROOT.glob("docs/*.md"))}


@pytest.mark.parametrize("name", [name for name, source in PAGES.items() if "// =>" in source])
def test_examples_give_what_they_say(name, js, node):
    source = re.sub(r'^import (.*) from "node:fs";', r"const \1 = host;", PAGES[name], flags=re.MULTILINE)
    run = js if source == PAGES[name] else node
    source = re.sub(r"^import .*", "", source, flags=re.MULTILINE)
    source, claims = re.subn(r"^(.*); // => (.*)", r"pairs.push([\1, \2]);", source, flags=re.MULTILINE)
    pairs = run(f"const pairs = []; {source} return pairs;")
    assert len(pairs) == claims > 0
    assert [found for found, _ in pairs] == [claimed for _, claimed in pairs]
