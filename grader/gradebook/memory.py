"""What the gradebook remembers between runs into one folder."""

from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from grader.errors import UsageError
from grader.storage import write_whole

FILE_NAME = ".gradebook.json"
FORGET = "none"  # given in place of a path


class Memory(Struct):
    version: Literal[1] = 1
    paths: dict[str, str] = {}  # by option; relative to the folder if they are inside it
    override_work: dict[str, str] = {}  # the work's hash when each override first took effect
    flag_deadlines: dict[str, datetime] = {}  # each deadline when Canvas's marks were first used
    exports: list[str] = []  # files that the last run wrote, so that none is left stale

    @staticmethod
    def load(out: Path) -> "Memory":
        path = out / FILE_NAME
        try:
            return msgspec.json.decode(path.read_bytes(), type=Memory)
        except FileNotFoundError:
            return Memory()
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(
                f"Cannot read {path} ({error}). It is damaged or from a newer grader. Delete it, "
                "and give --roster, --policy and --overrides again if you used them."
            ) from error

    def save(self, out: Path) -> None:
        write_whole(out / FILE_NAME, msgspec.json.encode(self, order="sorted"))

    def will_use(self, option: str, given: Path | None) -> bool:
        return option in self.paths if given is None else str(given).casefold() != FORGET

    def recall(self, out: Path, option: str, given: Path | None, notes: list[str]) -> Path | None:
        """The file for an option: the one given, else the one that an earlier run was given."""
        stored = self.paths.get(option)
        earlier = None if stored is None else out / stored
        stop = f"--{option} {FORGET}"
        if given is None:
            if earlier is not None:
                if not earlier.exists():
                    raise UsageError(
                        f"An earlier run into {out} used --{option} {earlier}, which is gone. "
                        f"Give its new place, or {stop} to go on without it."
                    )
                notes.append(f"Still using --{option} {earlier}, as before. To stop: {stop}.")
            return earlier
        forget = not self.will_use(option, given)
        if earlier is not None and (forget or earlier.resolve() != given.resolve()):
            notes.append(f"No longer using --{option} {earlier}.")
        if forget:
            self.paths.pop(option, None)
            return None
        whole, folder = given.resolve(), out.resolve()
        self.paths[option] = str(whole.relative_to(folder) if folder in whole.parents else whole)
        return given
