// Puts the dashboard together.
import { Store } from "./store.js";

const store = new Store();
store.start(new URLSearchParams(location.search).get("profile") ?? "");
