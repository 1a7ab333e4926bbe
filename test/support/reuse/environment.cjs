const { TestEnvironment } = require('jest-environment-node');
const { replaceEnvironment } = require('./afresh.cjs');
const { forgetContexts } = require('./async-contexts.cjs');
const { clearIntervals } = require('./intervals.cjs');
const { newLoader } = require('./test-modules.cjs');

const JEST_GLOBALS = ['describe', 'test', 'it', 'expect', 'beforeAll', 'beforeEach', 'afterEach', 'afterAll'];
/** `expect.any` and `toThrow` compare with these. */
const CLASSES = ['String', 'Number', 'Boolean', 'Function', 'Object', 'Error'];

/** Runs the tests in Node's own context. Jest's sandbox would compile every library again for each test file. */
module.exports = class OutsideSandbox extends TestEnvironment {
  /** A test may have put a plain object in its place. */
  env = process.env;
  variables = { ...process.env };

  constructor(...args) {
    super(...args);
    const load = newLoader();
    for (const name of CLASSES) this.global[name] = globalThis[name];
    this.global.loadOutsideSandbox = (file, jest) => {
      for (const name of JEST_GLOBALS) globalThis[name] = this.global[name];
      globalThis.jest = jest;
      load(file);
    };
  }

  async teardown() {
    await super.teardown();
    process.env = this.env;
    replaceEnvironment(this.variables);
    forgetContexts();
    clearIntervals();
  }
};
