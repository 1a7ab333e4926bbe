// A host's one thread for the providers' SDKs. As in the host, Docket's code starts afresh and libraries stay loaded.
const { EventEmitter } = require('node:events');
const threads = require('node:worker_threads');
const { loaderOf, replaceEnvironment } = require('./afresh.cjs');

const { MessageChannel, Worker, parentPort, workerData } = threads;

let kept;

/** Stands for a `Worker` of `file`, and runs that in the kept thread. */
class KeptWorker extends EventEmitter {
  constructor(file, { env }) {
    super();
    kept ??= new Worker(__filename, { workerData: file });
    kept.unref();
    const { port1, port2 } = new MessageChannel();
    kept.postMessage({ env, port: port2 }, [port2]);
    this.port = port1.on('message', (message) => this.emit('message', message)).on('close', () => this.emit('exit'));
  }

  postMessage = (message) => this.port.postMessage(message);
  ref = () => this.port.ref();
  unref = () => this.port.unref();
  terminate = async () => this.port.close();
}

if (parentPort) {
  const load = loaderOf(workerData);
  parentPort.on('message', ({ env, port }) => {
    replaceEnvironment(env);
    load({ 'node:worker_threads': { ...threads, parentPort: port } });
  });
}

/** Stands for `node:worker_threads`. `onThread` gets each thread that a command starts. */
exports.threadsWithKeptSdk = (onThread) => ({
  ...threads,
  Worker: function StartThread(file, options) {
    return file.endsWith('sdk-thread.js') ? onThread(new KeptWorker(file, options)) : new Worker(file, options);
  },
});

exports.isKept = (thread) => thread === kept;
