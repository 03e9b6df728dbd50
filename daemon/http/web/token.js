// The token that this tab was given, and the form that asks for it. Most requests use the cookie.
// The daemon also puts this file into the page with which it refuses, so it imports nothing.

/** Marks an address that was tried again with the cookie. */
const RETRIED = "retried";

/** It lasts as long as the tab. Any longer, and the next program on this port could read it. */
export const knownToken = () => sessionStorage.getItem("token");
export const forgetToken = () => sessionStorage.removeItem("token");

/** @param {string} text A token, or any address that holds one. */
const tokenIn = (text) => /(?:^\s*(?=[\w-]+\s*$)|[?&]token=|\/t\/)([\w-]+)/.exec(text)?.[1];

function addressWithoutToken() {
    const url = new URL(`/${location.search}`, location.origin);
    url.searchParams.delete("token");
    return url;
}

/** Moves it out of the address bar, which gets shown, bookmarked and pasted. */
export function takeToken() {
    const token = tokenIn(location.pathname + location.search);
    if (!token) return;
    sessionStorage.setItem("token", token);
    history.replaceState(null, "", addressWithoutToken());
}

/**
 * Keeps it if it is right. The daemon then sets the cookie too.
 * @param {string} text
 * @returns {Promise<string>} What is wrong, if anything.
 */
async function offer(text) {
    const token = tokenIn(text);
    if (!token) return "That is neither a token nor an address with one.";
    const options = { cache: /** @type {const} */ ("no-store"), signal: AbortSignal.timeout(9000) };
    const answer = await fetch(`/v1/token?token=${token}`, options).catch(() => undefined);
    if (answer?.status === 401) return "That is not this daemon's token.";
    if (!answer?.ok) return "The daemon does not answer.";
    sessionStorage.setItem("token", token);
    return "";
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function add(parent, tag, properties = {}) {
    const element = parent.appendChild(document.createElement(tag));
    Object.assign(element, properties);
    return element;
}

/**
 * Gives the row of its buttons.
 * @type {(parent: Element, reason: string, onAccepted: () => void) => HTMLElement}
 */
function addForm(parent, reason, onAccepted) {
    const form = add(parent, "form", { className: "token-form" });
    add(form, "h2", { textContent: "atlasd needs its token" });
    add(form, "p", { textContent: reason });
    const row = add(form, "div", { className: "toolbar" });
    const field = add(row, "input", {
        type: "password",
        ariaLabel: "Token",
        placeholder: "The token, or an address with it",
        autocomplete: "off",
        required: true,
        autofocus: true,
    });
    add(row, "button", { textContent: "Continue" });
    const problem = add(form, "p", { role: "alert" });
    const advice = {
        "On the daemon's machine, this prints an address with the token:": "atlasctl url",
        "If atlasd was started with --token-file, the token is what that file holds:":
            "atlasctl url --token-file FILE",
    };
    for (const [text, command] of Object.entries(advice)) {
        add(form, "p", { className: "muted", textContent: text });
        add(form, "pre", { textContent: command });
    }
    form.onsubmit = async (event) => {
        event.preventDefault();
        problem.textContent = await offer(field.value);
        if (problem.textContent) field.select();
        else onAccepted();
    };
    return row;
}

/** @type {Promise<string | null> | undefined} */
let question;

/**
 * Gives a token that the daemon has accepted, or null if the user declines.
 * @param {string} reason
 * @param {AbortSignal} [signal] Withdraws the question.
 */
export function askForToken(reason, signal) {
    return (question ??= new Promise((resolve) => {
        const dialog = add(document.body, "dialog", { ariaLabel: "The daemon's token" });
        const close = () => dialog.close();
        const row = addForm(dialog, reason, close);
        add(row, "button", { type: "button", textContent: "Cancel", onclick: close });
        signal?.addEventListener("abort", close);
        dialog.onclose = () => {
            dialog.remove();
            question = undefined;
            resolve(knownToken());
        };
        dialog.showModal();
    }));
}

/** All that the page of a refusal does. */
export async function showRefusal() {
    const url = addressWithoutToken();
    const wasRetried = url.searchParams.has(RETRIED);
    url.searchParams.set(RETRIED, "");
    const enter = () => location.replace(url);
    // A browser holds back the cookie from a link on another site, and from a reload after one.
    const answer = await fetch("/v1/access", { cache: "no-store" }).catch(() => undefined);
    if (answer?.ok && !wasRetried) return enter();
    const reason = tokenIn(location.pathname + location.search)
        ? "The one in this address is wrong, or has been replaced."
        : "This browser has not been given it, or keeps no cookies.";
    history.replaceState(null, "", addressWithoutToken());
    addForm(document.body, reason, enter);
}
