# shellcheck shell=bash
# Completion for rankfarm. The table at the end says what follows each "COMMAND" and each
# "COMMAND OPTION": nothing, a choice as in a|b, a DIR, TEXT that cannot be completed, or a file.

declare -gA _rankfarm_table

_rankfarm() {
    local word=${COMP_WORDS[COMP_CWORD]} command='' option='' operands=0 takes key words=()
    for key in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $key == = ]]; then # bash splits words there
            option=${option:-=}
        elif [[ $option ]]; then
            option=''
        elif [[ -z $command ]]; then
            command=$key
        elif [[ $key == -- && $command == s@(cript|ubmit) ]]; then
            command='' operands=0
        elif [[ $key != -* ]]; then
            operands=$((operands + 1))
        elif [[ ${_rankfarm_table["$command $key"]-} ]]; then
            option=$key
        fi
    done
    [[ $word != = ]] || word=''

    if [[ -z $command ]]; then
        words=(--help --version)
        for key in "${!_rankfarm_table[@]}"; do [[ $key == *' '* ]] || words+=("$key"); done
    elif [[ $option ]]; then
        takes=${_rankfarm_table["$command $option"]-TEXT}
    elif [[ $word == -* ]]; then
        for key in "${!_rankfarm_table[@]}"; do
            [[ $key != "$command --"* ]] || words+=("${key#* }")
        done
    elif ((operands == 0)); then
        takes=${_rankfarm_table["$command"]-}
    fi

    COMPREPLY=()
    [[ ${takes-} != *'|'* ]] || IFS='|' read -ra words <<<"$takes"
    if ((${#words[@]})); then
        mapfile -t COMPREPLY < <(compgen -W "${words[*]}" -- "$word")
    elif [[ ${takes-} == DIR ]]; then
        compopt -o dirnames
    elif [[ ${takes-} != TEXT ]]; then
        compopt -o default
    fi
}

complete -F _rankfarm rankfarm
