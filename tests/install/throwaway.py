"""This machine's system under an overlay in memory, where the installer can do no harm.

Users, files, owners and handsay's commands are real. apt, pip, systemd and NetworkManager are
stand-ins; scripts/test-install has the real ones.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from appliance.running import HANDSAY

CHECKOUT = Path(__file__).parents[2]
MAINTAINER = 61234

ENTER = """
set -e
mount -t tmpfs none "$0" && cd "$0" && mkdir upper work root
mount -t overlay none -o lowerdir=/,upperdir=upper,workdir=work root
for folder; do mkdir -p "root$folder" && mount --bind -o ro "$folder" "root$folder"; done
mount --rbind /dev root/dev && mount --rbind /proc root/proc && mount -t tmpfs none root/run
exec chroot root sh -c 'echo ready && exec cat'
"""

LOGGED = 'echo "${0##*/} $*" >>/calls\n'
STAND_INS = {
    "/stand-ins/apt-get": LOGGED,
    "/stand-ins/dpkg-query": "exit 1",
    "/stand-ins/hostnamectl": 'hostname "$2"',
    "/stand-ins/journalctl": "",
    "/stand-ins/loginctl": "",
    "/stand-ins/sleep": "",
    "/stand-ins/sync": "",
    "/stand-ins/nmcli": LOGGED
    + """case $* in
        *device) cat /wifi-device ;;
        *--active) cat /wifi-connection ;;
    esac""",
    # /running names the release that was started, which may do what it likes as it starts.
    "/stand-ins/systemctl": LOGGED
    + """case $* in
        "restart handsay")
            rm -f /running
            sh /opt/handsay/current/starts && readlink /opt/handsay/current >/running ;;
        "stop handsay" | *"--now handsay") rm -f /running ;;
        show*) test -e /running && echo 42 || echo 0 ;;
        *"is-active handsay") test -e /running ;;
        *is-active*) exit 3 ;;
    esac""",
    "/usr/bin/python3": "case $* in *picamera2*) exit 1 ;; esac",
    "/checkout/scripts/setup": f"""set -e
        sh /checkout/cli/builds
        mkdir -p $VENV/bin $VENV/lib/python/site-packages
        cp -r /checkout/models/handsay_models $VENV/lib/python/site-packages
        cp /checkout/cli/* $VENV
        printf '#!/bin/sh\\nexec {sys.executable} "$@"' >$VENV/bin/python
        printf '#!/bin/sh\\n[ $1 != bench ] || exec sh %s\\nexec {HANDSAY} "$@"' $VENV/runs \\
            >$VENV/bin/handsay
        chmod +x $VENV/bin/*""",
    "/checkout/cli/builds": "",
    "/checkout/cli/runs": "",
    "/checkout/cli/starts": "",
}


class Throwaway:
    def __init__(self, folder):
        shared = [CHECKOUT, Path(sys.prefix)]
        self._holder = subprocess.Popen(
            ["unshare", "--mount", "--uts", "--net", "sh", "-c", ENTER, folder, *shared],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout.readline() == b"ready\n"
        self.root = Path(f"/proc/{self._holder.pid}/root")
        above = {up for path in [*shared, Path(sys.base_prefix)] for up in path.resolve().parents}
        self.shell(f"""set -e
            find {shlex.join(map(str, above))} -maxdepth 0 ! -perm -o+x -exec chmod o+x {{}} +
            rm -rf /usr/bin/python3 /etc/os-release /{{etc,opt,var/lib}}/handsay
            echo VERSION_CODENAME=bookworm >/etc/os-release
            echo wifi:disconnected >/wifi-device
            touch /wifi-connection /etc/rpi-issue
            useradd --uid {MAINTAINER} --create-home --home-dir /home/maintainer maintainer
            chmod 700 /home/maintainer
            mkdir -p /run/systemd/system /etc/systemd/system /etc/cloud/cloud.cfg.d \\
                /etc/NetworkManager/system-connections /stand-ins /checkout/scripts /checkout/cli
            cd {shlex.quote(str(CHECKOUT))}
            cp scripts/install /checkout/scripts
            cp -r systemd docs /checkout
            cp --parents models/handsay_models/*/manifest.json /checkout
        """).check_returncode()
        for name, script in STAND_INS.items():
            self.path(name).write_text(f"#!/bin/sh\n{script}\n")
            self.path(name).chmod(0o755)

    def path(self, name):
        return self.root / name.lstrip("/")

    def shell(self, script):
        """As `sudo` would run it, from the maintainer's home."""
        environment = {
            "PATH": "/stand-ins:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            "SUDO_UID": str(MAINTAINER),
            "SUDO_GID": str(MAINTAINER),
        }
        enter = ["nsenter", f"--target={self._holder.pid}", "--mount", "--uts", "--net", "--root"]
        command = [*enter, "--wd", "bash", "-c", f"cd ~maintainer 2>/dev/null; {script}"]
        return subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    def install(self, options=""):
        return self.shell(f"/checkout/scripts/install {options}")

    def close(self):
        self._holder.communicate()


def can_be_made():
    return os.geteuid() == 0 and shutil.which("unshare") and shutil.which("dpkg")
