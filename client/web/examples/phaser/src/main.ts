// Tap to run, and again to jump the crates.
import { animation, frame, load } from "atlasd/phaser";
import Phaser from "phaser";

const [WIDTH, HEIGHT, GROUND] = [480, 320, 280];
const [SPEED, JUMP, GRAVITY] = [300, 700, 1800]; // In pixels and seconds.

class Crates extends Phaser.Scene {
    preload() {
        load(this);
    }

    create() {
        const art = { run: animation("hero/run"), crate: frame("world/crate.png") };

        this.add.rectangle(0, GROUND, WIDTH, HEIGHT - GROUND, 0x5a9e4b).setOrigin(0);
        const crate = this.add.image(WIDTH - 80, GROUND, ...art.crate);
        const hero = this.add.sprite(100, GROUND, "").play(art.run);
        hero.anims.pause();
        const label = this.add.text(16, 12, "Tap to run", { font: "26px Arial", color: "black" });

        let [score, rise] = [0, 0];
        this.input.on("pointerdown", () => {
            if (!hero.anims.isPlaying) {
                [score, crate.x, label.text] = [0, WIDTH + crate.width, "0"];
                hero.anims.resume();
            } else if (hero.y === GROUND) {
                rise = JUMP;
            }
        });

        this.events.on("update", (_time: number, deltaMS: number) => {
            if (!hero.anims.isPlaying) return;
            const seconds = deltaMS / 1000;
            hero.y = Math.min(GROUND, hero.y - rise * seconds);
            rise -= GRAVITY * seconds;
            crate.x -= SPEED * seconds;
            if (crate.x < -crate.width) [crate.x, label.text] = [WIDTH + crate.width, `${++score}`];
            if (Math.abs(crate.x - hero.x) < crate.width / 2 && hero.y > GROUND - crate.height) {
                label.text = `${score}. Tap to run again`;
                hero.anims.pause();
            }
        });
    }
}

new Phaser.Game({ width: WIDTH, height: HEIGHT, backgroundColor: 0xbfe3f5, scene: Crates });
