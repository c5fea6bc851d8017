"""`handsay backup`"""

from argparse import Namespace

from handsay.store.backup import back_up
from handsay_cli.options import data_dir_from


def main(arguments: Namespace) -> int:
    contents = back_up(data_dir_from(arguments), arguments.file)
    print(f"Backed up to {arguments.file}. {contents}")
    print("Keep it private: it holds the messages and the box's key.")
    return 0
