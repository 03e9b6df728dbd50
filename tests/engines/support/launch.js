// Starts the browser that BROWSER_ENGINE names: Chromium, or Firefox.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium, firefox } from "playwright-core";

const engine = process.env.BROWSER_ENGINE ?? "chromium";
assert.match(engine, /^(chromium|firefox)$/, "BROWSER_ENGINE");

export const isFirefox = engine === "firefox";

/** @param {string} program */
function findOnPath(program) {
    const folders = process.env.PATH?.split(path.delimiter);
    return folders?.map((folder) => path.join(folder, program)).find(existsSync);
}

/**
 * What is behind a browser or a page. Playwright has no public way to its BiDi sessions.
 * @param {object} handle
 */
export const internalsOf = (handle) => Reflect.get(handle, "_connection").toImpl(handle);

function launchChromium() {
    return chromium.launch({
        executablePath: process.env.CHROMIUM ?? findOnPath("chromium"),
        args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
    });
}

async function launchFirefox() {
    // This channel speaks WebDriver BiDi. The default one needs Playwright's own build.
    const browser = await firefox.launch({
        channel: "moz-firefox",
        executablePath: process.env.FIREFOX ?? findOnPath("firefox-esr"),
        firefoxUserPrefs: {
            // With no names resolved but localhost, none of its services can call home.
            "network.dns.disabled": true,
            "network.captive-portal-service.enabled": false,
            "network.trr.mode": 5,
            "dom.push.connection.enabled": false,
            "dom.w3c_touch_events.enabled": 1,
        },
    });
    // Playwright sets a colour scheme on every context, by a command that the ESR lacks.
    const session = internalsOf(browser)._browserSession;
    const send = session.send.bind(session);
    session.send = async (/** @type {string} */ method, /** @type {object} */ parameters) =>
        method === "emulation.setMediaFeaturesOverride" ? {} : send(method, parameters);
    return browser;
}

export const launch = isFirefox ? launchFirefox : launchChromium;
