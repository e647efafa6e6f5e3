# shellcheck shell=bash
# A real browser for the report's tests: Chromium, driven on loopback by the WebDriver protocol.

# driver METHOD PATH [JSON]: prints the answer's value, and fails if it is an error.
driver() {
    curl --silent --show-error --noproxy '*' --max-time 90 --request "$1" --data "${3:-{\}}" \
        "$DRIVER$2" | jq -r '.value | if type == "object" and has("error") then error(.message) else . end'
}

start_browser() {
    command -v chromedriver >/dev/null || return 0
    local log=$BATS_FILE_TMPDIR/driver.log port
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update
        "--user-data-dir=$BATS_FILE_TMPDIR/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)
    chromedriver --port=0 >"$log" 2>&1 3>&- &
    export DRIVER_PID=$! DRIVER
    await grep -q 'started successfully' "$log"
    port=$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' "$log")
    DRIVER=http://127.0.0.1:$port/session
    DRIVER+=/$(driver POST "" "$(printf '%s\n' "${flags[@]}" | jq -Rn '{capabilities: {alwaysMatch: {
        "goog:chromeOptions": {args: [inputs]}, "goog:loggingPrefs": {browser: "SEVERE"}}}}')" | jq -r .sessionId)
}

stop_browser() {
    [[ ${DRIVER_PID-} ]] || return 0
    driver DELETE "" >/dev/null || true
    kill "$DRIVER_PID"
}

# js BODY [ARGUMENT]: prints what the function returns, once the page has been drawn.
js() {
    driver POST /execute/async "$(jq -n --arg body "$1" --arg argument "${2-}" '{args: [$argument], script: "
        const [argument, done] = arguments;
        const frame = () => new Promise(requestAnimationFrame);
        frame().then(frame).then(frame).then(() => { \($body) }).then(done, (e) => done({error: 1, message: String(e)}))"}')"
}

# visit FILE [WIDTH]
visit() {
    driver POST /goog/cdp/execute "$(jq -n --argjson width "${2:-1200}" '{cmd: "Emulation.setDeviceMetricsOverride",
        params: {width: $width, height: 900, deviceScaleFactor: 1, mobile: ($width < 600)}}')" >/dev/null
    driver POST /url "$(jq -n --arg url "file://$(realpath "$1")" '{url: $url}')" >/dev/null
}

# shown [SELECTOR]: prints the visible text of all that match. Fails if a script of the page did.
shown() {
    js 'return [...document.querySelectorAll(argument)].filter((node) => node.checkVisibility())
        .map((node) => node.innerText).join("\n")' "${1:-body}"
    driver POST /se/log '{"type": "browser"}' | jq -e 'if . == [] then empty else error end' || (($? == 4))
}

# point mouse|touch SELECTOR [SHARE] [press]: moves to that share of the element's width.
point() {
    local place
    place=$(js "const node = document.querySelector(argument);
        node.scrollIntoView({block: 'center'});
        const box = node.getBoundingClientRect();
        return {x: Math.round(box.left + box.width * ${3:-0.5}), y: Math.round(box.top + box.height / 2)}" "$2")
    driver POST /actions "$(jq --arg type "$1" --arg press "${4-}" '{actions: [{type: "pointer", id: $type,
        parameters: {pointerType: $type}, actions: ([. + {type: "pointerMove"}] +
        if $press == "" then [] else [{type: ("pointerDown", "pointerUp"), button: 0}] end)}]}' <<<"$place")" >/dev/null
}

click() {
    point mouse "$1" 0.5 press
}

# keys TEXT: types it where the focus is. WebDriver's names for other keys follow.
keys() {
    driver POST /actions "$(jq -n --arg text "$1" '{actions: [{type: "key", id: "keys",
        actions: [($text | explode[] | [.] | implode) as $key | {type: ("keyDown", "keyUp"), value: $key}]}]}')" >/dev/null
}

# shellcheck disable=SC2034 # for the tests
TAB=$'\xee\x80\x84' ENTER=$'\xee\x80\x87' END=$'\xee\x80\x90' HOME_KEY=$'\xee\x80\x91' RIGHT=$'\xee\x80\x94'

# tab_to SELECTOR: presses Tab until such an element has the focus.
tab_to() {
    for _ in {1..40}; do
        keys "$TAB"
        [[ $(js 'return document.activeElement.matches(argument)' "$1") == false ]] || return 0
    done
    return 1
}
