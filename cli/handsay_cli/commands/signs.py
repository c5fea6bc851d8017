"""`handsay signs`"""

from argparse import Namespace

from handsay.store.database import Database
from handsay.store.examples import ExampleTable, taught_in
from handsay.teaching.exchange import export_examples, read_exported
from handsay.teaching.limits import sign_name
from handsay_cli.options import data_dir_from, settings_from


def main(arguments: Namespace) -> int:
    settings_from(arguments)
    folder = data_dir_from(arguments)
    match arguments.action:
        case "list" if Database.exists_in(folder):
            with Database(folder) as database:
                for name, count in ExampleTable(database).takes().items():
                    print(f"{name}\t{count}")
        case "remove":
            names = [sign_name(name) for name in arguments.names]
            with Database(folder) as database:
                ExampleTable(database).remove(names)
            print(f"Removed {', '.join(names)}.")
        case "export":
            examples = taught_in(folder)
            export_examples(arguments.file, examples)
            print(f"Exported to {arguments.file}. Examples: {len(examples)}.")
        case "import":
            examples = read_exported(arguments.file)
            with Database(folder) as database:
                added = ExampleTable(database).add(examples)
            print(f"Imported. Examples: {added} new, {len(examples) - added} here already.")
    return 0
