# shellcheck shell=bash
# Sourced by the other scripts: installs the system packages that are missing.

# Each argument is PROGRAM:PACKAGE, with Debian's package names. A bare PACKAGE has no program of its own.
install_missing() {
    local entry missing=() sudo=()
    if ! command -v cargo > /dev/null; then
        echo "Rust is missing. Install it from https://rustup.rs, then run this again." >&2
        exit 3
    fi
    for entry in "$@"; do
        if [[ $entry == *:* ]]; then
            command -v "${entry%%:*}" > /dev/null || missing+=("${entry#*:}")
        elif command -v dpkg-query > /dev/null; then
            [[ $(dpkg-query -W -f '${Status}' "$entry" 2> /dev/null) == *" installed" ]] || missing+=("$entry")
        fi
    done
    if [[ ${#missing[@]} -eq 0 ]]; then
        echo "Nothing needs installing."
        return
    fi
    if [[ $EUID -ne 0 ]]; then
        sudo=(sudo)
    fi
    if ! command -v apt-get > /dev/null || ! command -v "${sudo[0]:-env}" > /dev/null; then
        echo "Please install these, which go by Debian's names here, then run this again: ${missing[*]}" >&2
        exit 3
    fi
    echo "Installing with apt-get: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs Python packages into an environment under target/, and puts its programs last on the PATH.
install_python() {
    install_missing python3:python3 python3-venv
    echo "Installing into target/python: $*"
    python3 -m venv target/python
    target/python/bin/pip install --quiet "$@"
    export PATH="$PATH:$PWD/target/python/bin"
}
