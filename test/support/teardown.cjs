module.exports = () => globalThis.endSharedPrograms();
