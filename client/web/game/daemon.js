// Requests to the daemon: the one that served this module, unless the game names another.
import { download, downloadJson } from "./connection.js";

const MODULE = new URL(import.meta.url);
const TOKEN_FOLDER = /^\/t\/[^/]+/;

/** With no slash at its end. It holds the token, if the module was served under one. */
let root = MODULE.origin + (TOKEN_FOLDER.exec(MODULE.pathname)?.[0] ?? "");

/**
 * Says where the daemon is. A game that bundles this module calls it before the others.
 * @param {string | URL} address A whole URL, or a path on the page's own origin.
 */
export function useDaemon(address) {
    root = new URL(address, location.href).href.replace(/\/$/, "");
}

/** @param {string} path Below the daemon, unless it is a whole URL. */
export const locate = (path) => new URL(path.startsWith("/") ? root + path : path);

/**
 * The host is not compared, since one daemon answers to several.
 * @param {string} url
 * @returns {string} Its path below the daemon.
 */
export function routeOf(url) {
    const { pathname } = new URL(url, location.href);
    const folder = locate("/").pathname;
    if (folder !== "/" && pathname.startsWith(folder)) return pathname.slice(folder.length - 1);
    return pathname.replace(TOKEN_FOLDER, "");
}

/** @param {string} url */
export const fileOf = (url) => url.slice(url.lastIndexOf("/") + 1).split("?")[0];

/** @param {string} path */
export const getJson = (path) => downloadJson(locate(path));

/** @param {string} file */
export const getObject = (file) => download(locate(`/v1/objects/${file}`));
