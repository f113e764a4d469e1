"""Assignments as notebooks."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import nbformat
import pytest
from commands import check, edited, write_files
from hypothesis import given, settings
from hypothesis import strategies as st
from kit_samples import SUMS, Environment, release, requirements, small_course
from nbclient import NotebookClient

from grader.kit.notebooks import notebook as notebook_of

HANDOUT = """\
# Sums

See ![a line](line.png), [the web](https://example.org/a.html) and `f[0](x.y)`.

## `doubled`

$$2x$$

```
## not a heading
```

## Sources
"""

# Colab cannot be run here, so this stands in for the one call that the first cell makes of it.
COLAB = {
    "google/colab/__init__.py": "",
    "google/colab/files.py": "def upload():\n    return {'a': open('chosen', 'rb').read()}\n",
}


def read(path):
    notebook = nbformat.read(path, nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    return notebook


def test_each_exercise_follows_its_section_and_precedes_its_check(tmp_path):
    course = small_course(tmp_path, {"assignments/handouts/sums.md": HANDOUT.replace("\n", "\r\n")})
    release(tmp_path / "kit", "--notebooks", "--course", course)
    cells = read(tmp_path / "kit" / "sums.ipynb").cells
    assert [cell.source.split("\n")[0] for cell in cells[1:]] == [
        "# Sums",
        '"""Sums."""',
        "## `doubled`",
        "def doubled(number):",
        "grader.check(doubled)",
        "## `total`",
        "def total(numbers):",
        "grader.check(total)",
        "## Sources",
    ]
    for kept in ("(handouts/line.png)", "(https://example.org/a.html)", "`f[0](x.y)`"):
        assert kept in cells[1].source
    assert "grader.check(sign)" in read(tmp_path / "kit" / "signs.ipynb").cells[-1].source
    assert not list((tmp_path / "kit").glob("*.py"))
    assert "`sums.ipynb` and `signs.ipynb`" in (tmp_path / "kit" / "README.md").read_text("utf-8")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["## `total`", "## `doubled` and `total`", "## λ", "```", "$x$"])))
def test_any_handout_is_kept_whole_and_each_exercise_comes_once(lines):
    cells = nbformat.reads(notebook_of(SUMS, "\n".join(lines), "").decode(), 4).cells
    text = iter("\n".join(c.source for c in cells if c.cell_type == "markdown").split("\n"))
    assert all(line in text for line in lines)
    for name in ("total", "doubled"):
        assert sum(cell.source.startswith(f"def {name}(") for cell in cells) == 1


def test_a_notebook_runs_from_the_top_is_graded_and_is_never_replaced(tmp_path):
    kit = tmp_path / "kit"
    release(kit, "-a", "averages", "--notebooks")
    notebook = read(kit / "averages.ipynb")
    [cell] = [cell for cell in notebook.cells if cell.source.startswith("def discounted_returns")]
    answer = (
        "return [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]"
    )
    cell.source = edited(cell.source, "raise NotImplementedError", answer)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": kit}}).execute()
    assert notebook.cells[0].outputs == []
    assert "10/10" in str(notebook.cells[notebook.cells.index(cell) + 1].outputs)
    nbformat.write(notebook, kit / "averages.ipynb")
    assert "Kept" in release(kit, "-a", "averages", "--notebooks")
    assert check(kit)["score"] == 10


@pytest.fixture
def website(tmp_path):
    (tmp_path / "site").mkdir()
    server = HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_on_colab_the_first_cell_installs_the_kit_from_its_address_or_its_zip(tmp_path, website):
    course, kit, archive = small_course(tmp_path), tmp_path / "kit", tmp_path / "site" / "kit.zip"
    url = f"{website}/kit.zip"
    release(kit, "--notebooks", "--kit-url", url, "--zip", archive, "--course", course)
    colab = Environment(tmp_path / "venv")
    colab.variables["no_proxy"] = "127.0.0.1"
    colab.lend(requirements(kit))
    content = write_files(tmp_path / "content", COLAB | {"chosen": "not a zip"})

    def first_cell():
        cell = read(kit / "sums.ipynb").cells[0].source
        program = f"import google.colab\n{cell}\nimport grader"
        return colab.run("python", "-c", program, cwd=content)

    archive.rename(tmp_path / "away.zip")
    assert "Run this cell again" in first_cell().stdout
    (tmp_path / "away.zip").rename(archive)
    run = first_cell()
    assert (run.returncode, run.stdout) == (0, "Ready.\n")
    assert first_cell().stdout == ""

    colab.run("pip", "uninstall", "-y", "grader-key-sums", cwd=content)
    archive.replace(content / "chosen")
    said = first_cell().stdout
    assert "could not be downloaded" in said
    assert said.endswith("Ready.\n")
    assert colab.check(kit)["max_score"] == 3
