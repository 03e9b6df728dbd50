// Serves what a game needs of the daemon through Vite's server, and nothing else of it.
import { request as sendRequest } from "node:http";
import { pipeline } from "node:stream";
import { hostOf, isAllowedHost, isFromOtherUser } from "./access.js";

/** @typedef {import("node:http").IncomingMessage} Request */
/** @typedef {import("node:http").ServerResponse} Response */
/** @typedef {import("./daemon.js").Daemon} Daemon */

/** Below Vite's base. */
export const MOUNT = "@atlasd/";
export const TRUST_HINT =
    "To give the game's art to whoever can reach Vite, use atlasd({ trustVite: true }).";

const OBJECT = /^v1\/objects\/[0-9a-f]+[.\w@-]*$/;
const IN_PROFILE = /^(manifest$|events$|pixi\/|phaser\/)/;
/** Where a game says what it has applied, without which the dashboard cannot tell that it is behind. */
const REPORT = "v1/report";
const ARGUMENTS = ["apply_us", "atlases", "client", "format", "name", "revision", "since"];

const REQUEST_HEADERS = ["if-none-match", "if-range", "last-event-id", "range"];
/** For these the daemon wants the token: the request has come through yet another proxy. */
const FORWARDING_HEADERS = ["forwarded", "x-forwarded-for"];
const RESPONSE_HEADERS = [
    ...["accept-ranges", "cache-control", "content-length", "content-range", "content-type", "etag"],
    ...["access-control-allow-origin", "access-control-expose-headers", "retry-after"],
];
/** A user's file must not run, least of all in the game's own origin. */
const INERT = {
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
};

/**
 * What to ask the daemon for, if the route is allowed. The path is decoded once, as the daemon would,
 * and is encoded anew, so that the daemon sees just what was judged.
 * @param {string} target Below the mount.
 * @param {string} profile The only one, since each further one would be built.
 */
function allowedTarget(target, profile) {
    const [, encoded, query] = /^([^?]*)\??(.*)$/s.exec(target) ?? [];
    let path;
    try {
        path = decodeURIComponent(encoded);
    } catch {
        return undefined;
    }
    const parts = path.split("/");
    const folder = `v1/p/${profile}/`;
    const isInProfile = path.startsWith(folder) && IN_PROFILE.test(path.slice(folder.length));
    const startsSearch = /\.(shipped|verdict)$/.test(path);
    const isForGames = isInProfile || OBJECT.test(path) || path === REPORT;
    if (parts.includes("..") || startsSearch || !isForGames) return undefined;
    const kept = [...new URLSearchParams(query)].filter(([key]) => ARGUMENTS.includes(key));
    return `/${parts.map(encodeURIComponent).join("/")}?${new URLSearchParams(kept)}`;
}

/**
 * @param {Response} response
 * @param {number} status
 * @param {string} code
 * @param {string} message
 */
function refuse(response, status, code, message) {
    response.writeHead(status, { "content-type": "application/json", ...INERT });
    response.end(JSON.stringify({ error: { code, message } }));
}

/** @type {(headers: Request["headers"], names: string[]) => Request["headers"]} */
const pick = (headers, names) =>
    Object.fromEntries(names.filter((name) => name in headers).map((name) => [name, headers[name]]));

/**
 * The daemon judges any origin but the game's own, and would let in all that came with the token.
 * @param {Request} request
 * @param {Daemon} daemon
 */
function headersFor(request, daemon) {
    const { origin } = request.headers;
    const isForeign = origin !== undefined && origin.split("://")[1] !== hostOf(request);
    return {
        ...pick(request.headers, [...REQUEST_HEADERS, ...FORWARDING_HEADERS]),
        ...(isForeign ? { origin } : daemon.credentials),
    };
}

/**
 * @param {Request} request
 * @param {Response} response
 * @param {Daemon} daemon
 * @param {string} path
 */
function forward(request, response, daemon, path) {
    const headers = headersFor(request, daemon);
    const upstream = sendRequest(daemon.url, { path, headers, method: request.method, agent: false });
    upstream.on("response", (answer) => {
        if (answer.statusCode === 401) {
            answer.resume();
            refuse(response, 401, "bad_token", `the daemon wants its token. ${TRUST_HINT}`);
            return;
        }
        const passed = pick(answer.headers, RESPONSE_HEADERS);
        response.writeHead(answer.statusCode ?? 502, { ...passed, ...INERT, vary: "Origin" });
        pipeline(answer, response, () => {});
    });
    upstream.on("error", (error) => {
        if (response.headersSent) response.destroy();
        else refuse(response, 502, "no_daemon", `atlasd does not answer: ${error.message}`);
    });
    response.on("close", () => upstream.destroy());
    upstream.end();
}

/**
 * @param {import("vite").ResolvedConfig} config
 * @param {import("./options.js").Settings} settings
 * @param {() => Promise<Daemon>} getDaemon
 * @returns {import("vite").Connect.NextHandleFunction}
 */
export function createProxy(config, settings, getDaemon) {
    const mount = config.base + MOUNT;

    /** @type {(request: Request, response: Response, target: string) => Promise<unknown>} */
    async function answer(request, response, target) {
        // Vite's `cors` is for the game's code.
        for (const name of response.getHeaderNames())
            if (name.startsWith("access-control-")) response.removeHeader(name);
        const host = hostOf(request);
        if (!isAllowedHost(host, config.server))
            return refuse(response, 403, "bad_host", `list ${host} in Vite's server.allowedHosts`);
        const isReport = request.method === "POST" && target.startsWith(`${REPORT}?`);
        if (request.method !== "GET" && request.method !== "HEAD" && !isReport)
            return refuse(response, 405, "bad_method", "use GET or HEAD");
        const path = allowedTarget(target, settings.liveProfile);
        if (!path) {
            const message = `Vite passes on only a game's assets, in "${settings.liveProfile}"`;
            return refuse(response, 404, "not_found", message);
        }
        if (!settings.trustsVite && (await isFromOtherUser(request)))
            return refuse(response, 401, "bad_token", `Vite is another user's. ${TRUST_HINT}`);
        const daemon = await getDaemon();
        if (!request.socket.destroyed) forward(request, response, daemon, path);
    }

    return (request, response, next) => {
        const url = request.originalUrl ?? request.url ?? "";
        if (url.startsWith(mount)) answer(request, response, url.slice(mount.length)).catch(next);
        else next();
    };
}
