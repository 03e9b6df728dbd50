// Spine's own runtime draws a rig alike from its atlas at two scales, and from its loose parts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { openPage, publish } from "./support/browser.js";
import { decodeDataUrl, noise } from "./support/pictures.js";
import { Project } from "./support/project.js";

/** @typedef {import("./support/pictures.js").Picture} Picture */
/** @typedef {import("./support/pictures.js").Box} Box */
/** @typedef {(url: string, profile: string, scale: number, box?: Box) => Promise<Picture>} Draw */

const [WIDTH, HEIGHT, CELL, COLUMNS] = [56, 44, 64, 3];
/** @type {Box} */
const WHOLE = [0, 0, WIDTH, HEIGHT];
/** @type {Box} */
const INNER = [13, 5, 33, 27];
const PARTS = [
    { name: "body", box: WHOLE, degrees: 0, isMesh: false },
    { name: "arm_01", box: WHOLE, degrees: 90, isMesh: false },
    { name: "eye", box: INNER, degrees: 0, isMesh: false },
    { name: "hat", box: INNER, degrees: 90, isMesh: false },
    ...[0, 90, 180, 270].map((degrees, i) => ({
        name: `cape/fold${i}`,
        box: INNER,
        degrees,
        isMesh: true,
    })),
];

/**
 * Ramps of colour, so that a turn, a mirroring or a shift shows at any scale.
 * @param {number} index
 */
function paint(index) {
    const picture = noise(0, WIDTH, HEIGHT, PARTS[index].box);
    for (let i = 0; i < WIDTH * HEIGHT; i++) {
        const colour = [4 * (i % WIDTH), 5 * Math.floor(i / WIDTH), 255 * (index % 2)];
        if (picture.data[4 * i + 3]) picture.data.set(colour, 4 * i);
    }
    return picture;
}

/** The page and the text that Spine would export. */
function pack() {
    const page = noise(0, CELL * PARTS.length, CELL, [0, 0, 0, 0]);
    let text = `owl.png\nsize:${page.width},${page.height}\nfilter:Linear,Linear\n`;
    for (const [index, { name, box, degrees }] of PARTS.entries()) {
        const [left, top, width, height] = box;
        const picture = paint(index);
        for (let i = 0; i < width * height; i++) {
            const [u, v] = [i % width, Math.floor(i / width)];
            const [back, up] = [width - 1 - u, height - 1 - v];
            const [x, y] = [u, v, v, back, back, up, up, u].slice(degrees / 45);
            const from = 4 * ((top + v) * WIDTH + left + u);
            const to = 4 * ((y + 3) * page.width + index * CELL + x + 3);
            picture.data.copy(page.data, to, from, from + 4);
        }
        text += `${name}\nbounds:${index * CELL + 3},3,${width},${height}\nrotate:${degrees}\n`;
        text += `offsets:${left},${HEIGHT - top - height},${WIDTH},${HEIGHT}\n`;
    }
    return { "owl.png": page, "owl.atlas": text };
}

/**
 * A mesh whose outline is that box of a part.
 * @param {Box} box
 */
function meshOf([left, top, width, height]) {
    const corners = [left, top, left + width, top, left + width, top + height, left, top + height];
    return {
        type: "mesh",
        uvs: corners.map((value, i) => value / (i % 2 ? HEIGHT : WIDTH)),
        vertices: corners.map((value, i) => (i % 2 ? HEIGHT / 2 - value : value - WIDTH / 2)),
        triangles: [0, 1, 2, 2, 3, 0],
        hull: 4,
    };
}

/** @param {Box} outline */
function rigWith(outline) {
    const attachments = PARTS.map(({ name, isMesh }) => [
        name,
        { [name]: isMesh ? meshOf(outline) : { width: WIDTH, height: HEIGHT } },
    ]);
    const bones = PARTS.map(({ name }, i) => ({
        name,
        parent: "root",
        x: CELL * ((i % COLUMNS) + 0.5),
        y: CELL * (Math.floor(i / COLUMNS) + 0.5),
    }));
    return {
        skeleton: { spine: "4.3.00" },
        bones: [{ name: "root" }, ...bones],
        slots: PARTS.map(({ name }) => ({ name, bone: name, attachment: name })),
        skins: [{ name: "default", attachments: Object.fromEntries(attachments) }],
    };
}

/**
 * Asserts that in each part's cell the two differ by less than `tolerance` on average.
 * @param {Picture} seen
 * @param {Picture} wanted
 * @param {number} tolerance
 */
function assertAlike(seen, wanted, tolerance) {
    const side = seen.width / COLUMNS;
    for (const [index, { name }] of PARTS.entries()) {
        let [difference, ink] = [0, 0];
        for (let i = 0; i < side * side; i++) {
            const x = side * (index % COLUMNS) + (i % side);
            const y = seen.height - 1 - side * Math.floor(index / COLUMNS) - Math.floor(i / side);
            for (let at = 4 * (y * seen.width + x); at % 4 < 3; at++) {
                difference += Math.abs(seen.data[at] - wanted.data[at]) / (3 * side * side);
                ink += Math.abs(wanted.data[at] - 128) / (3 * side * side);
            }
        }
        assert.ok(ink > 10, `${name} is drawn`);
        assert.ok(difference < tolerance, `${name} differs by ${difference}`);
    }
}

describe("spine", () => {
    const exported = new Project(pack());
    const loose = new Project({
        ...Object.fromEntries(PARTS.map(({ name }, i) => [`owl/${name}.png`, paint(i)])),
        "owl/resize.data": "strip=1:animation=no:trim=no\n",
    });
    let [folder, rescaled, packed] = ["", "", ""];
    before(async () => {
        const options = ["--profile", "full", "--profile", "half", "--format", "libgdx"];
        folder = await exported.build(...options);
        rescaled = publish(folder);
        packed = publish(await loose.build(...options));
    });
    after(() => Promise.all([exported.close(), loose.close()]));

    /**
     * @param {import("node:test").TestContext} t
     * @returns {Promise<Draw>}
     */
    async function startGame(t) {
        const page = await openPage(t);
        return async (built, profile, scale, outline = INNER) => {
            const units = CELL * COLUMNS;
            const atlas = `${built}/${profile}/libgdx/owl.atlas`;
            const order = { atlas, rig: rigWith(outline), units, pixels: units * scale };
            const script = "/tests/pages/spine.js";
            return decodeDataUrl(
                await page.evaluate(async (given) => (await import(given.script)).draw(given), {
                    script,
                    ...order,
                }),
            );
        };
    }

    test("a rescaled atlas draws as its source does", async (t) => {
        assert.match(readFileSync(`${folder}/half/libgdx/owl.atlas`, "utf8"), /,28,22\n/);
        const draw = await startGame(t);
        assertAlike(await draw(rescaled, "half", 0.5), await draw(rescaled, "full", 0.5), 1.5);
    });

    test("loose parts that atlasd packs draw as Spine's export does", async (t) => {
        const draw = await startGame(t);
        assertAlike(await draw(packed, "full", 1, WHOLE), await draw(rescaled, "full", 1), 0.1);
        assertAlike(await draw(packed, "half", 0.5, WHOLE), await draw(rescaled, "full", 0.5), 1.5);
    });
});
