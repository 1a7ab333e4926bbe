import { loadSuite } from '../../src/suite/load';
import { folderWith } from './folders';

export const FILES = {
  'cases.csv': 'id,slice,input,must_include,grader,critical\n007,edge,Hi,hello,,yes\nb,everyday,Bye,bye,,\n',
  'app.ts': "throw new Error('loading a suite runs no code');\n",
};

export const SUITE = 'cases: cases.csv\nsystems:\n  next: { type: module, file: app.ts }\n';

/** Loads the small suite, with more lines (the first of them is line 4) and other files. */
export function load(more = '', files = {}) {
  return loadSuite(undefined, { cwd: folderWith({ ...FILES, 'docket.yaml': SUITE + more, ...files }), revision: 'r1' });
}
