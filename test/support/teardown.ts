export default () => globalThis.endSharedPrograms();
