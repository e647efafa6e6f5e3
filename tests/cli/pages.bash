# shellcheck shell=bash
# For the tests that run what the manual shows.

# blocks PAGE LANGUAGE: prints the page's code in that language. PAGE is relative to the project.
blocks() {
    awk -v fence="\`\`\`$2" '/^```/ { inside = !inside && $0 == fence; next } inside' "$ROOT/$1"
}

# follow PAGE: runs the page's sh blocks as one script and then its r blocks as another, here, with
# the project's examples/ at hand. Stops at the first command that fails.
follow() {
    ln -sfn "$ROOT/examples" examples
    blocks "$1" sh >page.sh
    blocks "$1" r >page.R
    bash -e page.sh && Rscript page.R
}
