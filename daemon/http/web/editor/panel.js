// Editing by eye: puts the editor's parts together, in the place of the viewer.
import { el, fill, find, pathLabel } from "../dom.js";
import { pivotFields, sliceFields, speedFields } from "./fields.js";
import { savingBar } from "./saving.js";
import { Stage } from "./stage.js";
import { Stretch } from "./stretch.js";
import { Subject } from "./subject.js";

/** @typedef {import("../store.js").Store} Store */
/** @typedef {{ element: HTMLElement, show: () => void }} Part */

/** @type {(label: string, onclick: () => void, title?: string) => HTMLButtonElement} */
const button = (label, onclick, title) =>
    el("button", { onclick, ...(title && { title, ariaLabel: title }) }, label);

/** @type {(subject: Subject, store: Store) => Part} */
function heading(subject, store) {
    const { edits, player } = subject;
    const name = el("strong", { className: "editor-name" });
    const tools = Object.entries({ pivot: "Pivot", slice: "Nine-slice" }).map(([tool, label]) => ({
        tool,
        element: button(label, () => open(subject, store, tool)),
    }));
    const undo = button("Undo", () => edits.undo());
    const redo = button("Redo", () => edits.redo());
    const done = button("Done", () => {
        open(subject, store, "");
        find("#edit").focus();
    });
    const parts = [name, ...tools.map((it) => it.element), undo, redo, done];
    const show = () => {
        const text = (player.isPlaying && player.animation) || player.frame || "";
        if (name.textContent !== text) fill(name, pathLabel(text));
        for (const { tool, element } of tools) element.ariaPressed = String(tool === subject.tool);
        undo.disabled = !edits.undos.length;
        redo.disabled = !edits.redos.length;
    };
    return { element: el("div", { className: "toolbar" }, ...parts), show };
}

/** @type {(subject: Subject) => Part} */
function timeline(subject) {
    const { player, changed } = subject;
    const play = button("Play", () => player.play(!player.isPlaying));
    const back = button("‹", () => subject.seek(player.step - 1), "Previous frame");
    const next = button("›", () => subject.seek(player.step + 1), "Next frame");
    const steps = el("input", { type: "range", min: "1", ariaLabel: "Frame" });
    steps.oninput = () => subject.seek(steps.valueAsNumber - 1);
    const count = el("span", { className: "editor-count muted" });
    const onion = button("Onion skin", () => {
        subject.hasOnionSkin = !subject.hasOnionSkin;
        changed();
    });
    const scopes = ["This frame", "Whole animation"].map((label, index) =>
        button(label, () => {
            subject.isWhole = index > 0;
            changed();
        }),
    );
    const scope = el("div", { className: "toolbar", role: "group" }, "Edit", ...scopes);
    const speed = speedFields(subject);
    const element = el(
        "div",
        { className: "editor-timeline" },
        el("div", { className: "toolbar" }, play, back, next, steps, count, speed.element),
        el("div", { className: "panel-row" }, scope, onion),
    );
    const show = () => {
        const { sprite } = subject;
        element.hidden = !player.sequence || !sprite;
        if (!player.sequence || !sprite) return;
        const label = player.isPlaying ? "Stop" : "Play";
        if (play.textContent !== label) play.textContent = label;
        steps.max = String(player.names.length);
        steps.valueAsNumber = player.step + 1;
        count.textContent = `${player.step + 1} / ${player.names.length}`;
        onion.hidden = subject.tool !== "pivot";
        onion.ariaPressed = String(subject.hasOnionSkin);
        for (const [index, it] of scopes.entries())
            it.ariaPressed = String(subject.isWhole === index > 0);
        speed.show(sprite.frame);
    };
    return { element, show };
}

/** @type {(subject: Subject, store: Store, tool: string) => void} With no tool, it closes. */
function open(subject, store, tool) {
    subject.isOpen = tool === "pivot" || tool === "slice";
    if (tool === "pivot" || tool === "slice") subject.tool = tool;
    find("#editor").hidden = !subject.isOpen;
    store.setDetail("edit", subject.isOpen ? tool : "");
    subject.load();
}

/** @type {(subject: Subject, event: KeyboardEvent) => void} */
function press({ isOpen, edits }, event) {
    const { target, ctrlKey, metaKey, shiftKey } = event;
    const key = event.key.toLowerCase();
    if (!isOpen || !(ctrlKey || metaKey) || (key !== "z" && key !== "y")) return;
    // Text that is being typed has an undo of its own.
    if (target instanceof Element && target.matches("[data-typing], input:not(#editor *)")) return;
    event.preventDefault();
    if (key === "y" || shiftKey) edits.redo();
    else edits.undo();
}

/** @type {(element: HTMLElement, store: Store) => void} */
export function mount(element, store) {
    let request = 0;
    const changed = () => void (request ||= requestAnimationFrame(show));
    const subject = new Subject(store, changed);
    const { player, edits } = subject;
    const stage = new Stage(subject);
    const stretch = new Stretch(changed);
    const fields = { pivot: pivotFields(subject), slice: sliceFields(subject) };
    const [top, steps, saving] = [heading(subject, store), timeline(subject), savingBar(edits)];
    const hint = el("p", { className: "editor-hint muted" });
    const { camera } = stage;
    const zoom = (/** @type {number} */ direction) => camera.zoomTo(camera.nextLevel(direction));
    stage.element.append(
        el(
            "div",
            { className: "editor-zoom toolbar" },
            button("−", () => zoom(-1), "Smaller"),
            button("+", () => zoom(1), "Larger"),
            button("Fit", () => stage.fit(), "Show it all"),
        ),
    );
    for (const { element: row } of Object.values(fields))
        row.addEventListener("focusin", () => subject.isWhole || player.play(false));
    const stages = el("div", { className: "editor-stages" }, stage.element, stretch.element);
    const rows = [fields.pivot, fields.slice, steps, saving].map((it) => it.element);
    element.append(top.element, hint, stages, ...rows);

    function show() {
        request = 0;
        if (!element.clientWidth) return;
        player.advance(subject.durations);
        const { sprite, tool, problem } = subject;
        hint.textContent = sprite ? problem : "Choose a frame or an animation to edit.";
        hint.hidden = !hint.textContent;
        stages.hidden = !sprite;
        stretch.element.hidden = tool !== "slice";
        for (const [name, it] of Object.entries(fields)) it.element.hidden = !sprite || name !== tool;
        for (const part of [top, steps, saving]) part.show();
        if (!sprite) return;
        fields[tool].show(sprite.frame);
        stage.draw(sprite);
        if (tool === "slice") stretch.draw(sprite);
    }

    find("#edit").onclick = () => {
        open(subject, store, subject.sprite?.frame.slice ? "slice" : subject.tool);
        element.querySelector("button")?.focus();
    };
    store.on("details", () => open(subject, store, store.details.edit));
    // Turning saving on changes no manifest.
    store.on("status", () => subject.isOpen && store.status && !edits.listing?.edit && edits.load());
    addEventListener("keydown", (event) => press(subject, event));
    new ResizeObserver(changed).observe(element);
}
