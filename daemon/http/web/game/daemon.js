// Requests to the daemon that served this module, with the token that it was served under.
import { download, downloadJson } from "./connection.js";

const MODULE = new URL(import.meta.url);
const TOKEN_FOLDER = /^\/t\/[^/]+/.exec(MODULE.pathname)?.[0] ?? "";

/** @param {string} path Below the daemon, unless it is a whole URL. */
export const locate = (path) => new URL(path.startsWith("/") ? TOKEN_FOLDER + path : path, MODULE);

/** @param {string} url */
export const fileOf = (url) => url.slice(url.lastIndexOf("/") + 1).split("?")[0];

/** @param {string} path */
export const getJson = (path) => downloadJson(locate(path));

/** @param {string} file */
export const getImage = async (file) =>
    createImageBitmap(await download(locate(`/v1/objects/${file}`)));
