"""Projects that have installed the packed tarball."""

import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from wasm_build.tools import ROOT, WEB

NODE = shutil.which("node")
VITE = [NODE, WEB / "node_modules/vite/bin/vite.js"]
PROGRAM = """
import { Bash, defineCommand, defineTool, type ExecResult, InMemoryFs } from "pybash-sandbox";
const twice = defineCommand("twice", (args) => ({ stdout: `[${args[0]}, ${args[0]}]` }));
const next = defineTool("next", {
  operands: { n: { type: "integer", required: true } },
  execute: ({ n }) => ({ stdout: (n + 1).toFixed() }),
});
const fs = new InMemoryFs({ "/n": "20" });
const bash = new Bash({ customCommands: [twice, next], fs, python: true, javascript: true });
const script = "twice $(next $(< /n)) | jq add | node -p '+fs.readFileSync(0)' | python3 -m json.tool";
const result: ExecResult = await bash.exec(script);
document.body.textContent = result.stdout;
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text(json.dumps({"type": "module"}))
    (folder / "index.html").write_text('<!doctype html><script type="module" src="./main.ts"></script>')
    (folder / "main.ts").write_text(PROGRAM)
    tarball = max(ROOT.glob("dist/*.tgz"))
    subprocess.run([shutil.which("npm"), "install", "--offline", "--no-audit", tarball], cwd=folder, check=True)
    return folder


def test_node_runs_scripts_and_then_exits(project):
    program = """
        import { Bash } from "pybash-sandbox";
        const bash = new Bash({ files: { a: Buffer.from("[1, 2]"), b: async () => "[3]" } });
        process.stdout.write((await bash.exec("jq add a b")).stdout);
    """
    command = [NODE, "--input-type=module", "--eval", program]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=50)
    assert (done.stdout, done.stderr, done.returncode) == ("3\n3\n", "", 0)


def test_the_types_check(project):
    options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"]
    subprocess.run([NODE, WEB / "node_modules/typescript/bin/tsc", *options, "main.ts"], cwd=project, check=True)


def test_a_vite_build(project, host, visit):
    subprocess.run([*VITE, "build", "--base", "./"], cwd=project, check=True)
    host.folder = project / "dist"
    with visit(host.url) as page:
        expect(page.locator("body")).to_have_text("42")


def test_the_vite_development_server(project, visit):
    with subprocess.Popen([*VITE, "--host", "127.0.0.1"], cwd=project, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = (re.sub(r"\x1b\[\d+m", "", line) for line in server.stdout)
            url = next(found[0] for line in lines if (found := re.search(r"http://\S+", line)))
            with visit(url) as page:
                expect(page.locator("body")).to_have_text("42")
        finally:
            server.terminate()
