// A table that sorts by any column. Rows are made only as far down as it has been scrolled.
import { el, fill } from "./dom.js";
import { byName } from "./search.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {boolean} [isNumber] It sorts the largest first, and what is unknown last.
 * @property {(row: Row) => string | number | null | undefined} key
 * @property {(row: Row) => import("./dom.js").Child | import("./dom.js").Child[]} cell
 */

const BATCH = 100;

/** @template Row */
export class Table {
    #head = el("tr");
    #body = el("tbody");
    #more = el("button", { onclick: () => this.#extend() }, "Show more");
    element = el(
        "div",
        { className: "table" },
        el("table", {}, el("thead", {}, this.#head), this.#body),
        this.#more,
    );
    /** @type {Row[]} */
    #sorted = [];
    /** @type {Row[]} */
    #rows = [];
    /** @type {(row: Row) => boolean} */
    #accepts = () => true;
    #end = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && this.#extend());
    #store;
    #detail;
    #columns;
    #firstOrder;

    /**
     * @param {import("./store.js").Store} store
     * @param {string} detail Holds the order in the address: a column's name, after "-" to reverse.
     * @param {Column<Row>[]} columns
     * @param {string} firstOrder
     */
    constructor(store, detail, columns, firstOrder = columns[0].name) {
        this.#store = store;
        this.#detail = detail;
        this.#columns = columns;
        this.#firstOrder = firstOrder;
        for (const { name, isNumber } of columns) {
            const onclick = () => {
                store.setDetail(detail, this.#order === name ? `-${name}` : name);
                this.setRows(this.#sorted);
            };
            const className = isNumber ? "number" : "";
            this.#head.append(el("th", { className }, el("button", { onclick }, name)));
        }
        this.#end.observe(this.#more);
        store.on("details", () => this.setRows(this.#sorted));
    }

    get #order() {
        return this.#store.details[this.#detail] || this.#firstOrder;
    }

    /** Of the rows that pass the filter. */
    get count() {
        return this.#rows.length;
    }

    /** @param {Row[]} rows */
    setRows(rows) {
        const isReversed = this.#order.startsWith("-");
        const name = this.#order.slice(Number(isReversed));
        const column = this.#columns.find((it) => it.name === name) ?? this.#columns[0];
        for (const [i, each] of this.#columns.entries()) {
            const order = Boolean(each.isNumber) === isReversed ? "ascending" : "descending";
            this.#head.children[i].ariaSort = each === column ? order : null;
        }
        const sign = isReversed ? -1 : 1;
        const keyed = rows.map((row) => ({ row, key: column.key(row) ?? null }));
        keyed.sort(({ key: a }, { key: b }) => {
            if (a === null || b === null) return Number(a === null) - Number(b === null);
            return sign * (column.isNumber ? Number(b) - Number(a) : byName(`${a}`, `${b}`));
        });
        this.#sorted = keyed.map(({ row }) => row);
        this.#refill(this.#body.children.length);
    }

    /** @param {(row: Row) => boolean} accepts */
    filter(accepts) {
        this.#accepts = accepts;
        this.#refill(0);
    }

    /** @param {number} count How many rows to make, so that the reader keeps their place. */
    #refill(count) {
        this.#rows = this.#sorted.filter(this.#accepts);
        fill(this.#body);
        this.#extend(Math.max(count, BATCH));
    }

    #extend(count = BATCH) {
        const first = this.#body.children.length;
        for (const row of this.#rows.slice(first, first + count)) {
            const cells = this.#columns.map(({ cell, isNumber }) =>
                el("td", { className: isNumber ? "number" : "" }, ...[cell(row)].flat()),
            );
            this.#body.append(el("tr", {}, ...cells));
        }
        this.#more.hidden = this.#body.children.length === this.#rows.length;
    }
}
