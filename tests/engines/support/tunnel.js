// A relay in front of the daemon, whose connections can be cut or go silent.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * @param {import("node:test").TestContext} t
 * @param {string} daemon Its URL.
 */
export async function openTunnel(t, daemon) {
    /** @type {import("node:net").Socket[]} */
    const sockets = [];
    /** @type {"open" | "silent" | "cut"} What a new connection meets. */
    let state = "open";
    const server = createServer((near) => {
        sockets.push(near.on("error", () => {}));
        if (state === "cut") near.destroy();
        if (state !== "open") return;
        const far = connect(Number(new URL(daemon).port), "127.0.0.1");
        sockets.push(far.on("error", () => near.destroy()));
        near.pipe(far).pipe(near);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const destroy = () => sockets.splice(0).forEach((it) => it.destroy());
    t.after(() => {
        server.close();
        destroy();
    });
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    /** Those that are open carry nothing ever again, and do not close. */
    const silence = () => sockets.forEach((it) => it.unpipe());
    return {
        url: `http://127.0.0.1:${port}`,
        silence,
        /** New connections are silent too. */
        swallow() {
            state = "silent";
            silence();
        },
        cut() {
            state = "cut";
            destroy();
        },
        restore: () => void (state = "open"),
    };
}
