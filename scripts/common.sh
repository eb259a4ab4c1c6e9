# shellcheck shell=bash
# Shared by the other scripts: finds the checkout, installs missing Debian packages, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# glslang's CMake files refuse to load without the programs in glslang-tools.
product_packages=(
    g++ cmake ninja-build pkg-config python3-glad
    libfmt-dev libspdlog-dev nlohmann-json3-dev libcli11-dev libcereal-dev
    libpng-dev libgif-dev libopenexr-dev libstb-dev libexif-dev libicu-dev libzip-dev
    glslang-dev glslang-tools spirv-tools libspirv-cross-c-shared-dev
    libegl-dev libglfw3-dev libimgui-dev libmd4c-dev
    opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd clang
    libgl1-mesa-dri libegl-mesa0 libglx-mesa0
    fonts-inter fonts-jetbrains-mono fonts-dejavu-core
)
test_packages=(libgtest-dev libgmock-dev xvfb xdotool libx11-dev python3-jsonschema)

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# install_missing PACKAGE...
install_missing() {
    # Elsewhere, CMake names what is missing.
    command -v apt-get >/dev/null || return 0
    local missing=() as_root=() package
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing the missing Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            exit 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" </dev/null
} >&2

install_for_running() {
    install_missing "${product_packages[@]}"
}

install_for_testing() {
    install_missing "${product_packages[@]}" "${test_packages[@]}"
}

# configure [CMAKE_OPTION...]
configure() {
    local generator=()
    if ! command -v cmake >/dev/null; then
        echo "Install CMake and a C++20 compiler, and run this again. CMake then names each missing library."
        exit 1
    fi
    [[ -f $build/CMakeCache.txt ]] || ! command -v ninja >/dev/null || generator=(-G Ninja)
    cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release "$@"
} >&2

# build_target TARGET. Its output goes to stderr, so that stdout holds only what gpulab prints.
build_target() {
    cmake --build "$build" --parallel "$(nproc)" --target "$1"
} >&2

build_product() {
    install_for_running
    [[ -f $build/build.ninja || -f $build/Makefile ]] || configure -DGPULAB_TESTS=OFF
    build_target gpulab
}

# Prints the comment at the top of the running script, and fails.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0" >&2
    exit 2
}
