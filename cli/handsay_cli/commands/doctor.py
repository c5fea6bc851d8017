"""`handsay doctor`"""

import json
from argparse import Namespace
from dataclasses import asdict
from functools import partial

from handsay.doctor.examination import examine
from handsay.doctor.finding import Verdict
from handsay_cli.options import data_dir_from, with_options

MARKS = {Verdict.OK: "ok", Verdict.FAILED: "FAILED", Verdict.SKIPPED: "-"}


def main(arguments: Namespace) -> int:
    findings = []
    options = partial(with_options, arguments=arguments)
    for finding in examine(arguments.config, options, data_dir_from(arguments)):
        findings.append(finding)
        if not arguments.json:
            print(f"{MARKS[finding.verdict]:8}{finding.check:13}{finding.detail}")
            if finding.fix:
                print(f"{'':8}{'  fix:':13}{finding.fix}")
    healthy = all(finding.verdict is not Verdict.FAILED for finding in findings)
    if arguments.json:
        print(json.dumps({"ok": healthy, "checks": [*map(asdict, findings)]}, ensure_ascii=False))
    return 0 if healthy else 1
