"""The settings in force: the file's, with the command line's options laid over them."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path

from handsay.reading.tokens import Mode
from handsay.settings import Settings, default_data_dir, load_settings


def settings_from(arguments: Namespace) -> Settings:
    """An option has the name of the setting that it overrides."""
    settings = load_settings(arguments.config)
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    if "mode" in given:
        given["mode"] = Mode(given["mode"])
    sections = {
        name: replace(
            section, **{f.name: given[f.name] for f in fields(section) if f.name in given}
        )
        for name, section in vars(settings).items()
    }
    return Settings(**sections)


def data_dir_from(arguments: Namespace) -> Path:
    return arguments.data_dir or default_data_dir()
