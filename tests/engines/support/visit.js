// Opens the dashboard of a new project.
import { openPage } from "./browser.js";
import { Project } from "./project.js";

export const DESKTOP = { width: 1100, height: 700 };

/**
 * @param {import("node:test").TestContext} t
 * @param {ConstructorParameters<typeof Project>[0]} files
 */
export async function visit(t, files, address = "/") {
    const project = new Project(files);
    const page = await openPage(t);
    t.after(() => project.close());
    page.setDefaultTimeout(20_000);
    await page.setViewportSize(DESKTOP);
    await page.goto((await project.serve()) + address);
    /** @type {(selector: string, text: string | RegExp) => Promise<void>} */
    const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    return { project, page, see };
}
