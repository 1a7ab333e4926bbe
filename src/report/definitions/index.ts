// The registry of formats: one line for each.
export * from './csv';
export * from './html';
export * from './json';
export * from './junit';
export * from './markdown';
export * from './text';
