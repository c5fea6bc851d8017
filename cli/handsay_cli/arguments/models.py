"""The commands for model packs."""

from typing import Any

from handsay_cli.arguments.shared import add_command


def add_commands(commands: Any) -> None:
    models = add_command(commands, "models", "list, install, roll back or export model packs")
    actions = models.add_subparsers(dest="action", required=True, title="actions", metavar="ACTION")
    listing = add_command(actions, "list", "print the packs in use, and their terms")
    listing.add_argument("--json", action="store_true", help="one JSON object for each pack")
    install = add_command(actions, "install", "verify packs, run each once, and switch to it")
    install.add_argument(
        "files", nargs="+", metavar="FILE", help="a pack file or folder, or - for standard input"
    )
    rollback = add_command(actions, "rollback", "go back to the version before")
    rollback.add_argument("name", nargs="?", metavar="NAME", help="default: the last one installed")
    export = add_command(actions, "export", "write a pack that is in use as one file")
    export.add_argument("name", metavar="NAME", help="as `handsay models list` prints it")
    export.add_argument("file", metavar="FILE", help="or - for standard output")
