# Bash completion for tocsin. Commands, options and choices come from the program's own --help.

_tocsin() {
    local program=$1 current=$2 previous=$3 path=() word top_help help words
    top_help=$("$program" --help 2>/dev/null) || return
    help=$top_help
    local list_commands='/^Subcommands:/,/^$/ s/^  \([a-z][a-z-]*\).*/\1/p'

    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if sed -n "$list_commands" <<<"$help" | grep -qxF -- "$word"; then
            path+=("$word")
            help=$("$program" "${path[@]}" --help 2>/dev/null)
        fi
    done

    # Bash splits --option=value into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    # An option's line shows its value, as in "  --sharing kernel|global|isolated=kernel".
    local value
    value=$(awk -v option="$previous" \
        'index($0, "  " option " " $2) == 1 && option ~ /^--/ { print $2; exit }' \
        <<<"$help"$'\n'"$top_help")

    if [[ $value ]]; then
        words=$(tr '|' '\n' <<<"${value%%=*}" | grep -x '[a-z][a-z0-9-]*')
    elif [[ $current == -* ]]; then
        words=$(sed -n 's/^  \(-.,\)\?\(--[a-z0-9-]*\).*/\2/p' <<<"$help"$'\n'"$top_help" | sort -u)
    else
        words=$(sed -n "$list_commands" <<<"$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Where nothing is offered, bash completes file names.
complete -o default -F _tocsin tocsin
