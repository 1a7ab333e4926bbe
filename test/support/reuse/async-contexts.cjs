// On Node 20 each promise pays for every AsyncLocalStorage that was ever used and not disabled.
const { AsyncLocalStorage } = require('node:async_hooks');
const telemetry = require('@opentelemetry/api');

const { prototype } = AsyncLocalStorage;
const used = new Set();

for (const name of ['run', 'enterWith']) {
  const method = prototype[name];
  prototype[name] = function (...args) {
    used.add(this);
    return method.apply(this, args);
  };
}

/** Also undoes what was registered with OpenTelemetry. A storage that is used again enables itself. */
exports.forgetContexts = () => {
  for (const api of [telemetry.trace, telemetry.context, telemetry.propagation]) api.disable();
  for (const storage of used) storage.disable();
  used.clear();
};
