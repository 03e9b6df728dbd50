import { MARGIN, SIDE, addCanvas } from "./stage.js";

/**
 * @param {import("./stage.js").Order} order
 * @returns {Promise<import("./stage.js").Stage>}
 */
export async function load({ url, atlases, module }) {
    /** @type {typeof import("phaser")} */
    const { Game, WEBGL } = await import(module);
    const canvas = addCanvas();
    /** @type {import("phaser").Scene} */
    const scene = await new Promise((resolve) => {
        new Game({
            type: WEBGL,
            canvas,
            width: SIDE,
            height: SIDE,
            transparent: true,
            audio: { noAudio: true },
            scene: {
                preload() {
                    for (const atlas of atlases)
                        this.load.multiatlas(atlas, `${url}/${atlas}.json`, url);
                },
                create() {
                    resolve(this);
                },
            },
        });
    });
    const sprite = scene.add.sprite(MARGIN, MARGIN, atlases[0]);

    function render() {
        sprite.setOrigin(0);
        scene.game.step(0, 0);
        return canvas.toDataURL();
    }

    return {
        draw(name) {
            sprite.setTexture(name.split("/")[0], name);
            return {
                size: [sprite.width, sprite.height],
                rotated: sprite.frame.rotated,
                page: `${sprite.texture.key} ${sprite.frame.sourceIndex}`,
                pivot: [sprite.originX, sprite.originY],
                canvas: render(),
            };
        },
        play(atlas, name) {
            const { sequences } =
                /** @type {{ sequences: Record<string, { frames: string[] }> }} */ (
                    scene.textures.get(atlas).customData
                );
            const frames = sequences[name].frames.map((frame) => ({ key: atlas, frame }));
            scene.anims.create({ key: name, frames });
            sprite.play(name);
            const steps = frames.map(() => {
                const step = render();
                sprite.anims.nextFrame();
                return step;
            });
            sprite.stop();
            return steps;
        },
    };
}
