import subprocess
import sys

from playwright.sync_api import expect

from pybash import Bash

SESSION = r"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell()
for cell in [
    "%load_ext pybash",
    "%%bash -s 'a b'\nmkdir sub; x=$1; echo made > sub/file",
    "def f(name):\n    !echo {name} $name\n    found = !cat sub/{name}\n    return found\nprint(f('file'))",
    "%cd -q sub",
    "%%bash --out text\necho $x; ls",
    "import os; path = os.path.abspath('file'); print(repr(text))\n!cat {path}",
    "!exit 3\nprint(_exit_code)",
]:
    shell.run_cell(cell).raise_error()
shell.showtraceback = lambda *args, **keywords: None
print(shell.run_cell("%%bash\nfalse").error_in_exec.returncode)
"""


FILE_WORK = r"""
mkdir -p d/e; cd d; seq 5 > a; echo 6 >> a; cat a; echo x > a; cat a; wc -c a
cp a e/b; mv e f; sed -i s/x/y/ f/b; grep -r . . | sort; echo z > c; mv c a; cat a
printf '\0\377é' > bin; od -An -tx1 bin; touch empty; ls -F; : > a; wc -c < a
echo 1 > open; exec 3>> open; echo 2 >&3; cat open; exec 3>&-
seq 3 > n; { rm n; tac > n; } < n; cat n; { echo 1; mv m o; echo 2; } > m; cat o; { rm p; echo; } > p; ls
rm -r f; cat f/b; echo end
"""


def test_the_extension_in_ipython(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "settings"))
    done = subprocess.run([sys.executable, "-c", SESSION], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "file file\n['made']\n'a b\\nfile\\n'\nmade\n3\n1\n", done.stderr
    assert (tmp_path / "sub/file").read_text() == "made\n"


def test_the_tour_in_jupyterlite(host, visit):
    with visit(host.url + "lite/lab/index.html?path=tour.ipynb", viewport={"width": 1280, "height": 1400}) as page:
        expect(page.get_by_text("Python (Pyodide) | Idle")).to_be_visible()
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        outputs = ["sales.csv\ntour.ipynb", "north 30\nsouth 34", "doubled: 68", "SOUTH 34\nNORTH 30"]
        expect(page.locator(".jp-OutputArea-output")).to_have_text(outputs)

        page.evaluate("jupyterapp.commands.execute('notebook:insert-cell-below')")
        page.evaluate(
            "text => jupyterapp.commands.execute('notebook:replace-selection', { text })", "%%bash" + FILE_WORK
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
        found = page.locator(".jp-OutputArea").last.locator(".jp-OutputArea-output").all_text_contents()
        assert "".join(found).splitlines() == Bash().exec(FILE_WORK).output.splitlines()
