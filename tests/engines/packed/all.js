// all.js FOLDER: tries the npm packages that are packed there. `etc/run npm` runs it.
import "./games.js";
import "./programs.js";
