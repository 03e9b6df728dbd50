// Runs in the page, and takes the art's errors out of Vite's overlay once they are mended. Vite's own
// way to do that would reload the page.

// @ts-expect-error Vite supplies it to a module that spells it just so.
const hot = import.meta.hot;

hot?.on("atlasd:mended", () => {
    for (const overlay of globalThis.document?.querySelectorAll("vite-error-overlay") ?? []) {
        const plugin = overlay.shadowRoot?.querySelector(".plugin")?.textContent;
        if (plugin?.includes("atlasd")) /** @type {any} */ (overlay).close();
    }
});
// They may have been mended while this was loading.
hot?.send("atlasd:ready");
