# shellcheck shell=bash
# The set-up that the scripts share; source it. It prints to standard error only, so that standard
# output is left to the program that a script runs.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

LIBRARY_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config libcglm-dev libcjson-dev libstb-dev)
HOST_PACKAGES=("${LIBRARY_PACKAGES[@]}" libglfw3-dev python3-glad libegl-dev libgles-dev
    libegl-mesa0 libgl1-mesa-dri)
TOOL_PACKAGES=("${HOST_PACKAGES[@]}" g++ libtinygltf-dev libjpeg-dev libpng-dev libwebp-dev
    libassimp-dev libdraco-dev libmeshoptimizer-dev)
# shellcheck disable=SC2034 # the scripts read it
TEST_PACKAGES=("${TOOL_PACKAGES[@]}" git glslang-tools libcmocka-dev libsdl2-dev locales make
    time xauth xdotool xvfb zlib1g-dev)

say() {
    echo "libvat: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

is_installed() {
    [[ $(dpkg-query --show --showformat '<${db:Status-Status}>' "$1" 2>/dev/null) == *'<installed>'* ]]
}

# install_packages NAME...: installs those of the Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian or Ubuntu, so install your system's equivalents of: $*"
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            fail "packages are missing; as root, run: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    say "installing the missing packages: ${missing[*]}"
    local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0)
    # One unreachable third-party source fails the update, and is no reason to stop.
    "${apt[@]}" update >&2 || say "not every package list could be updated"
    local output
    output=$("${apt[@]}" install --yes --no-install-recommends "${missing[@]}" 2>&1) ||
        fail "the packages could not be installed:"$'\n'"$output"
}

# fetch_debian_source NAME FOLDER: unpacks the upstream files of a Debian source package, unless the
# folder is there. It keeps apt lists of its own beside the folder, so the system's stay as they are.
fetch_debian_source() {
    [[ -d $2 ]] && return
    install_packages bzip2 xz-utils
    local work
    work=$(dirname "$2")/apt
    local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work"
        -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none")
    mkdir -p "$work/lists/partial" "$work/none" "$work/$1"
    # Only the release itself is asked: its updates have the same upstream files.
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
        grep -E ' [a-z]+ (main|universe)$' | sort -u >"$work/sources.list"
    (
        cd "$work" || exit
        "${apt[@]}" update || true # one unreachable source is no reason to stop
        "${apt[@]}" source --download-only --tar-only --only-source "$1"
    ) >/dev/null 2>&1 &&
        tar -xf "$work/$1"_*.orig.tar.*[z2] -C "$work/$1" --strip-components 1 &&
        mv "$work/$1" "$2" && return
    say "Debian's source package $1 could not be had"
    return 1
}

# A Node from anywhere will do: Debian's npm package conflicts with some of the others.
install_node() {
    if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
        install_packages nodejs npm ca-certificates
    fi
    node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' ||
        fail "Node.js 18 or later is needed; put one on the PATH"
}

# install_node_modules FOLDER: runs `npm ci` there, unless it has run since the lock file changed.
install_node_modules() {
    install_node
    [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
    say "installing the npm packages of $1/package.json"
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
}

install_for_tests() {
    install_packages "${TEST_PACKAGES[@]}"
    install_node_modules "$ROOT"
    [[ -d $ROOT/tools/spine/node_modules ]] ||
        say "the tests use the Spine runtimes, for which you need a Spine licence of your own"
    install_node_modules "$ROOT/tools/spine"
}

# configure FOLDER [CMAKE OPTION]...: a folder that is configured already keeps its generator.
configure() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$ROOT" -B "$@" --log-level=WARNING >&2
}

# compile FOLDER [TARGET]...
compile() {
    cmake --build "$1" --parallel "$(cores)" ${2:+--target "${@:2}"} >&2
}

cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}
