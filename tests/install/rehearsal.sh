#!/usr/bin/env bash
# A box's life, from a fresh card to --purge. scripts/test-install boots a system for each
# of its three parts. It changes the whole system, so it runs nowhere else.
# shellcheck disable=SC2317  # The checks are called through `check`.
set -u
[[ -e /etc/systemd/system/rehearsal.service ]] || exit 1
passed=yes patience_seconds=90
cd /home/pi 2>/dev/null || true

check() {
    if "${@:2}"; then echo "ok: $1"; else echo "FAILED: $1" && passed=no; fi
}

soon() {
    local end=$((SECONDS + patience_seconds))
    until "$@" &>/dev/null; do
        ((SECONDS < end)) && sleep $((patience_seconds / 45)) || return 1
    done
}

not() { ! "$@"; }
maintainer() { runuser -u pi -- sudo "$@" </dev/null 2>&1 | cat && ((PIPESTATUS[0] == 0)); }
installs() { maintainer handsay/scripts/install "$@"; }
doctor_says() { maintainer handsay doctor | tee /run/doctor; grep -q "^$1" /run/doctor; }
desk() { curl -sf --max-time 10 "http://127.0.0.1:8080/api/$1" "${@:2}"; }
process() { systemctl show --value -p MainPID handsay; }
has_message() { desk messages | grep -q 'Before the upgrade'; }
reads_signing() { desk messages | grep -q '"label"'; }
sees() { desk health | grep -q 'Watching webcam'; }
restarted() { [[ $(process) != "$1" ]] && desk health; }
# As systemd/kiosk tells.
shows_page() { ss -Htne state established dport = :8080 | grep -q " uid:$(id -u handsay-kiosk) "; }
data_is_the_services() { [[ -z $(find /var/lib/handsay ! -user handsay) ]]; }
one_release() { [[ $(echo /opt/handsay/release-*) == "$(readlink /opt/handsay/current)" ]]; }

# The second radio, in a network of its own.
phone() { ip netns exec phone "$@"; }

phone_joins_hotspot() {
    local password
    password=$(nmcli -s -g 802-11-wireless-security.psk connection show handsay-hotspot)
    printf 'network={\nssid="room-4"\nproto=RSN\npairwise=CCMP\npsk="%s"\n}\n' "$password" >/run/phone
    phone wpa_supplicant -B -i wlan1 -c /run/phone >/dev/null
    phone busybox udhcpc -nq -t 20 -i wlan1 -s /bin/true 2>&1 | grep 'lease of 10\.42\.0\.' &&
        phone ip address add 10.42.0.9/24 dev wlan1
}

phone_pairs() {
    local code api=(phone curl -skf --max-time 20 -b /run/jar -c /run/jar)
    code=$(maintainer handsay pair | grep -oE '\b[A-Z0-9]{4}-[A-Z0-9]{4}\b' | head -n 1)
    "${api[@]}" --json "{\"code\": \"$code\", \"name\": \"Nurse\"}" https://10.42.0.1:8443/api/pair &&
        "${api[@]}" https://10.42.0.1:8443/api/messages | grep -q 'Before the upgrade'
}

# A container has no radio, so the installer is told that the box is on its home Wi-Fi.
pretend_wifi() {
    install /dev/stdin /usr/local/bin/nmcli <<'SCRIPT'
#!/bin/sh
case $* in
*STATE?device) echo wifi:connected ;;
*--active) echo 802-11-wireless:Home ;;
*) exec /usr/bin/nmcli "$@" ;;
esac
SCRIPT
}

first_days() {
    useradd --create-home pi && chmod 700 /home/pi && cd /home/pi || exit
    echo 'pi ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/pi
    cp -r /mnt handsay && chown -R pi: handsay
    pretend_wifi

    check "it installs with no camera" installs --name Room-4
    check "it answers to its name" soon sh -c 'journalctl -u avahi-daemon | grep "is room-4.local"'
    check "doctor misses the camera" doctor_says 'FAILED *camera'
    check "a message is saved" desk messages --json '{"text": "Before the upgrade."}'

    check "it backs up to a private home" maintainer handsay backup box.backup
    check "the backup is the maintainer's" test "$(stat -c %U box.backup)" = pi
    cp -r handsay/models/handsay_models/alphabet-rsl pack
    sed -i 's/"version": "[^"]*"/"version": "99.0.0"/' pack/manifest.json
    check "it installs a pack" maintainer handsay models install pack
    check "it takes it back" maintainer handsay/scripts/update-models --rollback
    check "it restores" maintainer handsay restore box.backup
    check "the data is all the service's" data_is_the_services

    check "the message is there" soon has_message
    local before release run=handsay/cli/handsay_cli/commands/run.py
    before=$(process) && kill -STOP "$before"
    check "the watchdog restarts a hung daemon" soon restarted "$before"
    before=$(process) && sleep 30
    check "the watchdog leaves a healthy one" test "$(process)" = "$before"

    release=$(readlink /opt/handsay/current)
    printf '%s\n' 'import sqlite3' \
        'sqlite3.connect("/var/lib/handsay/handsay.sqlite3").execute("PRAGMA user_version = 999")' \
        'raise SystemExit("A release that changes the schema, and then dies.")' >>"$run"
    check "a bad upgrade fails" not installs
    check "the old release is back" test "$(readlink /opt/handsay/current)" = "$release"
    check "with its messages" has_message
    cp "/mnt/${run#*/}" "$run" && echo '# The next release.' >>"$run"
    check "a good upgrade works" installs --kiosk --hotspot
    check "the new release is in use" grep -q 'The next release' \
        /opt/handsay/current/lib/*/site-packages/handsay_cli/commands/run.py
    check "the old one is gone" one_release
    check "the messages are kept" has_message

    echo 'source = "demo"' | sed -i '/^\[camera\]/r /dev/stdin' /etc/handsay/settings.toml
    systemctl restart handsay
    check "it reads the drawn signer in its sandbox" soon reads_signing
    check "doctor sees through the daemon" doctor_says 'ok *light'
    systemctl stop handsay
    check "and without it" doctor_says 'ok *light'
    sed -i '/^source/d' /etc/handsay/settings.toml

    # For the next part: emulation is some twenty times slower.
    rm /usr/local/bin/nmcli
    printf '%s\n' PATIENCE_SECONDS=600 WLR_RENDERER=pixman >>/etc/handsay/kiosk.env
    mkdir /etc/systemd/system/handsay.service.d
    printf '[Service]\nTimeoutStartSec=900\nWatchdogSec=300\n' \
        >/etc/systemd/system/handsay.service.d/slow.conf
}

with_hardware() {
    patience_seconds=600
    check "it starts by itself" soon has_message
    check "the name is kept" test "$(uname -n)" = room-4
    modprobe vivid n_devs=1 node_types=0x1
    check "the sandbox admits a camera plugged in later" soon sees
    desk controls/pause --json '{"paused": true}'
    modprobe mac80211_hwsim radios=2
    ip netns add phone
    iw phy phy1 set netns name phone
    check "the hotspot starts by itself" soon sh -c 'iw wlan0 info | grep "ssid room-4"'
    check "a phone joins it" phone_joins_hotspot
    check "and pairs" phone_pairs
    check "the kiosk shows the page" soon shows_page
    sleep 30
    check "and keeps its stream open" shows_page
}

last_day() {
    check "options come off" installs --no-kiosk --no-hotspot --commercial
    check "the kiosk is gone" not systemctl cat handsay-kiosk
    check "the hotspot is gone" not nmcli connection show handsay-hotspot
    check "the sign pack is gone" not grep signs-ase <(maintainer handsay models list)
    check "the messages are kept" has_message

    check "it uninstalls" installs --uninstall
    check "nothing of it runs" not pgrep -u handsay
    check "the data is kept" grep -q 'Before the upgrade' /var/lib/handsay/handsay.sqlite3
    check "it purges" installs --uninstall --purge
    check "nothing of it is left" test -z "$(find /etc /opt /usr/local /var/lib -name '*handsay*')"
}

exec 2>&1
"$1"
if [[ $passed == yes ]]; then
    echo "This part passed."
else
    journalctl -b -t handsay -t cage -t NetworkManager -o cat --no-pager | tail -n 80
fi
