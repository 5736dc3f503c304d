#!/usr/bin/env bash
# check.sh CASE BUILD_FOLDER: uses libvat as an outside project would, in a temporary folder.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
source_folder=$(cd "$here/../.." && pwd)
build_folder=$(cd "$2" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$here/consumer" "$source_folder/assets/fox" .

fail() {
    echo "$*" >&2
    exit 1
}

# Installed in one place and then moved, as an unpacked archive is.
install_from() {
    cmake --install "$1" --prefix "$work/elsewhere" >/dev/null
    mv elsewhere prefix
}

# All that the runtime needs of the tree.
copy_runtime() {
    mkdir libvat
    cp -R "$source_folder"/{CMakeLists.txt,cmake,include,shaders,src} libvat
}

play_game() {
    cmake -S consumer -B game --log-level=WARNING "$@"
    cmake --build game
    game/game fox
}

expect_no_extras() {
    ! grep -iE '^[a-z0-9_]*(glfw|glad|python|node|cxx_compiler|tinygltf|cmocka)[a-z0-9_]*:' \
        game/CMakeCache.txt || fail "the runtime looked for more than it needs"
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' game/CMakeCache.txt || fail "the build type was changed"
    cmake --install game --prefix "$work/unwanted" >/dev/null
    [[ ! -e unwanted ]] || fail "libvat joined the game's install unasked"
}

symbols_of() {
    local scope=--extern-only
    [[ $1 == *.a ]] || scope=--dynamic
    nm "$scope" --defined-only "$1" | awk 'NF == 3 { print $3 }' | LC_ALL=C sort -u
}

functions_of() {
    sed -nE 's/^VAT_API [^(]*[ *](vat_[a-z0-9_]+)\(.*/\1/p' "$@" | LC_ALL=C sort
}

# A shared library exports its header's functions exactly. A static one may add other vat_ names.
expect_symbols() {
    local name library headers
    for name in vat vat_bake; do
        library=$(find prefix -name "lib$name.a" -o -name "lib$name.so")
        symbols_of "$library" >symbols
        headers=("prefix/include/vat/$name.h")
        [[ $name != vat ]] || headers+=(prefix/include/vat/vat_{graph,mix,snapshot}.h)
        functions_of "${headers[@]}" >functions
        [[ -s functions ]] || fail "$name.h declares nothing"
        ! grep -v '^vat_' symbols || fail "$library exports the foreign symbols above"
        ! grep -vxFf symbols functions || fail "$library lacks the functions above"
        [[ $library == *.a ]] || diff functions symbols || fail "$library exports too much"
    done
}

build_with_pkg_config() {
    local flags libdir
    libdir=$(dirname "$(find "$work/prefix" -name pkgconfig)")
    export PKG_CONFIG_PATH=$libdir/pkgconfig
    read -ra flags <<<"$(pkg-config --cflags --libs vat_bake) -Wl,-rpath,$libdir"
    "${CC:-cc}" -o recorder "$source_folder/samples/recorder.c" "${flags[@]}" -lm
    read -ra flags <<<"$(pkg-config --cflags --libs vat egl glesv2) -Wl,-rpath,$libdir"
    "${CC:-cc}" -o game consumer/game.c "${flags[@]}"
    ./recorder flag
    ./game flag
}

# The game neither attaches, mixes, has a graph nor saves.
expect_no_unused_features() {
    local names='plan_attachments|choose_attachment_points|paint_at_slots|get_mixing_shaders'
    ! nm game | grep -Ew "vat_($names|add_graph|save_crowd)" || fail "the game links the above"
}

case $1 in
symbols)
    install_from "$build_folder"
    expect_symbols
    ;;
find_package)
    install_from "$build_folder"
    play_game -DWAY=find_package -DFROM="$work/prefix" -DRIVALS=ON
    ;;
pkg_config)
    install_from "$build_folder"
    build_with_pkg_config
    expect_no_unused_features
    ;;
add_subdirectory)
    copy_runtime
    play_game -DWAY=add_subdirectory -DFROM="$work/libvat" -DVAT_LINK_GLES=ON
    expect_no_extras
    ;;
fetch_content)
    copy_runtime
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C libvat init --quiet --initial-branch release
    git -C libvat add .
    git -C libvat -c user.name=test -c user.email=test@example.invalid commit --quiet -m Runtime
    play_game -DWAY=FetchContent -DFROM="file://$work/libvat"
    expect_no_extras
    ;;
shared_without_gl)
    cmake -S "$source_folder" -B shared --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
        -DBUILD_SHARED_LIBS=ON -DVAT_HOSTS=OFF -DVAT_TESTS=OFF -DCMAKE_DISABLE_FIND_PACKAGE_TinyGLTF=ON
    cmake --build shared
    install_from shared
    rm -r shared
    expect_symbols
    build_with_pkg_config
    prefix/bin/vat info flag | grep breeze
    ldd prefix/bin/vat >libraries
    ! grep -iE 'lib(e?gl|glfw)' libraries || fail "vat links GL"
    ;;
archive)
    cpack --config "$build_folder/CPackConfig.cmake" -B "$work/packed"
    tar -xzf packed/libvat-*.tar.gz
    mv libvat-* prefix
    # In place of the download that the first Spine bake would start.
    ln -s "$source_folder/tools/spine/node_modules" prefix/share/vat/spine/node_modules
    prefix/bin/vat bake fox/source/fox.json --clips run -o baked
    prefix/bin/vat render baked --time 0.2 --size 96x96 -o installed.png
    "$build_folder/bin/vat" render baked --time 0.2 --size 96x96 -o built.png
    cmp installed.png built.png
    ;;
*)
    fail "there is no case $1"
    ;;
esac
