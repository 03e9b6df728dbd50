// How names are sorted and searched. A search matches all its words, in any order and any case.

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** @param {string} text */
export const searchKey = (text) => text.normalize().toLowerCase();

/** @type {(query: string) => (key: string) => boolean} */
export function matcherOf(query) {
    const words = searchKey(query).split(/\s+/).filter(Boolean);
    return (key) => words.every((word) => key.includes(word));
}
