/** Has jest hand a file to `environment.cjs`, and not load it itself. */
exports.process = () => ({ code: 'loadOutsideSandbox(__filename, jest);' });
