# shellcheck shell=bash
# Shared by the scripts that build with Clang's sanitizers.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# configure_with_clang CMAKE_OPTION... Clang 14, Debian 12's default, lacks parts of C++20; 22 is in its updates.
configure_with_clang() {
    install_for_testing
    install_missing clang-22 libclang-rt-22-dev llvm-22
    # Clang takes libstdc++'s stable_sort for deprecated.
    CC=clang-22 CXX=clang++-22 configure -DGPULAB_TESTS=ON -DCMAKE_CXX_FLAGS=-Wno-deprecated-declarations "$@"
}
