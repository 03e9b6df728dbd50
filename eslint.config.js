import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["_build*/"] },
    js.configs.recommended,
    {
        languageOptions: { globals: globals.node },
        rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
    },
    {
        files: ["client/web/{*.js,assets/**,game/**}", "daemon/http/web/**", "tests/engines/**"],
        languageOptions: { globals: globals.browser },
    },
];
