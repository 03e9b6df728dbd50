// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties Such as className, title or onclick.
 * @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
    const element = document.createElement(tag);
    Object.assign(/** @type {HTMLElement} */ (element), /** @type {object} */ (properties));
    fill(element, ...children);
    return element;
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
    element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * An element of index.html.
 * @param {string} selector
 */
export function find(selector) {
    const element = document.querySelector(selector);
    if (!(element instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
    return element;
}

/**
 * A path on one line, for a flex row. If it is too long its start is cut, so the file's name shows.
 * @param {string} path
 */
export const pathLabel = (path, title = path) =>
    el("span", { className: "path", title }, el("bdi", { dir: "ltr" }, path));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
    `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
