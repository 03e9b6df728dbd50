import atlasd from "atlasd/vite";
import { defineConfig } from "vite";

export default defineConfig({
    plugins: [atlasd()],
});
