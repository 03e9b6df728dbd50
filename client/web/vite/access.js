// Who may have the art from Vite's server. The daemon sees only the proxy, so the checks that it
// would make of the host and the user are made here, and depend on no middleware of Vite's.
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";

/** @typedef {import("node:http").IncomingMessage} Request */

const [USER_COLUMN, INODE_COLUMN] = [7, 9];

/** @type {WeakMap<object, Promise<boolean>>} */
const strangers = new WeakMap();

/**
 * HTTP/2 has no Host header.
 * @param {Request} request
 */
export const hostOf = ({ headers }) => String(headers[":authority"] ?? headers.host ?? "");

/**
 * Any other name may be that of a web page, which has pointed it at this machine. Vite itself checks
 * none under https or `allowedHosts: true`.
 * @param {string} host With any port.
 * @param {import("vite").ResolvedServerOptions} server
 */
export function isAllowedHost(host, server) {
    const [, bracketed, plain] = /^(?:\[(.+)\]|([^:]+))(?::\d+)?$/.exec(host.toLowerCase()) ?? [];
    if (!plain) return isIP(bracketed ?? "") === 6;
    const allowed = [
        ".localhost",
        ...(Array.isArray(server.allowedHosts) ? server.allowedHosts : []),
        ...(typeof server.host === "string" ? [server.host] : []),
    ].map((name) => name.toLowerCase());
    return (
        isIP(plain) === 4 ||
        allowed.some((name) => (name.startsWith(".") ? `.${plain}`.endsWith(name) : plain === name))
    );
}

/** @param {import("node:net").Socket} socket */
async function lookUpStranger({ localPort, remotePort, remoteAddress }) {
    const portOf = (/** @type {string} */ address) => parseInt(address?.split(":")[1], 16);
    // Each table takes milliseconds to read.
    for (const table of remoteAddress?.includes(".") ? ["tcp", "tcp6"] : ["tcp6"]) {
        const owners = (await readFile(`/proc/net/${table}`, "latin1").catch(() => ""))
            .split("\n")
            .map((row) => row.trim().split(/\s+/))
            .filter(([, from, to]) => portOf(from) === remotePort && portOf(to) === localPort)
            // A socket that is closed has no inode, and no owner any more.
            .flatMap((row) => (row[INODE_COLUMN] === "0" ? [] : Number(row[USER_COLUMN])));
        if (owners.length > 0) return owners.some((id) => id !== 0 && id !== process.getuid?.());
    }
    return false;
}

/**
 * Whether the connection is from this machine, but neither from this user nor from root. Only Linux
 * can say.
 * @param {Request & { stream?: { session?: object } }} request
 */
export function isFromOtherUser(request) {
    const connection = request.stream?.session ?? request.socket;
    if (!strangers.has(connection)) strangers.set(connection, lookUpStranger(request.socket));
    return strangers.get(connection);
}
