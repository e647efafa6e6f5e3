#!/usr/bin/env bats
# --help, the man page and bash's completion.
# bats file_tags=any-mpi

load helpers

commands() {
    rankfarm --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
}

options_of() {
    rankfarm "$1" --help | sed -n '/^Options:/,/^Example:/s/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' | sort
}

# offers WORD...: what a tab after the last word offers, or asks bash to find.
offers() {
    # shellcheck disable=SC2317 # called by the completion
    compopt() { echo "$2"; }
    # shellcheck source=farm/cli/completion.bash
    source "$BUILD/share/bash-completion/completions/rankfarm"
    COMP_WORDS=(rankfarm "$@") COMP_CWORD=$#
    { _rankfarm && printf '%s\n' "${COMPREPLY[@]}"; } | sort | xargs
}

@test "every command's help has an example and fits 80 columns" {
    (($(commands | wc -l) >= 7))
    for command in '' $(commands); do
        rankfarm ${command:+"$command"} --help >text
        grep -A1 '^Example:' text | grep -q "rankfarm $command"
        run -1 grep '.\{81\}' text
    done
}

@test "the man page renders without warnings, with every command's options in its section" {
    MANWIDTH=300 LC_ALL=C.UTF-8 man --warnings -l "$BUILD/share/man/man1/rankfarm.1" >page 2>warnings
    [[ ! -s warnings ]]
    for command in $(commands); do
        awk -v name="$command" '/^ ? ? ?[^ ]/ { on = $2 == name } on' page >section
        [[ -s section ]]
        for option in $(options_of "$command"); do
            [[ $option == --help ]] || grep -qE -- "$option\b" section
        done
    done
}

@test "completion offers the commands, and each one's options" {
    [[ $(offers '') == "$({ commands && printf '%s\n' --help --version; } | sort | xargs)" ]]
    for command in $(commands); do
        [[ $(offers "$command" --) == "$(options_of "$command" | xargs)" ]]
    done
    [[ $(offers rep) == 'replay report' && $(offers run a.R --retr) == '--retries --retry-failed' ]]
}

@test "completion offers choices, folders or files where each belongs" {
    [[ $(offers run --transport s) == 'shm site' && $(offers run --transport = t) == tcp ]]
    [[ $(offers run -o '') == dirnames && $(offers report x -o '') == default ]]
    [[ $(offers status '') == dirnames && $(offers run --fresh '') == default ]]
    [[ -z $(offers run --seed '') && $(offers run --seed = 1 '') == default ]]
    [[ $(offers script --ranks 4 s) == 'sge slurm' ]]
    [[ $(offers submit pbs -- ru) == run && $(offers submit pbs -- run --wall) == --walltime ]]
}
