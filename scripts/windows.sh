# shellcheck shell=bash
# Cross-builds for Windows, for scripts/package and scripts/test-windows. Debian has MinGW-w64 and zlib ready; the
# other libraries are built from its source packages, once, in build/windows/libraries.
# shellcheck disable=SC2154 # scripts/common.sh sets these.

windows=$build/windows
libraries=$windows/libraries
prefix=$libraries/prefix
cross=(-G Ninja --log-level=ERROR -Wno-dev "-DCMAKE_TOOLCHAIN_FILE=$root/cmake/windows/toolchain.cmake"
    -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=$prefix")

# with_sources APT_PROGRAM ARGUMENT...: apt with lists of its own, which needs no root and changes no setting.
with_sources() {
    "$1" -o "Dir::State::Lists=$libraries/lists" -o "Dir::Etc::SourceList=$libraries/sources.list" \
        -o Dir::Etc::SourceParts=/dev/null -o "Dir::Cache=$libraries" -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

list_source_packages() {
    [[ ! -f $libraries/lists/complete ]] || return 0
    mkdir -p "$libraries/lists/partial"
    # shellcheck disable=SC2016 # apt expands these.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' 'Origin: Debian' |
        awk '!seen[$0]++' >"$libraries/sources.list"
    with_sources apt-get update -qq
    touch "$libraries/lists/complete"
}

# fetch_source NAME: unpacks the newest version that the mirror has into $libraries/sources/NAME.
fetch_source() (
    local target=$libraries/sources/$1 version
    [[ ! -d $target ]] || return 0
    list_source_packages
    rm -rf "$libraries/download"
    mkdir -p "$libraries/download" "$libraries/sources"
    cd "$libraries/download" || return
    for version in $(with_sources apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -rV); do
        if with_sources apt-get source -qq --download-only --only-source "$1=$version" 2>/dev/null; then
            dpkg-source --no-check -x ./*"${version#*:}.dsc" unpacked >/dev/null
            break
        fi
    done
    if [[ ! -d unpacked ]]; then
        echo "The mirror lacks Debian's changes to $1, so it is built as its authors released it."
        with_sources apt-get source -qq --download-only --tar-only --only-source "$1"
        mkdir unpacked
        tar --extract --file ./*.orig.tar.?z --strip-components=1 --directory unpacked
        version=${version%-*}
    fi
    echo "$1=$version" >unpacked/SOURCE-VERSION
    mv unpacked "$target"
)

# install_from NAME FOLDER [CMAKE_OPTION...]
install_from() {
    local tree=$libraries/trees/$1
    [[ ! -f $tree/complete ]] || return 0
    echo "Building $1 for Windows"
    mkdir -p "$tree"
    {
        cmake -S "$2" -B "$tree" "${cross[@]}" "-DCMAKE_INSTALL_PREFIX=$prefix" -DBUILD_SHARED_LIBS=OFF \
            -DBUILD_TESTING=OFF -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" "${@:3}" &&
            cmake --build "$tree" --parallel "$(nproc)" --target install
    } &>"$tree/log" || { tail -n 30 "$tree/log" && exit 1; }
    touch "$tree/complete"
}

# library SOURCE_PACKAGE [CMAKE_OPTION...]
library() {
    fetch_source "$1"
    install_from "$1" "$libraries/sources/$1" "${@:2}"
}

build_libraries() {
    local name
    # These are only headers, and the same for every system.
    mkdir -p "$prefix"
    dpkg-query --listfiles nlohmann-json3-dev libcli11-dev libcereal-dev libstb-dev opencl-c-headers spirv-headers |
        sed -nE 's,^/usr/(include/.*|.*/cmake/.*),\1,p' |
        tar --create --no-recursion --directory /usr --files-from - | tar --extract --directory "$prefix"
    for name in giflib icu imgui libexif spirv-tools; do
        fetch_source "$name"
    done
    library fmtlib -DFMT_{TEST,DOC}=OFF
    library spdlog -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF
    library libpng1.6 -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF
    library libzip -DENABLE_{BZIP2,LZMA,COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO}=OFF \
        -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF
    library md4c
    library glfw3 -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF
    install_from others "$root/cmake/windows/libraries" "-DSOURCES=$libraries/sources"
    library spirv-cross -DSPIRV_CROSS_SHARED=ON \
        -DSPIRV_CROSS_{STATIC,CLI,ENABLE_{TESTS,GLSL,HLSL,MSL,CPP,REFLECT,UTIL}}=OFF
    cp "$libraries"/sources/spirv-cross/{spirv.hpp,GLSL.std.450.h} "$prefix/include/spirv_cross/"
    library glslang -DENABLE_{OPT,HLSL,SPVREMAPPER,CTEST,PCH}=OFF -DBUILD_EXTERNAL=OFF
    library imath
    library openexr -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF
    library googletest
} >&2

# build_for_windows TARGET [CMAKE_OPTION...]
build_for_windows() {
    install_for_running
    install_missing g++-mingw-w64-x86-64-posix libz-mingw-w64-dev icu-devtools spirv-headers dpkg-dev
    build_libraries
    cmake -S "$root" -B "$windows" "${cross[@]}" -Dcereal_DIR="$(echo "$prefix"/lib/*/cmake/cereal)" "${@:2}"
    cmake --build "$windows" --parallel "$(nproc)" --target "$1"
} >&2
