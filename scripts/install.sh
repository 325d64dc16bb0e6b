# shellcheck shell=bash
# Sourced by the other scripts: installs the system packages that are missing, with apt, dnf, pacman or Homebrew.

# Prints what the package manager $1 calls Debian's package $2. Prints nothing if it has no such package.
package_name() {
    case $1:$2 in
        apt-get:*) echo "$2" ;;
        dnf:g++) echo gcc-c++ ;;
        dnf:nextpnr-ice40) echo nextpnr ;;
        dnf:librsvg2-bin) echo librsvg2-tools ;;
        dnf:shellcheck) echo ShellCheck ;;
        pacman:nextpnr-ice40 | pacman:fpga-icestorm | pacman:golly | pacman:srecord) ;;
        pacman:python3) echo python ;;
        brew:golly | brew:chromium) ;;
        brew:iverilog) echo icarus-verilog ;;
        brew:mame-tools) echo rom-tools ;;
        pacman:poppler-utils | brew:poppler-utils) echo poppler ;;
        *:g++) echo gcc ;;
        *:fpga-icestorm) echo icestorm ;;
        *:librsvg2-bin) echo librsvg ;;
        *:xz-utils) echo xz ;;
        *) echo "$2" ;;
    esac
}

# Prints those of its arguments that are missing, one on a line. Only Debian splits off packages that have no program.
find_missing() {
    local entry
    for entry in "$@"; do
        if [[ $entry == *:* ]]; then
            command -v "${entry%%:*}" > /dev/null || echo "${entry#*:}"
        elif command -v dpkg-query > /dev/null; then
            [[ $(dpkg-query -W -f '${Status}' "${entry%/*}" 2> /dev/null) == *" installed" ]] || echo "$entry"
        fi
    done
}

# Has the package manager $1 install the packages that follow.
run_manager() {
    local manager=$1 sudo=(env)
    shift
    if [[ $EUID -ne 0 && $manager != brew ]]; then
        command -v sudo > /dev/null || return 0
        sudo=(sudo)
    fi
    echo "Installing with $manager: $*"
    case $manager in
        apt-get)
            "${sudo[@]}" apt-get update -qq
            "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
            ;;
        dnf) "${sudo[@]}" dnf install -y "$@" ;;
        pacman) "${sudo[@]}" pacman -S --needed --noconfirm "$@" ;;
        brew) brew install "$@" ;;
    esac
}

# Each argument is PROGRAM:PACKAGE, with Debian's package names. A bare PACKAGE has no program of its own.
install_missing() {
    local missing manager package name names=()
    if ! command -v cargo > /dev/null; then
        echo "Rust is missing. Install it from https://rustup.rs, then run this again." >&2
        exit 3
    fi
    missing=$(find_missing "$@")
    if [[ -z $missing ]]; then
        echo "Nothing needs installing."
        return
    fi
    for manager in apt-get dnf pacman brew; do
        command -v "$manager" > /dev/null || continue
        for package in $missing; do
            name=$(package_name "$manager" "$package")
            [[ -z $name ]] || names+=("$name")
        done
        [[ ${#names[@]} -eq 0 ]] || run_manager "$manager" "${names[@]}"
        break
    done
    missing=$(find_missing "$@")
    if [[ -n $missing ]]; then
        echo "Please install these, which go by Debian's names here, then run this again: ${missing//$'\n'/ }" >&2
        exit 3
    fi
}

# Installs Python packages into an environment under target/, and puts its programs last on the PATH.
install_python() {
    install_missing python3:python3 python3-venv
    echo "Installing into target/python: $*"
    python3 -m venv target/python
    target/python/bin/pip install --quiet "$@"
    export PATH="$PATH:$PWD/target/python/bin"
}

# Makes sure that Rust can compile for a browser. Where rustup cannot add that, a Rust from conda-forge goes first on the PATH.
install_wasm_target() {
    local target=wasm32-unknown-unknown prefix=$PWD/target/conda-rust version=1.96.0
    if [[ -d $(rustc --print target-libdir --target $target) ]]; then
        return
    fi
    if [[ ! -d $prefix ]]; then
        rustup target add $target && return
        if ! command -v micromamba > /dev/null; then
            echo "Rust's library for $target is missing. Install rustup or micromamba, then run this again." >&2
            exit 3
        fi
        micromamba create -y -p "$prefix" -c conda-forge "rust=$version" "rust-std-$target=$version"
    fi
    export PATH="$prefix/bin:$PATH"
}
