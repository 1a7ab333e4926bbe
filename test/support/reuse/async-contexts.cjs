// On Node 20 each promise pays for every AsyncLocalStorage that was ever used and not disabled.
const { AsyncLocalStorage } = require('node:async_hooks');

const { prototype } = AsyncLocalStorage;
const used = new Set();

for (const name of ['run', 'enterWith']) {
  const method = prototype[name];
  prototype[name] = function (...args) {
    used.add(this);
    return method.apply(this, args);
  };
}

/** One that is used again enables itself. */
exports.disableAsyncContexts = () => {
  for (const storage of used) storage.disable();
  used.clear();
};
