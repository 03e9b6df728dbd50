// Who may have the art from Vite's server. The daemon sees only the proxy, so the checks that it
// would make of the host and the user are made here, and depend on no middleware of Vite's.
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";

/** @typedef {import("node:http").IncomingMessage} Request */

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
async function lookUpStranger({ localPort, remotePort }) {
    const tables = await Promise.all(
        ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "latin1").catch(() => "")),
    );
    const portOf = (/** @type {string} */ address) => parseInt(address?.split(":")[1], 16);
    return tables
        .flatMap((table) => table.split("\n"))
        .map((row) => row.trim().split(/\s+/))
        .filter(([, from, to]) => portOf(from) === remotePort && portOf(to) === localPort)
        .some((row) => ![0, process.getuid?.()].includes(Number(row[7])));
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
