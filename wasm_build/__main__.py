import shutil
import subprocess

from wasm_build.distribution import ROOT, build_distribution, build_wheel

SITE = ROOT / "dist/site"


def bundle_shim() -> None:
    entries = ["pybash=src/index.ts", "pybash-worker=src/worker.ts"]
    options = ["--bundle", "--format=esm", "--target=es2022", "--log-level=warning", f"--outdir={SITE}"]
    subprocess.run(
        [shutil.which("npx") or "npx", "--no", "--", "esbuild", *entries, *options], cwd=ROOT / "web", check=True
    )
    (SITE / "package.json").write_text('{ "type": "module" }\n')  # so that Node reads the .js files as modules


shutil.rmtree(SITE, ignore_errors=True)
shutil.copytree(ROOT / "demo_site", SITE)
build_distribution(SITE / "pyodide", [str(build_wheel())])
bundle_shim()
