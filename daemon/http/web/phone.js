// A QR code that opens this dashboard on a phone.
import { el, fill } from "./dom.js";
import { requestWithToken } from "./requests.js";
import { askForToken, knownToken } from "./token.js";

const MODULE_PIXELS = 5;
/** The light margin that the standard asks for, in modules. */
const QUIET_ZONE = 4;
/** To a phone, these hosts are not this machine. The last is an Android emulator's name for it. */
const ONLY_HERE = /^((.*\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|10\.0\.2\.2)$/;

/**
 * This page's own address is first. Behind a proxy or in a container, the daemon does not know it.
 * @param {string[]} urls The daemon's.
 */
const reachable = (urls) =>
    [...new Set([location.origin, ...urls])].filter(
        (url) => !ONLY_HERE.test(new URL(url).hostname),
    );

/** @type {(rows: string[], origin: string) => HTMLElement} */
function drawCode(rows, origin) {
    const side = (rows.length + 2 * QUIET_ZONE) * MODULE_PIXELS;
    const ariaLabel = `A QR code of ${origin}, with the token`;
    const canvas = el("canvas", { width: side, height: side, role: "img", ariaLabel });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(MODULE_PIXELS, MODULE_PIXELS);
    context.fillStyle = "white";
    context.fillRect(0, 0, side, side);
    context.fillStyle = "black";
    for (const [y, row] of rows.entries())
        for (const [x, module] of [...row].entries())
            if (module === "1") context.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
    return canvas;
}

/** @param {string} url The daemon's, on this machine. */
function adviceFor(url) {
    const port = new URL(url).port || "80";
    return [
        el(
            "p",
            {},
            "A phone cannot reach this daemon, which listens only on this machine. ",
            "Join the phone's network, and start it again with:",
        ),
        el("pre", {}, `--listen 0.0.0.0:${port}`),
        el("p", { className: "muted" }, "Or, for Android over USB, leave it as it is and run:"),
        el("pre", {}, `adb reverse tcp:${port} tcp:${port}`),
    ];
}

/** @type {(panel: HTMLElement, store: import("./store.js").Store) => void} */
export function mount(panel, store) {
    const body = el("div");
    const picker = el("select");
    picker.ariaLabel = "Address for the phone";
    picker.onchange = update;
    panel.append(el("div", { id: "phone" }, el("h2", {}, "Open on a phone"), picker, body));
    let shown = "";

    /** @param {string} origin */
    async function codeFor(origin) {
        const reason = "The QR code holds it.";
        if (!knownToken()) {
            const onclick = () => askForToken(reason).then(update);
            return [
                el(
                    "p",
                    { className: "muted" },
                    "The code holds the token, which this tab was not given.",
                ),
                el("button", { onclick }, "Enter the token"),
            ];
        }
        const url = `/v1/qr?origin=${encodeURIComponent(origin)}`;
        const answer = await requestWithToken(url, { reason, cache: "no-store" });
        return [
            drawCode(JSON.parse(await answer.body.text()).rows, origin),
            el(
                "p",
                { className: "muted" },
                `It opens ${origin} and holds the token, so show it only to your team. `,
                "The phone must be on the same network, and this machine's firewall must let it in.",
            ),
        ];
    }

    async function update() {
        const { status } = store;
        if (!status) shown = "";
        if (!status || panel.hidden) return;
        const origins = reachable(status.urls);
        if (origins.join() !== [...picker.options].map(({ value }) => value).join())
            fill(picker, ...origins.map((value) => el("option", { value }, value)));
        picker.hidden = origins.length < 2;
        const wanted = `${picker.value} ${knownToken()}`;
        if (wanted === shown) return;
        shown = wanted;
        const parts = origins.length
            ? await codeFor(picker.value).catch((error) => {
                  if (!error.status) shown = "";
                  return [el("p", { className: "muted" }, error.message)];
              })
            : adviceFor(status.urls[0]);
        if (!shown || wanted === shown) fill(body, ...parts);
    }

    store.on("status", update);
    store.on("view", update);
}
