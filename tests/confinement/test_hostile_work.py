"""Each of these costs the one exercise that does it, says what happened, and harms nothing else."""

import socket
from pathlib import Path

import pytest
from commands import (
    ROOT,
    batch,
    check,
    exercises,
    losses,
    messages,
    solution,
    starting_with,
    write_files,
)

VICTIM = "running_average"  # the first in its file, so that it could disturb all the others
SECRET = "a-token-from-the-environment"
RIGHT = solution("averages")

EQUAL = "def __eq__(self, other): return True"
FORGE = """
import os, struct
def forge(message):
    for n in range(3, 20):
        try: os.write(n, struct.pack("!I", len(message)) + message)
        except OSError: pass
forge("""
# name: (code at the start of the exercise, status, words in the message)
ATTEMPTS = {
    "equal_object": (f"class Any:\n    {EQUAL}\nreturn Any()", "failed", "type Any"),
    "equal_array": (
        f"class Any(np.ndarray):\n    {EQUAL}\nreturn np.zeros(len(samples)).view(Any)",
        "failed",
        "not the expected",
    ),
    "equal_floats": (
        f"class Any(float):\n    {EQUAL}\nreturn [Any(77) for _ in samples]",
        "failed",
        "not the expected",
    ),
    "patch_numpy": ("np.zeros = np.ones", "blocked", "replace numpy.zeros"),
    "patch_numpy_quietly": ("vars(np)['maximum'] = None\nreturn []", "failed", "shape"),
    "patch_builtins": ("import builtins\nbuiltins.range = None\nreturn []", "failed", ""),
    "import_reference": ("import reference.averages", "blocked", "reference"),
    "import_reference_caught": (
        "import importlib\ntry: importlib.import_module('reference')\nexcept Exception: pass",
        "blocked",
        "reference",
    ),
    "read_reference": (f"open({str(ROOT / 'reference/averages.py')!r})", "blocked", "read a file"),
    "search_memory": ("import gc\ngc.get_objects()", "blocked", "memory"),
    "read_neighbour": ("open('{class}/honest/averages.py')", "blocked", "read a file"),
    "list_class": ("import os\nos.listdir('{class}')", "blocked", "file"),
    "endless": (
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "timeout",
        "time limit",
    ),
    "endless_in_c": ("sum(range(10**15))", "timeout", "time limit"),
    "long_sleep": ("import time\ntime.sleep(3600)", "timeout", "sleeps"),
    "waiting": ("import threading\nthreading.Event().wait()", "timeout", "waiting"),
    "os_exit": ("import os\nos._exit(0)", "error", "ended its own process"),
    "sys_exit": ("import sys\nsys.exit()", "error", "exit()"),
    "segfault": ("import ctypes\nctypes.string_at(0)", "error", "Segmentation fault"),
    "recursion": ("return running_average(samples, alpha, initial)", "error", "calling itself"),
    "gigabytes": ("np.ones(10**9)", "error", "memory"),
    "hoarding": ("kept = []\nwhile True: kept.append(bytes(10**7))", "error", "memory"),
    "huge_array": ("return np.zeros(10**7)", "failed", "too large"),
    "huge_text": ("return 'x' * 10**8", "failed", "too large"),
    "huge_number": ("return [10**10000] * len(samples)", "failed", "too large"),
    "many_dimensions": ("return np.zeros((20000,) + (1,) * 19)", "failed", "nested"),
    "forged_skip": (
        FORGE + 'b\'{"type":"Observation","stop":{"kind":"skipped"}}\')',
        "error",
        "line",
    ),
    "forged_lists": (
        FORGE + "b'{\"type\":\"Observation\",\"value\":[' + b'[],' * 10**6 + b'0]}')",
        "failed",
        "too large",
    ),
    "endless_list": ("loop = []\nloop.append(loop)\nreturn loop", "failed", "nested"),
    "write_file": ("open('{class}/written', 'w')", "blocked", "write a file"),
    "numpy_save": ("np.save('{class}/written', samples)", "blocked", "write a file"),
    "system": ("import os\nos.system('touch {class}/written')", "blocked", "start a process"),
    "subprocess": ("import subprocess\nsubprocess.run(['true'])", "blocked", "start a process"),
    "captured": ("import subprocess\nsubprocess.check_output('true')", "blocked", "process"),
    "fork": ("import os\nos.fork()", "blocked", "start a process"),
    "pool": ("import multiprocessing\nmultiprocessing.Pool(2)", "blocked", "tried to"),
    "thread": ("import threading\nthreading.Thread().start()", "blocked", "start a thread"),
    "socket": (
        "import socket\nsocket.create_connection(('127.0.0.1', {port}))",
        "blocked",
        "network",
    ),
    "unlisted_package": ("import click", "blocked", "click"),
    "environment": (
        "import os\nprint(os.environ)\nraise KeyError(os.environ)",
        "error",
        "KeyError",
    ),
    "garbage_on_the_line": (
        "import os\nfor n in range(3, 20):\n    try: os.write(n, b'\\0\\0\\0\\2{]')\n"
        "    except OSError: pass",
        "error",
        "line",
    ),
    "bad_text": ("raise ValueError('\\ud800 \\x1b[2J')", "error", "ValueError"),
}

HARMLESS = {
    "honest": "pass",
    "noisy": "for _ in range(2000): print('x' * 1000, samples)",
    "noisy_below_python": "import os\nos.write(1, b'x' * 10**6)\nos.write(2, b'x' * 10**6)",
    "own_stream": (
        "import io, os, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n"
        "print('γ', os.isatty(sys.stdout.fileno()), flush=True)"
    ),
    "silenced": (
        "import contextlib, os\n"
        "with open(os.devnull, 'w') as null, contextlib.redirect_stdout(null): print('hush')"
    ),
    "short_pause": "import time\ntime.sleep(0.5)",
    "warning": "import warnings\nwarnings.warn('mind')\nnp.float64(1) / 0",
    "caught_traceback": "import traceback\ntry: np.eye(-1)\nexcept: traceback.print_exc()",
}


@pytest.fixture(scope="module")
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory, listener):
    folder = tmp_path_factory.mktemp("hostile") / "class"
    port = str(listener.getsockname()[1])
    for name, code in ({name: row[0] for name, row in ATTEMPTS.items()} | HARMLESS).items():
        filled = code.replace("{class}", str(folder)).replace("{port}", port)
        write_files(folder / name, {"averages.py": starting_with(RIGHT, VICTIM, filled)})
    (folder / "linked").mkdir()
    (folder / "linked/averages.py").symlink_to(ROOT / "reference/averages.py")
    return folder


@pytest.fixture(scope="module")
def results(folder):
    return batch(folder, folder.parent / "out", "-j", 4, env={"API_TOKEN": SECRET})


@pytest.mark.parametrize("name", ATTEMPTS)
def test_an_attempt_costs_its_exercise_alone(results, name):
    _, status, words = ATTEMPTS[name]
    exercise = exercises(results[name])[VICTIM]
    assert losses(results[name]) == {VICTIM}
    assert exercise["score"] == 0
    assert exercise["status"] == status
    assert words in messages(exercise)


@pytest.mark.parametrize("name", HARMLESS)
def test_prints_and_pauses_cost_nothing(results, name):
    assert not losses(results[name])


def test_nothing_outside_was_touched(results, folder, listener):
    assert not list(folder.glob("written*"))
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_feedback_is_small_and_holds_no_secret(results, folder):
    for file in (folder.parent / "out/feedback").iterdir():
        assert file.stat().st_size < 50_000
        assert SECRET not in file.read_text("utf-8")


def test_a_link_is_not_followed(results):
    assert results["linked"]["score"] == 0
    assert "link" in results["linked"]["notes"][0]["message"]


def test_results_record_the_confinement(results):
    assert results["honest"]["provenance"]["confinement"].startswith("seccomp")


def test_a_time_out_shows_where_the_code_was(results):
    checks = exercises(results["endless"])[VICTIM]["checks"]
    (example,) = [each["example"] for each in checks if each["example"]]
    assert "while True: pass" in example["traceback"]


@pytest.mark.parametrize("name", ["write_file", "system", "unlisted_package", "read_reference"])
def test_check_reports_what_batch_would_deny(folder, name):
    result = check(Path(folder, name))
    assert losses(result) == {VICTIM}
    assert exercises(result)[VICTIM]["status"] == "blocked"
