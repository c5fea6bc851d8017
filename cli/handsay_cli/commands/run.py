"""`handsay run`: turns the frame loop until it is told to stop."""

import sys
import threading
from argparse import Namespace
from contextlib import ExitStack, suppress
from itertools import takewhile

from handsay.camera.playback import Playback
from handsay.camera.sources import Source, open_source
from handsay.errors import HandsayError
from handsay.heat import cooled
from handsay.last_settings import DaemonSettings
from handsay.watchdog import Watchdog
from handsay_cli.daemon import assembled, doing, serving
from handsay_cli.options import OPTIONS, data_dir_from, with_options
from handsay_web.box import Box


def main(arguments: Namespace) -> int:
    with suppress(KeyboardInterrupt):
        while True:
            _run_until_settings_are_mended(arguments)
    Watchdog().stopping()
    return 0


def _run_until_settings_are_mended(arguments: Namespace) -> None:
    """A mistake on the command line stops it, for someone is there. One in the file does not."""
    data_dir = data_dir_from(arguments)
    file, mended = DaemonSettings(arguments.config, data_dir), threading.Event()
    settings = with_options(file.settings, arguments)
    with ExitStack() as stack:
        box = stack.enter_context(assembled(settings, data_dir, erase_old=not file.problem))
        reader = box.health.checkup().parts["reader"]
        if not reader.ok and any(getattr(arguments, option) for option in OPTIONS["reading"]):
            sys.exit(1)  # Health has said why.
        source = _source(box, arguments, stack)
        port = stack.enter_context(serving(box))
        if file.problem:
            box.health.failing("settings", file.problem)
            stack.enter_context(doing([lambda: mended.set() if file.mended() else None]))
        else:
            box.health.working("settings", "Read.")
            file.keep()
        lines = [f"The desk page is at http://127.0.0.1:{port}/ (Ctrl-C stops it)\n"]
        lines += [f"Phones pair at {url}\n" for url in box.entrance.urls()[:1]]
        with suppress(OSError):
            sys.stdout.write("".join(lines))
        Watchdog().ready()
        box.pipeline.run(takewhile(lambda _: not mended.is_set(), cooled(source)))


def _source(box: Box, arguments: Namespace, stack: ExitStack) -> Source:
    name, wanted = box.settings.camera.source, box.switches.camera_wanted
    try:
        return stack.enter_context(open_source(name, box.health, wanted, box.packs))
    except HandsayError as error:
        if arguments.source:
            raise
        box.health.failing("camera", str(error))
        return Playback().ticks()
