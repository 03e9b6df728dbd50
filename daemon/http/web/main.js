// Puts the dashboard together.
import * as address from "./address.js";
import * as compare from "./compare.js";
import * as connect from "./connect.js";
import * as costs from "./costs.js";
import * as devices from "./devices.js";
import { find } from "./dom.js";
import * as drafts from "./drafts.js";
import * as editor from "./editor/panel.js";
import * as fate from "./fate.js";
import * as feed from "./feed.js";
import * as files from "./files.js";
import * as inspector from "./inspector.js";
import * as journal from "./journal.js";
import { List } from "./list.js";
import * as phone from "./phone.js";
import * as picker from "./picker.js";
import * as problems from "./problems.js";
import * as reachable from "./reachable.js";
import * as shell from "./shell.js";
import { Store } from "./store.js";
import { takeToken } from "./token.js";
import { Viewer } from "./viewer.js";
import * as welcome from "./welcome.js";

takeToken();
const store = new Store();
shell.mount(store);
picker.mount(store);
welcome.mount(store);
reachable.mount(store);
problems.mount(store);
journal.mount(store);
fate.mount(store);
drafts.mount(store);
new List(store);
new Viewer(store);
for (const [id, panel] of Object.entries({ inspector, compare, feed, costs, files, devices, connect }))
    panel.mount(find(`#${id}`), store);
editor.mount(find("#editor"), store);
phone.mount(find("#connect"), store);

const selectFirst = () => {
    const [atlas] = Object.keys(store.atlases);
    if (atlas && !store.selection) store.select({ atlas }, "amend");
};
store.on("manifest", selectFirst);
store.on("details", selectFirst);
address.mount(store);
store.start();
