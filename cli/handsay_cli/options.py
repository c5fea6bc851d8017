"""The settings in force: the file's, with the command line's options laid over them."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from handsay.packs import Shelf
from handsay.reading.tokens import Mode
from handsay.settings import Settings, default_data_dir, load_settings

OPTIONS = {
    "camera": ["source"],
    "reading": ["mode", "language", "vocabulary"],
    "web": ["port", "phone_port"],
}
"""By section. An option has the name of the setting that it overrides."""


def settings_from(arguments: Namespace) -> Settings:
    return with_options(load_settings(arguments.config), arguments)


def with_options(settings: Settings, arguments: Namespace) -> Settings:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    if "mode" in given:
        given["mode"] = Mode(given["mode"])
    sections = {
        name: replace(getattr(settings, name), **{key: given[key] for key in keys if key in given})
        for name, keys in OPTIONS.items()
    }
    return replace(settings, **sections)


def data_dir_from(arguments: Namespace) -> Path:
    return arguments.data_dir or default_data_dir()


def packs_from(arguments: Namespace) -> Shelf:
    return Shelf(data_dir_from(arguments))
