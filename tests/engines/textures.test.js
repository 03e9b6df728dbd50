// Pages in GPU formats: what each engine format takes, and that the engines draw them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { openPage, readCanvas } from "./support/browser.js";
import { noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

const MEAN_TOLERANCE = 3;

/** Gentle ramps, which every format holds well, with a hole and a translucent side. */
function ramps(side = 40) {
    const data = Buffer.alloc(side * side * 4);
    for (let y = 0; y < side; y++) {
        for (let x = 0; x < side; x++) {
            const isHole = x >= 8 && x < 20 && y >= 12 && y < 30;
            const alpha = isHole ? 0 : x < 28 ? 255 : 128;
            data.set([40 + 3 * x, 200 - 3 * y, 120, alpha], (y * side + x) * 4);
        }
    }
    return { width: side, height: side, data };
}
const ART = ramps();

/** @type {(data: Buffer, i: number) => number} */
const premultiplied = (data, i) => (i % 4 === 3 ? data[i] : (data[i] * data[i | 3]) / 255);

/** @param {import("./support/pictures.js").Picture} canvas */
function assertShowsArt(canvas) {
    let sum = 0;
    for (let i = 0; i < ART.data.length; i++) {
        const at = Math.floor(i / (ART.width * 4)) * canvas.width * 4 + (i % (ART.width * 4));
        sum += Math.abs(premultiplied(canvas.data, at) - premultiplied(ART.data, i));
    }
    const mean = sum / ART.data.length;
    assert.ok(mean <= MEAN_TOLERANCE, `channels are off by ${mean} on average`);
}

describe("GPU textures", () => {
    const project = new Project({
        "hero/a.png": ART,
        "marked/b.png": ART,
        "wall/c.png": noise(1, 16, 16),
        "atlasd.json": JSON.stringify({ rules: [{ glob: "b.png", compression: "yes" }] }),
    });
    before(() => project.serve());
    after(() => project.close());

    /** @param {string} path */
    const get = (path) => fetch(`${project.url}/v1/p/${path}`);
    /** @param {string} path */
    const text = async (path) => (await get(path)).text();
    /** @param {string} path */
    const json = async (path) => (await get(path)).json();

    for (const [engine, overrides] of [
        ["pixi", "etc2"],
        ["pixi", "astc4x4"],
        ["pixi", "bc3"],
        ["pixi", "etc2,mipmaps=yes"],
        ["phaser", "etc2"],
    ]) {
        test(`${engine} draws KTX in ${overrides}`, async (context) => {
            if (overrides.startsWith("astc") && process.env.ATLASD_HAS_ASTC === "") {
                context.skip("atlasd was built without libastcenc");
                return;
            }
            const profile = `full,texture=${overrides}`;
            assert.match(await text(`${profile}/${engine}/hero.json`), /\.ktx"/);
            const page = await openPage(context);
            await page.evaluate(
                async ([module, start, daemon, name]) => {
                    const game = await (await import(module))[start](daemon, name);
                    game.show("hero/a.png");
                    await game.drawn();
                },
                ["/tests/support/live.js", engine, project.url, profile],
            );
            assertShowsArt(await readCanvas(page));
        });
    }

    test("a texture or container that a format cannot load is refused with those it can", async () => {
        const reply = await get("full,texture=pvrtc4/pixi/hero.json");
        assert.equal(reply.status, 400);
        assert.match((await reply.json()).error.message, /pixi.*pvrtc4.*bc1, bc3 in ktx/);
        assert.equal((await get("android,container=pkm/starling/")).status, 400);
        await assert.rejects(project.build("--profile", "full,texture=etc2", "--format", "cocos"), {
            code: 2,
            stderr: /etc1 in pkm/,
        });
    });

    test("`compressed` costs a format only the atlases that use it", async () => {
        const { profile, files, errors } = await json("android/pixi/");
        assert.equal(profile, "android");
        assert.deepEqual(files, ["hero.json", "hero0.png", "wall.json", "wall0.png"]);
        assert.match(JSON.stringify(errors), /marked.*cannot read etc1/);
    });

    test("the container and the page suit the loader", async () => {
        const atlas = await text("full,texture=rgba4444,mipmaps=yes/libgdx/hero.atlas");
        assert.match(atlas, /\.ktx\n.*\nformat:RGBA4444\nfilter:MipMapLinearLinear,Linear\n/);
        assert.match(await text("full,texture=rgb565/cocos/hero0.plist"), /RGBA4444.*\n.*\.pvr</);
        const { profile } = await json("full,texture=etc2/phaser/");
        assert.equal(profile, "full,texture=etc2,pot=yes,premultiply=yes");
    });

    test("ETC1's alpha is never dropped silently", async () => {
        const { files, errors } = await json("full,texture=etc1/libgdx/");
        assert.deepEqual(files, ["wall.atlas", "wall0.ktx"]);
        assert.match(JSON.stringify(errors), /hero.*transparency/);
    });

    test("the alpha page is listed, and lies beside its page by name and by id", async () => {
        const root = "android/cocos";
        assert.ok((await json(`${root}/`)).files.includes("marked0.pkm@alpha"));
        const id = (await text(`${root}/marked0.plist`)).match(/\w+\.pkm/)?.[0];
        const [colour, byName, byId] = await Promise.all(
            ["marked0.pkm", "marked0.pkm@alpha", `${id}@alpha`].map(async (name) =>
                Buffer.from(await (await get(`${root}/${name}`)).arrayBuffer()),
            ),
        );
        const out = await project.build("--profile", "android", "--format", "cocos");
        for (const alpha of [byName, readFileSync(`${out}/${root}/marked0.pkm@alpha`)])
            assert.equal(alpha.toString("latin1", 0, 6), "PKM 10");
        assert.deepEqual(byId, byName);
        assert.notDeepEqual(byName, colour);
    });
});
