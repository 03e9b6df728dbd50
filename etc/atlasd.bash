# shellcheck shell=bash
# Completion for atlasd and atlasctl. Commands, options and the kind of value that each option takes
# are read from --help.

_atlasd_bases="full half quarter android iphone standard hd ipad ipadhd"
_atlasd_keys="scale compressed texture container mipmaps max limit padding trim pot square rotate
    premultiply enlarge fidelity webp avif mesh"
_atlasd_textures="rgba8 rgba4444 rgb565 etc1 etc2 pvrtc4 astc4x4 astc6x6 astc8x8 bc1 bc3"
_atlasd_containers="png pkm pvr pvr2 pvr.ccz ktx png8 webp avif auto"
_atlasd_formats="native pixi phaser json libgdx starling cocos cocos2 pkgjson pkgjson-compact mkatlas c"
_atlasd_levels="error warning info debug"

# _atlasd_commands PROGRAM
_atlasd_commands() {
    "$1" --help 2>/dev/null | sed -nE '/^Commands:/,/^$/ s/^  ([a-z]+).*/\1/p'
}

# _atlasd_options PROGRAM [COMMAND]: a line for each option, such as "--store DIR".
_atlasd_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^  (-[a-z], )?(--[a-z-]+( [A-Z][A-Z:]*)?).*/\2/p'
}

# _atlasd_offer WORDS [SUFFIX]: completes what follows the last comma or equals sign.
_atlasd_offer() {
    local typed=${cur##*[,=]} kept=$cur
    # Readline replaces only what follows the last character that it breaks words at.
    [[ $COMP_WORDBREAKS != *=* ]] || kept=${kept##*=}
    mapfile -t COMPREPLY < <(compgen -W "$1" -P "${kept%"$typed"}" -S "${2-}" -- "$typed")
}

_atlasd_offer_profile() {
    compopt -o nospace # An override may follow.
    [[ $cur == *,* ]] || { _atlasd_offer "$_atlasd_bases"; return; }
    case ${cur##*,} in
    texture=* | compressed=*)
        case $(atlasd --version 2>/dev/null) in
        *"no ASTC"*) _atlasd_offer "${_atlasd_textures//astc?x?/}" ;;
        *) _atlasd_offer "$_atlasd_textures" ;;
        esac
        ;;
    container=*) _atlasd_offer "$_atlasd_containers" ;;
    fidelity=*) _atlasd_offer lossless ;;
    trim=* | pot=* | square=* | rotate=* | premultiply=* | enlarge=* | mipmaps=* | webp=* | avif=*)
        _atlasd_offer "yes no"
        ;;
    *=*) ;;
    *) _atlasd_offer "$_atlasd_keys" = ;;
    esac
}

# _atlasd_offer_value KIND: the kind is as --help spells it.
_atlasd_offer_value() {
    case $1 in
    FILE) _filedir ;;
    DIR) _filedir -d ;;
    P) _atlasd_offer_profile ;;
    F) _atlasd_offer "$_atlasd_formats" && compopt -o nospace ;;
    LEVEL) _atlasd_offer "$_atlasd_levels" ;;
    esac
}

# _atlasd_offer_operand PROGRAM COMMAND OPERANDS_SO_FAR
_atlasd_offer_operand() {
    case "${1##*/} $2 $3" in
    "atlasd import "*) _filedir tps ;;
    "atlasd "* | "atlasctl pull 0") _filedir -d ;;
    "atlasctl get 1") _filedir ;;
    esac
}

_atlasd() {
    local cur prev words cword split
    _init_completion -s -n : || return

    local program=${words[0]} command="" operands=0 option kind i
    __expand_tilde_by_ref program
    local -A kinds=()
    for ((i = 0; i < cword; i++)); do
        case $i:${words[i]} in
        0:*) ;;
        *:-*)
            [[ ! ${kinds[${words[i]}]-} ]] || ((++i))
            continue
            ;;
        *)
            [[ ! $command ]] || { ((++operands)) && continue; }
            command=${words[i]}
            kinds=()
            ;;
        esac
        while read -r option kind; do
            kinds[$option]=$kind
        done < <(_atlasd_options "$program" ${command:+"$command"})
    done

    if [[ $prev == -* && ${kinds[$prev]-} ]]; then
        _atlasd_offer_value "${kinds[$prev]}"
    elif [[ $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        _atlasd_offer "${!kinds[*]}"
    elif [[ ! $command ]]; then
        _atlasd_offer "$(_atlasd_commands "$program")"
    else
        _atlasd_offer_operand "$program" "$command" "$operands"
    fi
}

complete -F _atlasd atlasd atlasctl
