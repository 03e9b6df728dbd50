import { AnimatedSprite, Assets, Container, Sprite, autoDetectRenderer } from "pixi.js";
import { MARGIN, SIDE, addCanvas } from "./stage.js";

/**
 * @param {import("./stage.js").Order} order
 * @returns {Promise<import("./stage.js").Stage>}
 */
export async function load({ url, atlases }) {
    const canvas = addCanvas();
    const renderer = await autoDetectRenderer({
        canvas,
        width: SIDE,
        height: SIDE,
        backgroundAlpha: 0,
    });
    const sheets = await Assets.load(atlases.map((atlas) => `${url}/${atlas}.json`));

    /** @param {Sprite} sprite */
    function render(sprite) {
        sprite.anchor.set(0);
        sprite.position.set(MARGIN);
        renderer.render(new Container({ children: [sprite] }));
        return canvas.toDataURL();
    }

    return {
        draw(name) {
            const sprite = Sprite.from(name);
            return {
                size: [sprite.width, sprite.height],
                rotated: sprite.texture.rotate !== 0,
                page: sprite.texture.source.label,
                pivot: [sprite.anchor.x, sprite.anchor.y],
                canvas: render(sprite),
            };
        },
        play(atlas, name) {
            const sheet = sheets[`${url}/${atlas}.json`];
            /** @type {import("pixi.js").Spritesheet[]} */
            const pages = [sheet, ...sheet.linkedSheets];
            // Pixi's own lists cannot span pages, so such an animation is only among the sequences.
            const textures = pages.find((page) => page.animations[name])?.animations[name];
            const sprite = textures
                ? new AnimatedSprite(textures)
                : AnimatedSprite.fromFrames(sheet.data.sequences[name].frames);
            return sprite.textures.map((_, step) => {
                sprite.gotoAndStop(step);
                return render(sprite);
            });
        },
    };
}
