# shellcheck shell=bash
# Brings into use what tests/setup-conda installed, if anything.

conda_folder=$(realpath -m "${RANKFARM_CONDA:-$(dirname "${BASH_SOURCE[0]}")/../build-conda}")
# shellcheck source=/dev/null
[[ ! -f $conda_folder/activate ]] || source "$conda_folder/activate"
