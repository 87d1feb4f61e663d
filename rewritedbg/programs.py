"""Finds the user's LLVM tools."""

import os
import re
import shutil
from pathlib import Path

from rewritedbg.errors import UserError

MODELLED_VERSION = 22


def find_program(name: str, chosen: str = "") -> str | None:
    """The program that the user chose; else `name` on PATH, with or without a version suffix.

    Among suffixed ones, the version that the engine models comes first, then the newest.
    """
    if chosen:
        if found := shutil.which(chosen):
            return found
        raise UserError(f"cannot find the program '{chosen}'")
    versions = {
        int(suffix[1])
        for folder in os.get_exec_path()
        for file in Path(folder).glob(f"{name}-*")
        if (suffix := re.fullmatch(rf"{re.escape(name)}-(\d+)", file.name))
    }
    ranked = sorted(versions, key=lambda each: (each == MODELLED_VERSION, each), reverse=True)
    return next(filter(None, map(shutil.which, [name, *(f"{name}-{n}" for n in ranked)])), None)
