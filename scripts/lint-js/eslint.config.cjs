// The rules of make lint-js. Paths are relative to the root of the repository, where make runs eslint.

const js = require("@eslint/js");
const globals = require("globals");

const MAX_COLUMNS = 120;

const lineLength = {
  create: (context) => ({
    Program() {
      context.sourceCode.lines.forEach((line, i) => {
        if ([...line].length > MAX_COLUMNS) {
          context.report({ loc: { line: i + 1, column: 0 }, message: `The line is over ${MAX_COLUMNS} columns.` });
        }
      });
    },
  }),
};

module.exports = [
  { ignores: ["bin/", "build/", "dist/", "bindings/javascript/wasm/"] },
  js.configs.recommended,
  {
    // tsc knows which of these a source file may use.
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    plugins: { nmtx: { rules: { "line-length": lineLength } } },
    rules: { "eqeqeq": "error", "no-var": "error", "prefer-const": "error", "nmtx/line-length": "error" },
  },
];
