"""What an owner can change, and the one TOML file that holds it."""

import difflib
import os
import tomllib
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from annotated_types import Interval, Len

from handsay.errors import InputError
from handsay.reading.signs.vocabulary import NAMED_VOCABULARIES
from handsay.reading.tokens import Mode
from handsay.validation import Problem, explain, key_of, validated

LARGEST_FILE_BYTES = 1_000_000
NAMED_SOURCES = ("auto", "picamera", "webcam", "demo")

Pin = Annotated[int, Interval(ge=2, le=27)]
"""A GPIO number, not a position on the header."""
Word = Annotated[str, Len(1, 40)]
Port = Annotated[int, Interval(ge=0, le=65535)]


class Profile(StrEnum):
    HOME = "home"
    KIOSK = "kiosk"


def host_name() -> str:
    return os.uname().nodename.partition(".")[0]


@dataclass(frozen=True)
class BoxSettings:
    name: Annotated[str, Len(1, 64)] = field(default_factory=host_name)
    """What phones and the broker call this box."""
    profile: Profile = Profile.HOME


@dataclass(frozen=True)
class CameraSettings:
    source: Annotated[str, Len(1)] = "auto"


@dataclass(frozen=True)
class ReadingSettings:
    mode: Mode = Mode.AUTO
    language: Annotated[str, Len(1, 40)] = "ase"
    vocabulary: Annotated[str, Len(1)] = "everyday"
    words: Annotated[tuple[Word, ...], Len(0, 10_000)] = ()
    """The household's own names and words, which settle doubtful letters."""


@dataclass(frozen=True)
class LightSettings:
    red_pin: Pin = 17
    green_pin: Pin = 27
    blue_pin: Pin = 22
    buzzer_pin: Pin = 23
    call_pin: Pin = 24
    """A button between this pin and ground."""
    relay_pin: Pin | None = None
    """High during an emergency."""
    common_anode: bool = False
    passive_buzzer: bool = False
    quiet: bool = False
    """No beeps, except in an emergency."""

    def __post_init__(self) -> None:
        pins = {name: pin for name, pin in vars(self).items() if name.endswith("_pin") and pin}
        if shared := [name for name, pin in pins.items() if [*pins.values()].count(pin) > 1]:
            raise ValueError(f"{' and '.join(shared)} must differ")


@dataclass(frozen=True)
class WebSettings:
    port: Port = 8080
    phone_port: Port = 8443
    """0 turns the phone listener off."""
    plain_http: bool = False
    certificate: str = ""
    """A PEM file, in place of the certificate that the box makes."""
    key: str = ""
    """Its private key, unless that is in the same file."""
    hosts: Annotated[tuple[Annotated[str, Len(1, 253)], ...], Len(0, 20)] = ()
    """Names for the box, besides its own and its certificate's."""

    def __post_init__(self) -> None:
        if self.key and not self.certificate:
            raise ValueError("key needs a certificate")
        if self.plain_http and self.certificate:
            raise ValueError("choose plain_http or a certificate, not both")


@dataclass(frozen=True)
class MqttSettings:
    host: Annotated[str, Len(0, 253)] = ""
    """Empty for no broker."""
    port: Annotated[int, Interval(ge=1, le=65535)] = 1883
    username: str = ""
    password: str = field(default="", repr=False)
    tls: bool = False
    authority: str = ""
    """A PEM file to check the broker's certificate against, in place of the system's."""
    discovery_prefix: Word = "homeassistant"


@dataclass(frozen=True)
class Settings:
    box: BoxSettings = field(default_factory=BoxSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    lights: LightSettings = field(default_factory=LightSettings)
    web: WebSettings = field(default_factory=WebSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012


def default_data_dir() -> Path:
    return _xdg_folder("XDG_DATA_HOME", ".local/share") / "handsay"


def settings_file(named: Path | None) -> Path:
    return named or _xdg_folder("XDG_CONFIG_HOME", ".config") / "handsay/settings.toml"


def load_settings(named: Path | None = None) -> Settings:
    """From the named file, or else from the user's own if there is one, or else the defaults."""
    path = settings_file(named)
    if named is None and not path.exists():
        return Settings()
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
        if len(content) > LARGEST_FILE_BYTES:
            raise InputError(
                f"{path} is over {LARGEST_FILE_BYTES / 1e6:g} MB: too large to be settings."
            )
        table = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    try:
        return _with_files_beside(validated(Settings, table, _explain), path.absolute().parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def is_named_source(source: str) -> bool:
    return source in NAMED_SOURCES or source.startswith("webcam:")


def _xdg_folder(variable: str, usual: str) -> Path:
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / usual


def _explain(problem: Problem) -> str:
    key = key_of(problem)
    if problem["type"] == "unexpected_keyword_argument":
        return f"There is no setting {key}. Did you mean {_nearest_key(key)}?"
    if problem["type"] == "dataclass_type":
        return f"{key} is a section: write [{key}] and put its settings below."
    if "password" in key:  # The message is shown on every page.
        return f"{key} must be text, in quotes."
    return explain(problem)


def _nearest_key(unknown: str) -> str:
    sections = asdict(Settings())
    known = [*sections, *(f"{name}.{key}" for name, keys in sections.items() for key in keys)]

    def likeness(key: str) -> tuple[float, float]:
        """The last part counts first, which finds a right key that is in the wrong section."""
        typed, valid = (name.rpartition(".")[2].lower() for name in (unknown, key))
        whole = difflib.SequenceMatcher(None, unknown, key).ratio()
        return difflib.SequenceMatcher(None, typed, valid).ratio(), whole

    return max(known, key=likeness)


def _with_files_beside(settings: Settings, folder: Path) -> Settings:
    """A file named in the settings is found from there, wherever the command is run."""

    def beside(name: str) -> str:
        return name and str(folder / Path(name).expanduser())

    camera, reading, web, mqtt = settings.camera, settings.reading, settings.web, settings.mqtt
    if not is_named_source(camera.source):
        camera = replace(camera, source=beside(camera.source))
    if reading.vocabulary not in NAMED_VOCABULARIES:
        reading = replace(reading, vocabulary=beside(reading.vocabulary))
    web = replace(web, certificate=beside(web.certificate), key=beside(web.key))
    mqtt = replace(mqtt, authority=beside(mqtt.authority))
    return replace(settings, camera=camera, reading=reading, web=web, mqtt=mqtt)
