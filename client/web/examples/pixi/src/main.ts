// Tap to run, and again to jump the crates.
import { animation, load, texture } from "atlasd/pixi";
import { AnimatedSprite, Application, Graphics, Sprite, Text } from "pixi.js";

const [WIDTH, HEIGHT, GROUND] = [480, 320, 280];
const [SPEED, JUMP, GRAVITY] = [300, 700, 1800]; // In pixels and seconds.

async function main() {
    const app = new Application();
    await app.init({ width: WIDTH, height: HEIGHT, background: 0xbfe3f5 });
    document.body.append(app.canvas);

    await load();
    const art = { run: animation("hero/run"), crate: texture("world/crate.png") };

    const ground = new Graphics().rect(0, GROUND, WIDTH, HEIGHT - GROUND).fill(0x5a9e4b);
    const crate = new Sprite({ texture: art.crate, x: WIDTH - 80, y: GROUND });
    const hero = new AnimatedSprite(art.run);
    hero.position.set(100, GROUND);
    const label = new Text({ text: "Tap to run", x: 16, y: 12 });
    app.stage.addChild(ground, crate, hero, label);

    let [score, rise] = [0, 0];
    app.canvas.addEventListener("pointerdown", () => {
        if (!hero.playing) {
            [score, crate.x, label.text] = [0, WIDTH + crate.width, "0"];
            hero.play();
        } else if (hero.y === GROUND) {
            rise = JUMP;
        }
    });

    app.ticker.add(({ deltaMS }) => {
        if (!hero.playing) return;
        const seconds = deltaMS / 1000;
        hero.y = Math.min(GROUND, hero.y - rise * seconds);
        rise -= GRAVITY * seconds;
        crate.x -= SPEED * seconds;
        if (crate.x < -crate.width) [crate.x, label.text] = [WIDTH + crate.width, `${++score}`];
        if (Math.abs(crate.x - hero.x) < crate.width / 2 && hero.y > GROUND - crate.height) {
            label.text = `${score}. Tap to run again`;
            hero.stop();
        }
    });
}

main();
