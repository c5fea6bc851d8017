"""Every check in turn. What a running daemon holds is asked of it, and the rest is tried here."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from handsay.doctor import machine, ports, running, sight
from handsay.doctor.finding import Finding, Verdict, failed, ok, skipped
from handsay.doctor.pins import PIN_FIX, SHOWN, check_pins
from handsay.doctor.stored import DATABASE_FIX, PACKS_FIX, check_database, check_packs
from handsay.errors import HandsayError
from handsay.health import Checkup
from handsay.packs import Shelf
from handsay.pins import has_pins
from handsay.settings import Settings, load_settings
from handsay.stages import open_tracker
from handsay.store.folder import has_daemon

JOURNAL = "`sudo journalctl --unit handsay` has more."
RESTART = f"Run `sudo systemctl restart handsay`. {JOURNAL}"
CHECK_OF_PART = {"lights": "pins", "pipeline": "service", "store": "disk", "reader": "packs"}
"""The daemon's other parts keep their own names."""
FIX_OF_CHECK = {
    "pins": PIN_FIX,
    "service": RESTART,
    "settings": "Correct the file. A daemon that is running takes it up by itself.",
    "disk": "Make room on the card, or replace it. Unsaved messages are saved once it works.",
    "packs": PACKS_FIX,
    "database": DATABASE_FIX,
    "clock": "Check `date`. This notice clears by itself.",
    "network": "Check `nmcli device` and the settings under [web]. `handsay pair` gives a code.",
    "broker": "Check the settings under [mqtt], and that the broker is running.",
}


def examine(
    config: Path | None, with_options: Callable[[Settings], Settings], data_dir: Path
) -> Iterator[Finding]:
    """One finding for each check, as soon as it is known."""
    try:
        settings, verdict = load_settings(config), ok("settings", "They are valid.")
    except HandsayError as error:
        settings, verdict = Settings(), failed("settings", error, FIX_OF_CHECK["settings"])
    settings = with_options(settings)
    checkup = running.checkup_from(settings.web.port)
    reported = _reported(checkup) if checkup else {}
    packs = Shelf(data_dir)

    def findings() -> Iterator[Finding]:
        yield verdict
        yield machine.check_temperature()
        yield machine.check_power()
        yield machine.check_disk(data_dir)
        yield check_database(data_dir)
        yield check_packs(packs, settings.reading, data_dir)
        if checkup:
            yield from _beside_daemon(settings, checkup)
        elif has_daemon(data_dir):
            yield from _beside_silent_daemon(settings)
        else:
            yield from _alone(settings, packs, pins_known=verdict.verdict is Verdict.OK)

    for finding in findings():
        theirs = reported.pop(finding.check, finding)
        is_news = theirs.verdict is Verdict.FAILED and finding.verdict is not Verdict.FAILED
        yield theirs if is_news else finding
    yield from reported.values()


def _reported(checkup: Checkup) -> dict[str, Finding]:
    findings = {}
    for part, state in sorted(checkup.parts.items(), key=lambda item: not item[1].ok):
        check = CHECK_OF_PART.get(part, part)
        fix = FIX_OF_CHECK.get(check, JOURNAL)
        findings[check] = ok(check, state.detail) if state.ok else failed(check, state.detail, fix)
    findings.pop("camera", None)  # It is asked about again, after the pictures.
    return findings


def _beside_daemon(settings: Settings, checkup: Checkup) -> Iterator[Finding]:
    yield ok("service", "handsay is running.")
    yield ports.check_ports_served(settings.web)
    yield from sight.judge(running.sight_of(settings.web.port, checkup))
    if lights := checkup.parts.get("lights"):
        tried = has_pins() and running.try_lamp(settings.web.port)
        yield ok("pins", f"{lights.detail} {SHOWN}" if tried else lights.detail)


def _beside_silent_daemon(settings: Settings) -> Iterator[Finding]:
    yield failed(
        "service",
        f"handsay is running, but does not answer on port {settings.web.port}.",
        f"If it was started with --port, give doctor the same. If not: {RESTART}",
    )
    for check in "ports", "camera", "light", "frame rate", "pins":
        yield skipped(check, "The daemon holds this.")


def _alone(settings: Settings, packs: Shelf, pins_known: bool) -> Iterator[Finding]:
    if machine.output_of("systemctl", "is-active", "handsay") in ("activating", "failed"):
        yield failed("service", "The service has not managed to start.", JOURNAL)
    else:
        yield skipped("service", "handsay is not running.")
    yield ports.check_ports_free(settings.web)
    tracker = None
    with suppress(HandsayError):  # The packs' check has said why.
        tracker = open_tracker(packs)
    yield from sight.judge(sight.look_through(settings.camera.source, tracker, packs))
    if pins_known:
        yield check_pins(settings.lights)
    else:
        yield skipped("pins", "Without the settings, their numbers are not known.")
