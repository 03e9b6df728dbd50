// The Vite plugin's rules and failures, without a browser.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:http2";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { noise } from "./support/pictures.js";
import { ask, Game, until, VITE_COMMAND } from "./support/vite.js";

const ODD = `odd/it's "a\\b" \${1} <%41#?>.txt`;
const ART = { "hero/run_1.png": noise(1, 8, 8), "hero/run_2.png": noise(2, 8, 8), [ODD]: "odd" };
const SHEET = "@atlasd/v1/p/full/pixi/hero.json";
const MODULE = "@id/__x00__atlasd/pixi";
const WITHOUT_ENGINE = { rollupOptions: { external: ["pixi.js"] } };

/** @type {(context: import("node:test").TestContext, art?: Record<string, any>) => Game} */
function newGame(context, art = ART) {
    const game = new Game(art);
    context.after(() => game.close());
    return game;
}

/** @param {string} url */
const isGone = (url) => ask(url, "v1/access").then(() => false, () => true);

/** @param {string} daemon */
const storeOf = async (daemon) => JSON.parse((await ask(daemon, "v1/status")).text).store;

describe("Vite's server", () => {
    const game = new Game({ ...ART, "page.html": "<script>1</script>", "code.js": "1" });
    let url = "";
    before(async () => {
        game.write("atlasd.json", `{"origins": ["https://listed.test"]}`);
        game.write("tsconfig.json", "{}");
        const server = { cors: true, allowedHosts: [".team.test"] };
        ({ url } = await game.dev({}, { base: "/my game/", server }));
    });
    after(() => game.close());

    test("passes on sheets, pages, ranges and events", async () => {
        const sheet = await ask(url, SHEET);
        const headers = { "if-none-match": sheet.headers.etag };
        assert.equal((await ask(url, SHEET, { headers })).status, 304);
        const page = `@atlasd/v1/objects/${JSON.parse(sheet.text).meta.image}`;
        assert.equal((await ask(url, page, { headers: { range: "bytes=1-3" } })).text, "PNG");
        const odd = await ask(url, `@atlasd/v1/p/full/pixi/${encodeURIComponent(ODD)}`);
        assert.equal(odd.text, "odd");

        const events = await fetch(`${url}@atlasd/v1/p/full/events`);
        game.save("hero/run_1.png", noise(3, 8, 8));
        let heard = "";
        for await (const chunk of /** @type {any} */ (events.body))
            if ((heard += Buffer.from(chunk)).includes("hero/run_1.png")) break;
        assert.match(heard, /event: change/);
    });

    test("passes on a game's report, so that the dashboard knows how far it has come", async () => {
        const events = await fetch(`${url}@atlasd/v1/p/full/events?client=c0ffee`);
        const { revision } = JSON.parse((await ask(url, "@atlasd/v1/p/full/manifest")).text);
        const report = `@atlasd/v1/report?client=c0ffee&revision=${revision}&apply_us=4321`;
        assert.equal((await ask(url, report, { method: "POST" })).status, 204);
        assert.match((await ask(game.daemons[0], "v1/status")).text, /"apply_us": ?4321/);
        await events.body?.cancel();
    });

    test("passes on no other route, however it is spelt", async () => {
        const routes = ["", "index.html", "metrics", "v1/status", "v1/stop", "v1/access", "v1/sync"];
        routes.push("v1/p/full/explain/hero/run_1.png", "v1/p/full/costs", "v1/p/half/manifest");
        const ways = ["", "/", "t/x/", "v1/objects/../../", "v1/p/full/pixi/../../../../"];
        ways.push("v1/p/full/pixi/%2e%2e%2F..%2f../%2E./", "v1/p/full/manifest/", "%");
        for (const target of ways.flatMap((way) => routes.map((route) => way + route))) {
            const { status, text } = await ask(url, `@atlasd/${target}`);
            assert.ok(status === 400 || text.includes("only a game's assets"), target);
        }
        const twice = await ask(url, "@atlasd/v1/p/full/pixi/%252e%252e/explain/code.js");
        assert.match(twice.text, /has no file/);
        for (const target of ["@atlasd/v1/stop", SHEET])
            assert.equal((await ask(url, target, { method: "POST" })).status, 405);
    });

    test("keeps the daemon's rules for hosts, origins and proxies", async () => {
        /** @type {[Record<string, string>, number][]} */
        const cases = [
            [{ host: "192.0.2.7:5173", origin: "http://192.0.2.7:5173" }, 200],
            [{ host: "a.team.test" }, 200],
            [{ host: "[::1]:5173" }, 200],
            [{ host: "rebound.test", origin: "http://rebound.test" }, 403],
            [{ origin: "https://listed.test" }, 200],
            [{ origin: "https://other.test" }, 403],
            [{ origin: "null" }, 403],
            [{ "x-forwarded-for": "192.0.2.7" }, 401],
        ];
        for (const [headers, wanted] of cases) {
            const answer = await ask(url, SHEET, { headers });
            assert.equal(answer.status, wanted, JSON.stringify(headers));
            if (!headers.host) assert.notEqual(answer.headers["access-control-allow-origin"], "*");
        }
    });

    const skip = process.getuid?.() !== 0 && "only root can act as another user";
    test("refuses another user of the machine", { skip }, async () => {
        const script = `fetch(process.argv[1]).then((it) => console.log(it.status))`;
        const as = { uid: 65534, cwd: "/" };
        const { stdout } = await promisify(execFile)(process.execPath, ["-e", script, url + SHEET], as);
        assert.match(stdout, /401/);
    });

    test("keeps users' files inert", async () => {
        for (const name of ["page.html", "code.js"]) {
            const { headers } = await ask(url, `@atlasd/v1/p/full/pixi/${name}`);
            assert.equal(headers["content-type"], "application/octet-stream");
            assert.equal(headers["x-content-type-options"], "nosniff");
            assert.match(String(headers["content-security-policy"]), /^sandbox/);
        }
    });

    test("keeps the names and the module current", async () => {
        const types = path.join(game.folder, "atlasd-names.d.ts");
        const declares = () => existsSync(types) && readFileSync(types, "utf8").includes("new/a.png");
        assert.doesNotMatch((await ask(url, MODULE)).text, /new\.json/);
        game.save("new/a.png", noise(4, 4, 4));
        await until(declares);
        assert.match((await ask(url, MODULE)).text, /new\.json/);
        rmSync(path.join(game.art, "new"), { recursive: true });
        await until(() => !declares());
    });
});

describe("the daemon under Vite", () => {
    test("has a store of its own, keeps it over a restart, and ends with its server", async (t) => {
        const game = newGame(t);
        game.write("atlasd.json", `{"roots": ["art"], "store": "one", "listen": "0.0.0.0:0"}`);
        const servers = [await game.dev(), await game.dev()];
        const stores = await Promise.all(game.daemons.map(storeOf));
        assert.notEqual(stores[0], stores[1]);
        await game.ship({}, { build: WITHOUT_ENGINE });
        await servers[0].restart();
        assert.match(game.daemons[2], /^http:\/\/127\.0\.0\.1:/);
        assert.equal(await storeOf(game.daemons[2]), stores[0]);
        await Promise.all(servers.map((server) => server.close()));
        for (const daemon of game.daemons) assert.ok(await isGone(daemon));
    });

    test("ends when Vite is killed", async (t) => {
        const game = newGame(t);
        const config = "{ plugins: [atlasd()], optimizeDeps: { noDiscovery: true } }";
        game.write("vite.config.js", `import atlasd from "atlasd/vite"; export default ${config};`);
        const command = [VITE_COMMAND, "--host", "127.0.0.1", "--port", "0"];
        const child = spawn(process.execPath, command, { cwd: game.folder });
        t.after(() => child.kill("SIGKILL"));
        child.stdout.on("data", (text) => game.log.push(String(text)));
        await until(() => game.daemons.length > 0);
        assert.ok(!(await isGone(game.daemons[0])));
        child.kill("SIGKILL");
        await until(() => isGone(game.daemons[0]));
    });

    test("says why it cannot start, and when it has died", async (t) => {
        const game = newGame(t);
        await assert.rejects(game.dev({ art: "absent" }), /did not start.*\n.*art folder .*absent/);
        await assert.rejects(game.dev(/** @type {any} */ ({ roots: "art" })), /"roots" is no option/);
        const { url } = await game.dev();
        const lock = path.join(await storeOf(game.daemons[0]), "lock");
        process.kill(Number(readFileSync(lock, "utf8")), "SIGKILL");
        await until(() => game.log.some((line) => line.includes("atlasd has stopped (SIGKILL)")));
        assert.equal((await ask(url, SHEET)).status, 502);
    });

    test("require_token holds unless Vite is trusted, and then other origins still need it", async (t) => {
        const game = newGame(t);
        game.write("atlasd.json", `{"require_token": true}`);
        const { url } = await game.dev();
        assert.equal((await ask(url, SHEET)).status, 401);
        assert.doesNotMatch((await ask(url, MODULE)).text, /hero/);
        await until(() => game.log.some((line) => /require_token.*trustVite/.test(line)));

        const trusted = await game.dev({ trustVite: true }, { server: { allowedHosts: true } });
        assert.equal((await ask(trusted.url, SHEET)).status, 200);
        const origin = "http://localhost:1";
        assert.equal((await ask(trusted.url, SHEET, { headers: { origin } })).status, 401);
        const host = "rebound.test";
        assert.equal((await ask(trusted.url, SHEET, { headers: { host } })).status, 403);
    });

    test("the link to the dashboard can save edits, but only a terminal is shown it", async (t) => {
        const game = newGame(t);
        game.write("atlasd.json", `{"edit": true}`);
        const { isTTY } = process.stdout;
        t.after(() => (process.stdout.isTTY = isTTY));
        process.stdout.isTTY = false;
        await game.dev();
        process.stdout.isTTY = true;
        await game.dev({ trustVite: true });
        await game.dev();
        const tokens = game.daemons.map((link) => new URL(link).searchParams.get("token"));
        assert.deepEqual(tokens.slice(0, 2), [null, null]);
        const headers = { authorization: `Bearer ${tokens[2]}` };
        const edits = await ask(game.daemons[2], "v1/p/full/edits", { headers });
        assert.equal(JSON.parse(edits.text).has_token, true);
    });

    test("is served over https, where Vite checks no host", async (t) => {
        const game = newGame(t);
        const command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout -";
        const names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
        const pem = execFileSync("openssl", `${command} ${names}`.split(" "), { stdio: "pipe" });
        const { url } = await game.dev({}, { server: { https: { key: pem, cert: pem } } });
        const client = connect(url, { ca: pem });
        /** @param {object} headers */
        const status = async (headers) =>
            (await once(client.request({ ...headers }).resume(), "response"))[0][":status"];
        assert.equal(await status({ ":path": `/${SHEET}`, origin: new URL(url).origin }), 200);
        assert.equal(await status({ ":path": "/@atlasd/v1/p/full/events" }), 200);
        assert.equal(await status({ ":path": `/${SHEET}`, ":authority": "rebound.test" }), 403);
        client.destroy();
    });
});

describe("vite build", () => {
    test("ships hashed, lossless art where Vite is told to, and no hot reload", async (t) => {
        const game = newGame(t);
        const build = { ...WITHOUT_ENGINE, outDir: "site", assetsDir: "static" };
        const files = await game.ship({}, { base: "https://cdn.test/game/", build });
        const art = files.filter((name) => name.startsWith("static/atlasd/hashed/"));
        const kinds = art.map((name) => path.extname(name)).sort();
        assert.deepEqual(kinds, [".json", ".json", ".png", ".txt", ".webp"]);
        /** @param {string} extension */
        const read = (extension) =>
            readFileSync(`${game.folder}/site/${files.find((it) => it.endsWith(extension))}`, "utf8");
        assert.match(read(".webp"), /VP8L/);
        assert.match(read(".js"), /https:\/\/cdn\.test\/game\/static\/atlasd\//);
        assert.doesNotMatch(read(".js"), /v1\/|@atlasd|atlasd:mended|useDaemon/);
    });

    test("fails on a broken file and on a budget", async (t) => {
        const game = newGame(t, { ...ART, "hero/bad.png": "no picture" });
        await assert.rejects(game.ship({}, { build: WITHOUT_ENGINE }), /hero\/bad\.png/);
        game.write("main.js", "");
        await assert.rejects(game.ship(), /hero\/bad\.png/);
        rmSync(path.join(game.art, "hero/bad.png"));
        game.write("atlasd.json", `{"budgets": {"full": {"download_mib": 0.0001}}}`);
        await assert.rejects(game.ship(), /budget/);
    });

    const skip = !existsSync(new URL("../../node_modules/typescript", import.meta.url));
    test("fails on a wrong name that tsc could not yet know of", { skip }, async (t) => {
        const game = newGame(t);
        const compilerOptions = { module: "preserve", lib: ["es5"], types: [], skipLibCheck: true };
        game.write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["*.ts"] }));
        const lines = [
            `import type { AnimationName, FileName, FrameName } from "atlasd/names";`,
            `const right: [FileName, AnimationName] = [${JSON.stringify(ODD)}, "hero/run"];`,
            `const unrelated: number = "";`,
            `const wrong: FrameName = "hero/rnu_1.png";`,
        ];
        game.write("names.ts", lines.join("\n"));
        await assert.rejects(game.ship({}, { build: WITHOUT_ENGINE }), (/** @type {Error} */ error) => {
            assert.deepEqual([...new Set(error.message.match(/names\.ts\(\d/g))], ["names.ts(4"]);
            return true;
        });
    });
});
