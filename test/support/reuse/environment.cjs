const { TestEnvironment } = require('jest-environment-node');
const { disableAsyncContexts } = require('./async-contexts.cjs');

/** Keeps what one test file leaves behind from slowing the next. */
module.exports = class Tidy extends TestEnvironment {
  async teardown() {
    await super.teardown();
    disableAsyncContexts();
  }
};
