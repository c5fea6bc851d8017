"""Files as other programs make them."""

import json
import subprocess
from pathlib import Path


def ffmpeg(*arguments):
    """Returns the last argument, which is the file that it writes."""
    *options, target = map(str, arguments)
    subprocess.run(["ffmpeg", "-v", "error", "-y", *options, "-threads", "1", target], check=True)
    return Path(target)


def lines_of(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]
