// The one module that a game imports. Its parts are in game/.

// A static import would lose `?token=`. Below /t/TOKEN/, every relative URL carries the token.
const token = new URL(import.meta.url).searchParams.get("token");
const folder = token ? `/t/${encodeURIComponent(token)}/game` : "./game";

const names = ["pixi", "phaser", "follow", "pkgjson"];
const parts = await Promise.all(names.map((name) => import(`${folder}/${name}.js`)));

export const [{ watchPixi }, { watchPhaser }, { watchFiles }, { registerPkgJson }] = parts;
