"""`grader check --watch`, while files are saved as editors save them."""

import shutil
import signal
import time

from commands import run_grader, strict_json, write_files
from student_work import RIGHT, WRONG, running

READY = "Watching for a save"


def test_every_kind_of_save_is_graded(tmp_path):
    folder = write_files(tmp_path / "work", {"averages.py": WRONG})
    file = folder / "averages.py"
    with running("check", file, "--watch", "-k", "discounted_returns", cwd=tmp_path) as watch:
        assert "Hint:" in watch.until(READY)

        (folder / "averages.py.tmp~").write_text(RIGHT, "utf-8")
        (folder / "averages.py.tmp~").replace(file)
        watch.until("Full marks!")

        file.write_text(RIGHT[: RIGHT.index("rewards[t] + gamma * following") + 8], "utf-8")
        watch.until("Syntax error")

        file.unlink()
        watch.until("There is no file or folder")
        file.write_text(WRONG, "utf-8")
        watch.until("Hint:")

        shutil.rmtree(folder)
        watch.until("There is no file or folder")
        write_files(folder, {"averages.py": "from mine import *", "mine.py": RIGHT})
        watch.until("Full marks!")
        (folder / "mine.py").write_text(WRONG, "utf-8")
        watch.until("Hint:")

        watch.process.send_signal(signal.SIGINT)
        assert "Traceback" not in watch.until("Stopped.")
        assert watch.process.wait(60) == 130


def test_its_own_output_and_other_files_set_nothing_off(tmp_path):
    write_files(tmp_path, {"averages.py": WRONG})
    options = "--watch", "--json", "out.json", "--html", "out.html"
    with running("check", *options, cwd=tmp_path) as watch:
        watch.until(READY)
        write_files(tmp_path, {"notes.txt": "think", "averages.py~": WRONG})
        time.sleep(0.5)  # long enough for a needless run to print
        write_files(tmp_path, {"new.tmp": RIGHT})
        (tmp_path / "new.tmp").replace(tmp_path / "averages.py")
        assert "Full marks!" in watch.until(READY)
    assert strict_json((tmp_path / "out.json").read_text("utf-8"))["score"] == 40
    assert "Full marks!" in (tmp_path / "out.html").read_text("utf-8")


def test_a_wrong_path_is_not_watched(tmp_path):
    assert run_grader("check", "nowhere", "--watch", cwd=tmp_path).returncode == 2
