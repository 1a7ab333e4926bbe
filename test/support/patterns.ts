import { namedPatterns } from '../../src/privacy/patterns';

/** The names of the kinds of personal data in a text. */
export function findPersonalData(text) {
  return namedPatterns()
    .filter(({ find }) => find(text).length > 0)
    .map(({ name }) => name);
}
