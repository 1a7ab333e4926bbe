// Loads a test file's modules. The project's own start afresh for each test file, and libraries stay loaded.
const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, resolve } = require('node:path');
const { compileFunction } = require('node:vm');
const { transform } = require('sucrase');
const { trackedInterval } = require('./intervals.cjs');

const PARAMETERS = ['module', 'exports', 'require', '__filename', '__dirname', 'setInterval'];
/** Sucrase keeps each line where it was, so a failure's stack needs no source map. */
const TO_COMMONJS = { transforms: ['typescript', 'imports'], disableESTransforms: true };

const compiled = new Map();

function compile(file) {
  const text = readFileSync(file, 'utf8');
  const code = file.endsWith('.ts') ? transform(text, { ...TO_COMMONJS, filePath: file }).code : text;
  return {
    run: compileFunction(code, PARAMETERS, { filename: file }),
    required: createRequire(file),
    imports: new Map(),
  };
}

/** The project's TypeScript file or built bundle that `name` means, or `null` for what Node loads. */
function ownFile(from, name) {
  if (!/^[./]/.test(name)) return null;
  const path = resolve(dirname(from), name);
  return /\/dist\/[\w-]+\.js$/.test(path) ? path : ([`${path}.ts`, `${path}/index.ts`].find(existsSync) ?? null);
}

/** Gives a function that loads a file, with all that it imports, once. */
exports.newLoader = () => {
  const modules = new Map();
  return function load(file) {
    if (modules.has(file)) return modules.get(file).exports;
    if (!compiled.has(file)) compiled.set(file, compile(file));
    const { run, required, imports } = compiled.get(file);
    const requireHere = (name) => {
      if (!imports.has(name)) imports.set(name, ownFile(file, name));
      return imports.get(name) ? load(imports.get(name)) : required(name);
    };
    const module = { exports: {} };
    modules.set(file, module);
    run(module, module.exports, Object.assign(requireHere, required), file, dirname(file), trackedInterval);
    return module.exports;
  };
};
