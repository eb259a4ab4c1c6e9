#!/usr/bin/env bash
# Usage: relay.sh WINDOWS_FOLDER
# The Linux half of relay.cpp.
drives=$WINEPREFIX/dosdevices
on_linux() {
    local drive=${1:0:2}
    echo "$drives/${drive,}${1:2}"
}

folder=$(on_linux "$1")
mapfile -d '' words <"$folder/words"
# Among links called C: and Z:, a Windows path is a relative one, and comes back as it was given.
place=$(mktemp -d)
cd "$place" || exit
ln -s "$drives/c:" C:
ln -s / Z:
ln -s "$(on_linux "${words[1]}")"/* .
tool=("$(find /usr/lib/llvm-*/bin -name "${words[0]%.exe}" | sort -V | tail -n 1)")
[[ ${words[0]} != clang.exe ]] || tool+=(--target=x86_64-w64-mingw32 -pthread)
"${tool[@]}" "${words[@]:2}" <"$folder/in" >"$folder/out" 2>"$folder/err"
echo $? >"$folder/ending"
rm -r "$place"
mv "$folder/ending" "$folder/status"
