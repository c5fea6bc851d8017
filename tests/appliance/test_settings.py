import re
from dataclasses import asdict
from pathlib import Path

import pytest

from handsay.errors import InputError
from handsay.reading.tokens import Mode
from handsay.settings import Settings, load_settings
from handsay_cli.arguments.parser import parse
from handsay_cli.options import data_dir_from, settings_from


def written(text, name="settings.toml", encoding="utf-8"):
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_file_as_notepad_saves_it_is_read():
    text = '[reading]\r\nmode = "letters"\r\nwords = ["Аня", "Zoë"]\r\n'
    reading = load_settings(written(text, encoding="utf-8-sig")).reading
    assert (reading.mode, reading.words) == (Mode.LETTERS, ("Аня", "Zoë"))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[lights]\nquite = true", "no setting lights.quite. Did you mean lights.quiet?"),
        ("[light]\nquiet = true", "no setting light. Did you mean lights?"),
        ("port = 80", "no setting port. Did you mean web.port?"),
        ("[web]\nport = 70000", "web.port = 70000: should be less than or equal to 65535"),
        ("[web]\nport = true", "web.port = true: should be a valid integer"),
        ("[lights]\nred_pin = 40", "lights.red_pin = 40: should be less than or equal to 27"),
        ("[lights]\nred_pin = 27", "red_pin and green_pin must differ"),
        ('[reading]\nmode = "fast"', "'auto', 'letters', 'digits' or 'signs'"),
        ('[reading]\nwords = "Anna"', 'reading.words = "Anna": should be a valid array'),
        ('camera = "demo"', "camera is a section"),
        ("[web]\nport 80", "line 2"),
    ],
)
def test_mistake_is_named(text, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        load_settings(written(text))


def test_other_encodings_and_missing_files_are_named():
    with pytest.raises(InputError, match="not UTF-8"):
        load_settings(written("[web]", encoding="utf-16"))
    with pytest.raises(InputError, match=r"absent\.toml: No such file"):
        load_settings(Path("absent.toml"))


def test_files_are_found_from_the_settings_file(tmp_path):
    text = '[reading]\nvocabulary = "ward.txt"\n[camera]\nsource = "webcam:1"'
    settings = load_settings(written(text, "etc/box.toml"))
    assert settings.reading.vocabulary == str(tmp_path / "etc/ward.txt")
    assert settings.camera.source == "webcam:1"


def test_option_beats_environment_which_beats_the_users_file(monkeypatch, tmp_path):
    assert settings_from(parse(["run"])) == Settings()
    written("[web]\nport = 1", "config/handsay/settings.toml")
    assert settings_from(parse(["run"])).web.port == 1
    monkeypatch.setenv("HANDSAY_CONFIG", str(written("[web]\nport = 2")))
    assert settings_from(parse(["run"])).web.port == 2
    assert settings_from(parse(["run", "--port", "0"])).web.port == 0

    assert data_dir_from(parse(["signs", "list"])) == tmp_path / "data/handsay"
    monkeypatch.setenv("HANDSAY_DATA_DIR", "a")
    assert data_dir_from(parse(["signs", "list"])) == Path("a")
    assert data_dir_from(parse(["signs", "--data-dir", "b", "list"])) == Path("b")
    assert data_dir_from(parse(["signs", "list", "--data-dir", "c"])) == Path("c")


def test_manual_shows_every_setting_at_its_default(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/settings.md").read_text()
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    assert load_settings(written(example)) == Settings()
    assert re.findall(r"^(?:# )?(\w+) =", example, re.MULTILINE) == [
        key for section in asdict(Settings()).values() for key in section
    ]
