// Runs the Khronos validator on a JSON list of files from stdin, and prints every error and warning.
const fs = require("node:fs");
const path = require("node:path");
const { validateBytes } = require("gltf-validator");

// A copy, since Node keeps small files in a shared pool, and the validator reads a buffer from its start.
const read = (file) => new Uint8Array(fs.readFileSync(file));

(async () => {
  const report = { checked: 0, issues: [] };
  for (const file of JSON.parse(fs.readFileSync(0, "utf8"))) {
    const externalResourceFunction = async (uri) => read(path.resolve(path.dirname(file), decodeURIComponent(uri)));
    const { issues } = await validateBytes(read(file), { externalResourceFunction, maxIssues: 0, writeTimestamp: false });
    report.checked += 1;
    report.issues.push(...issues.messages.filter(({ severity }) => severity < 2).slice(0, 3).map((issue) => ({ file, ...issue })));
  }
  console.log(JSON.stringify(report));
})();
