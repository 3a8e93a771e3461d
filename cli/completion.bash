# Bash completion for rigsim. `rigsim --bash-completion` prints this, and then _rigsim_words, which lists
# the commands, the scenario keys, and each command's flags without a value (switches) and with one (options).

# _rigsim_names PROGRAM LIST...
_rigsim_names() {
    local list
    for list in "${@:2}"; do
        "$1" list "$list" --csv 2>/dev/null | sed '1d; s/,.*//'
    done
}

# _rigsim_clusters PROGRAM WORD keeps the count that WORD starts with, as in 8xa100.
_rigsim_clusters() {
    local count=
    if [[ $2 =~ ^[0-9]+x ]]; then
        count=${BASH_REMATCH[0]}
    fi
    _rigsim_names "$1" devices systems | sed "s/^/$count/"
}

# Offers nothing where a file is wanted, which leaves the word to bash.
_rigsim() {
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]}
    local previous=${COMP_WORDS[COMP_CWORD - 1]} choices='' lists
    if ((COMP_CWORD == 1)); then
        choices="$(_rigsim_words commands) help --help --version"
    elif [[ $command == help ]]; then
        choices=$(_rigsim_words commands)
    elif [[ " $(_rigsim_words "$command-options")" == *" $previous "* ]]; then
        case $previous in
        --model) choices=$(_rigsim_names "$program" models) ;;
        --gpu) choices=$(_rigsim_names "$program" devices) ;;
        --cluster) choices=$(_rigsim_clusters "$program" "$word") ;;
        --set | --vary)
            choices=$(_rigsim_words keys)
            compopt -o nospace 2>/dev/null
            ;;
        esac
    elif [[ $word == -* ]]; then
        choices="$(_rigsim_words "$command-switches") $(_rigsim_words "$command-options")"
    elif [[ $command == list ]]; then
        choices=$(_rigsim_words lists)
    elif [[ $word =~ ^[0-9]+x && ($command == compare || $command == show) ]]; then
        choices=$(_rigsim_clusters "$program" "$word")
    elif [[ $command == show ]]; then
        read -r -a lists <<<"$(_rigsim_words lists)"
        choices=$(_rigsim_names "$program" "${lists[@]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _rigsim rigsim
