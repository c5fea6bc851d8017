"""`handsay pair`"""

from argparse import Namespace

import segno

from handsay.access.entrance import Entrance
from handsay.access.pairing import CODE_SECONDS, Pairing
from handsay.store.database import Database
from handsay.store.devices import DeviceTable, Role
from handsay_cli.options import data_dir_from, settings_from


def main(arguments: Namespace) -> int:
    web, folder = settings_from(arguments).web, data_dir_from(arguments)
    with Database(folder) as database:
        pairing = Pairing(DeviceTable(database))
        if arguments.revoke is not None:
            pairing.revoke(arguments.revoke)
        if arguments.list or arguments.revoke is not None:
            for device in pairing.devices():
                print(f"{device.id}\t{device.role}\t{device.name}")
            return 0
        invitation = Entrance(web, folder).invite(
            pairing, Role.DESK if arguments.desk else Role.PHONE
        )
    segno.make_qr(invitation.link).terminal(compact=True, border=2)
    print(f"Scan this, or open {invitation.link}")
    print(f"Or type the code {invitation.code} at {' or '.join(invitation.addresses)}")
    print(f"It works once, within {CODE_SECONDS // 60} minutes.")
    if invitation.warning:
        print("The browser will warn that the connection is not private, because the box made its")
        print(
            "own certificate. Choose Advanced or Show Details, and go on. Its SHA-256 fingerprint:"
        )
        print(invitation.fingerprint)
    return 0
