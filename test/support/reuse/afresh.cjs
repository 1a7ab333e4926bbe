const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname } = require('node:path');
const { compileFunction } = require('node:vm');
const { trackedInterval } = require('./intervals.cjs');

const PARAMETERS = ['module', 'require', '__dirname', 'setInterval'];

/** Compiles a bundle once. Each call of the result runs it anew, with `standIns` for some modules, and gives its exports. */
exports.loaderOf = (file) => {
  const run = compileFunction(readFileSync(file, 'utf8'), PARAMETERS, { filename: file });
  const required = createRequire(file);
  return (standIns) => {
    const module = {};
    const withStandIns = Object.assign((name) => standIns[name] ?? required(name), required);
    run(module, withStandIns, dirname(file), trackedInterval);
    return module.exports;
  };
};

exports.replaceEnvironment = (env) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
};
