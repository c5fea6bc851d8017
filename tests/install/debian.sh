# shellcheck shell=bash disable=SC2034,SC2154
# For the scripts that stand a Debian root in for Raspberry Pi OS. They set $checkout.

work=$(realpath -m "${WORK:-$checkout/build}")

choose_suite() {
    suite=$1
    case $suite in
    bookworm) python=3.11 glibc=36 versions=(numpy==1.24.2 'opencv-python-headless<4.12') ;;
    trixie) python=3.13 glibc=41 versions=(numpy==2.2.4) ;;
    *) echo "Name a release first: bookworm or trixie." >&2 && exit 2 ;;
    esac
    ((EUID == 0)) || { echo "debootstrap needs root. Run this with sudo." >&2 && exit 1; }
    mkdir -p "$work"
}

# pip_for MACHINE ARGUMENT... chooses the wheels that pip would on that release.
pip_for() {
    local platforms=(--platform "manylinux2014_$1") minor
    for ((minor = 17; minor <= glibc; minor++)); do
        platforms+=(--platform "manylinux_2_${minor}_$1")
    done
    "$checkout/.venv/bin/python" -m pip "${@:2}" "${versions[@]}" "${platforms[@]}" \
        --python-version "$python" --only-binary :all:
}
