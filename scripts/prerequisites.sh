# shellcheck shell=bash disable=SC2034
# What building, playing and testing need from the system, by Debian's names. The other scripts source this.

to_build_server=(gcc libc6-dev)
to_build_game=("${to_build_server[@]}" pkg-config libasound2-dev libudev-dev libwayland-dev)
to_play=(libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)
to_test_windows=(xvfb xauth xdotool)
to_fuzz=(g++)
to_build_wasm=(clang llvm)

# Installs those of the packages that are missing, and says so first.
need_packages() {
    [[ $OSTYPE == linux* ]] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. If what follows fails, install this system's forms of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "${missing[@]}" >&2
}

need_rust() {
    command -v cargo >/dev/null && return
    echo "This needs Rust 1.100 or later, and there is no cargo on the PATH. https://rustup.rs installs it." >&2
    exit 2
}
