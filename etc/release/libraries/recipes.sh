# shellcheck shell=bash
# The libraries that a release links. Each has a row in both lists and a recipe, which compiles only
# the files that we need and never runs the library's configure. etc/tasks/cross.sh has the verbs.
# A folder of the library's name, beside this file, is $OURS.
# shellcheck disable=SC2034 # cross.sh and release.sh read the lists.

# The slowest to compile are first, so that all cores finish together. astcenc is added on demand.
LIBRARIES=(sqlite3 zstd xml2 webp jpeg lcms2 microhttpd png z isal deflate xxhash jansson utf8proc
    plist gif minizip lzf stb iconv qrcodegen)

# Debian's source package, and the files in it that hold its licence. A package that Debian 12's
# mirrors lack names the release of Debian that has it.
declare -A LIBRARY_SOURCES=(
    [astcenc]="astc-encoder/trixie LICENSE.txt"
    [deflate]="libdeflate COPYING"
    [gif]="giflib COPYING"
    [iconv]="musl COPYRIGHT"
    [isal]="libisal LICENSE"
    [jansson]="jansson LICENSE"
    [jpeg]="libjpeg-turbo LICENSE.md README.ijg"
    [lcms2]="lcms2 COPYING"
    [lzf]="liblzf LICENSE"
    [microhttpd]="libmicrohttpd COPYING"
    [minizip]="zlib LICENSE"
    [plist]="libplist COPYING.LESSER"
    [png]="libpng1.6 LICENSE"
    [qrcodegen]="qr-code-generator/trixie Readme.markdown"
    [sqlite3]="sqlite3 LICENSE.md"
    [stb]="libstb LICENSE"
    [utf8proc]="utf8proc LICENSE.md"
    [webp]="libwebp COPYING PATENTS"
    [xml2]="libxml2 Copyright"
    [xxhash]="xxhash LICENSE"
    [z]="zlib LICENSE"
    [zstd]="libzstd LICENSE"
)

# Their source goes into each release.
LGPL_LIBRARIES=(microhttpd plist)

recipe_astcenc() {
    local header
    for header in mutex condition_variable functional; do cp "$OURS/one_thread.hpp" "$WORK/$header"; done
    headers . Source/astcenc.h
    compile -std=c++14 -O3 -fno-{exceptions,rtti,sized-deallocation,threadsafe-statics} \
        -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES Source/astcenc_*.cpp "$OURS/allocate.cpp"
    provides astcenc -lm
}

recipe_deflate() {
    headers . libdeflate.h
    compile -I. lib/*.c lib/{arm,x86}/*.c
    provides libdeflate
}

recipe_gif() {
    headers . gif_lib.h
    compile {dgif_lib,egif_lib,gif_err,gif_hash,gifalloc,openbsd-reallocarray}.c
    provides libgif
}

# A static glibc loads its converters from the machine it runs on, and Windows has no iconv.
recipe_iconv() {
    headers . "$OURS/iconv.h"
    headers iconv "$OURS/iconv.h"
    compile -I"$OURS" -DUTF8PROC_STATIC src/locale/iconv{,_close}.c
    provides iconv -lutf8proc
}

# A PNG needs none of its CRCs, so those are plain C. Its ARM assembly is only for Linux.
recipe_isal() {
    local files=(igzip/{igzip_base_aliases,proc_heap_base}.c)
    case $TARGET in
    *-x86_64)
        files=(igzip/{*_0[146],*multibinary,adler32_*,proc_heap,rfc1951_lookup}.asm
            igzip/igzip_{body,finish,icf_body_h1_gr_bt,icf_finish,deflate_hash}.asm)
        ;;
    linux-aarch64)
        files=(igzip/{aarch64/*,proc_heap_base}.c)
        compile -D__ASSEMBLY__ -Iinclude igzip/aarch64/*.S
        ;;
    esac
    headers isa-l include/{igzip_lib,types}.h
    compile -I{include,igzip} "${files[@]}" crc/crc{_base,64_base,_base_aliases}.c \
        igzip/{igzip,hufftables_c,encode_df,flatten_ll,huff_codes,adler32_base}.c \
        igzip/igzip_{base,icf_base,icf_body,inflate}.c
    provides libisal
}

recipe_jansson() {
    fill src/jansson_config.h.in jansson_config.h json_inline=inline \
        json_have_{long_long,localeconv,atomic_builtins}=1
    headers . src/jansson.h "$WORK/jansson_config.h"
    touch "$WORK/jansson_private_config.h"
    # Or Windows would get msvcrt's printf, which rounds some numbers another way.
    cp src/*.[ch] "$WORK"
    sed -i '/^#define v\?snprintf  *_/d' "$WORK/jansson_private.h"
    compile -DHAVE_{STDINT_H,UNISTD_H,FCNTL_H,SYS_TIME_H,GETTIMEOFDAY,GETPID,ATOMIC_BUILTINS} \
        -DUSE_{URANDOM,WINDOWS_CRYPTOAPI} "$WORK"/*.c
    provides jansson
}

recipe_jpeg() {
    local file simd=()
    fill jconfig.h.in jconfig.h JPEG_LIB_VERSION=62 VERSION="$VERSION" BITS_IN_JSAMPLE=8 \
        {D_ARITH_CODING,MEM_SRCDST}_SUPPORTED=1 WITH_SIMD=1
    fill jconfigint.h.in jconfigint.h 'INLINE=inline __attribute__((always_inline))' \
        THREAD_LOCAL=__thread SIZE_T=8
    fill jversion.h.in jversion.h
    fill simd/arm/neon-compat.h.in neon-compat.h HAVE_VLD1{_S16_X3,_U16_X2,Q_U8_X4}=1
    headers . {jpeglib,jerror,jmorecfg}.h "$WORK/jconfig.h"
    case $TARGET in
    *-x86_64) simd=(simd/x86_64/{*.asm,jsimd.c}) ;;
    *) simd=(simd/arm/*.c simd/arm/aarch64/*.c) ;;
    esac
    for file in j*.c "${simd[@]}"; do
        # The others are included by these, or belong to its programs.
        [[ $file =~ ext|565|-tj|jstdhuff|jcstest|jpegtran|jsimd_none|jcarith|trans ]] ||
            compile -DNEON_INTRINSICS -I. -Isimd/{nasm,x86_64,arm} "$file"
    done
    compile jdtrans.c
    provides libjpeg
}

recipe_lcms2() {
    headers . include/lcms2.h
    compile -Iinclude -DHAVE_GMTIME_"$([[ $EXE ]] && echo S || echo R)" src/*.c
    provides lcms2
}

recipe_lzf() {
    headers . lzf.h
    compile lzf_d.c
    provides liblzf
}

recipe_microhttpd() {
    headers . src/include/microhttpd.h
    compile -I"$OURS" -Isrc/include -DVERSION="\"$VERSION\"" \
        src/microhttpd/{connection,reason_phrase,daemon,internal,memorypool,response,sysfdsetsize}.c \
        src/microhttpd/{mhd_*,tsearch}.c
    provides libmicrohttpd ${EXE:+-lws2_32}
}

recipe_minizip() {
    headers . contrib/minizip/{unzip,ioapi}.h
    compile -I. contrib/minizip/{unzip,ioapi}.c
    provides minizip -lz
}

recipe_plist() {
    headers plist include/plist/plist.h
    compile -Isrc -Iinclude -Ilibcnary/include -D_GNU_SOURCE ${EXE:+-DWIN32} -DLIBPLIST_STATIC \
        "$([[ $EXE ]] && echo -U || echo -D)"HAVE_{MEMMEM,STRPTIME,GMTIME_R,LOCALTIME_R} \
        src/*.c libcnary/node*.c
    provides libplist-2.0
}

recipe_png() {
    local simd=(-DPNG_INTEL_SSE intel/*.c)
    [[ $TARGET == *-x86_64 ]] || simd=(arm/*.c)
    cp scripts/pnglibconf.h.prebuilt "$WORK/pnglibconf.h"
    headers . png.h pngconf.h "$WORK/pnglibconf.h"
    [[ $TARGET != macos-* ]] || simd+=(-fno-define-target-os-macros)
    compile "${simd[@]}" png{,error,get,mem,pread,r*,set,trans,w*}.c
    provides libpng -lz -lm
}

recipe_qrcodegen() {
    headers . c/qrcodegen.h
    compile c/qrcodegen.c
    provides qrcodegen
}

# Debian has the source as it is written, and not the one file that is made from it.
recipe_sqlite3() {
    MAKEFLAGS='' make -s -C "$WORK" -f "$PWD/main.mk" TOP="$PWD" BCC='cc -w' sqlite3.c >/dev/null
    headers . "$WORK/sqlite3.h"
    compile -O1 -DSQLITE_OMIT_{LOAD_EXTENSION,DEPRECATED,SHARED_CACHE,JSON} \
        -DSQLITE_DEFAULT_MEMSTATUS=0 -DHAVE_USLEEP "$WORK/sqlite3.c"
    provides sqlite3
}

recipe_stb() {
    headers . stb_{dxt,image,image_write}.h
}

recipe_utf8proc() {
    headers . utf8proc.h
    compile -DUTF8PROC_STATIC utf8proc.c
    provides libutf8proc -DUTF8PROC_STATIC
}

recipe_webp() {
    local file other_cpus='mips|msa|sse'
    [[ $TARGET != *-x86_64 ]] || other_cpus='mips|msa|neon|sse41'
    headers webp src/webp/{decode,demux,encode,mux_types,types}.h
    for file in src/{dec,demux,dsp,enc,utils}/*.c sharpyuv/*.c; do
        [[ $file =~ $other_cpus || ! -f $file ]] || compile -I. "$file"
    done
    provides libwebp -lm
    provides libwebpdemux -lm
}

recipe_xml2() {
    local major minor patch
    IFS=. read -r major minor patch <<<"$VERSION"
    mkdir "$WORK/libxml"
    fill include/libxml/xmlversion.h.in libxml/xmlversion.h VERSION="$VERSION" \
        LIBXML_VERSION_NUMBER=$((major * 10000 + minor * 100 + patch)) \
        WITH_{THREADS,TREE,OUTPUT,PUSH,SAX1,ICONV}=1
    headers libxml include/libxml/*.h
    headers libxml "$WORK/libxml/xmlversion.h"
    compile -I"$OURS" -DLIBXML_STATIC -D_REENTRANT \
        {SAX2,buf,chvalid,dict,encoding,entities,error,globals,hash,list,parser,parserInternals}.c \
        {threads,tree,uri,valid,xmlIO,xmlmemory,xmlsave,xmlstring}.c
    provides libxml-2.0 -DLIBXML_STATIC -liconv -lutf8proc -lm
}

recipe_xxhash() {
    headers . xxhash.h
    compile xxhash.c
    provides libxxhash
}

recipe_z() {
    local flags=()
    [[ $TARGET != macos-* ]] || flags=(-fno-define-target-os-macros)
    headers . zlib.h zconf.h
    compile "${flags[@]}" {adler32,compress,crc32,deflate,inf{fast,late,trees},trees,uncompr,zutil}.c
    provides zlib
}

recipe_zstd() {
    local assembly=()
    [[ $TARGET != linux-x86_64 ]] || assembly=(lib/decompress/*.S)
    headers . lib/zstd{,_errors}.h
    compile -DXXH_NAMESPACE=ZSTD_ lib/{common,compress,decompress}/*.c "${assembly[@]}"
    provides libzstd
}
