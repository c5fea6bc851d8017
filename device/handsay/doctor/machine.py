"""The checks that are the same whether or not the daemon runs: disk, heat and power."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from handsay.doctor.finding import Finding, failed, ok, skipped

LEAST_FREE_BYTES = 200e6
"""Room for a model update, a salvage, and the system's own logs."""
THERMOMETER = Path("/sys/class/thermal/thermal_zone0/temp")
THROTTLING_CELSIUS = 80
"""Where a Pi begins to slow itself down."""
LOW_VOLTAGE_NOW, LOW_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16
"""Bits of `vcgencmd get_throttled`."""
COMMAND_SECONDS = 5


def check_disk(data_dir: Path) -> Finding:
    folder = data_dir.absolute()
    try:
        # Looking must not create the data folder, so its nearest parent stands in.
        folder = next(path for path in (folder, *folder.parents) if path.exists())
        free = shutil.disk_usage(folder).free
        if free < LEAST_FREE_BYTES:
            return failed(
                "disk",
                f"Only {free / 1e6:.0f} MB is free for {data_dir}.",
                "Delete files, or run `sudo apt clean` and `sudo journalctl --vacuum-size=20M`.",
            )
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"handsay")
    except OSError as error:
        return failed(
            "disk",
            f"Cannot write in {folder}: {error.strerror}.",
            "Check --data-dir and who owns it. If the card has turned read-only, it is failing: "
            "back it up with `handsay backup`, and replace it.",
        )
    return ok("disk", f"{free / 1e9:.1f} GB is free for {data_dir}.")


def check_temperature() -> Finding:
    try:
        celsius = int(THERMOMETER.read_text()) / 1000
    except (OSError, ValueError):
        return skipped("temperature", "This machine has no thermometer.")
    if celsius >= THROTTLING_CELSIUS:
        return failed(
            "temperature",
            f"The processor is at {celsius:.0f} °C, so it is slowing down.",
            "Fit a heat sink or a fan, and keep the box out of the sun and off the bedding.",
        )
    return ok("temperature", f"The processor is at {celsius:.0f} °C.")


def check_power() -> Finding:
    answer = re.search(r"throttled=(0x[0-9a-f]+)", output_of("vcgencmd", "get_throttled"))
    if not answer:
        return skipped("power", "Only a Pi reports its supply, to users in the group video.")
    flags = int(answer[1], 16)
    if flags & (LOW_VOLTAGE_NOW | LOW_VOLTAGE_SINCE_BOOT):
        when = "is too low" if flags & LOW_VOLTAGE_NOW else "has been too low since the last boot"
        return failed(
            "power",
            f"The voltage {when}, which slows the Pi and can damage its data.",
            "Use the official supply (15 W for a Pi 4, 27 W for a Pi 5), and then reboot.",
        )
    return ok("power", "The voltage has not dipped since the last boot.")


def output_of(*command: str) -> str:
    """Nothing, on a machine that lacks the program."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=COMMAND_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.strip()
