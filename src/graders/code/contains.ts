import { asText } from '../../common/json';
import { comparable } from '../reading/text';
import type { ConfigOf } from '../schema';
import { decide, quoteAll } from '../verdict-draft';
import { type Check, expectedTexts } from './check';

export function contains(config: ConfigOf<'contains'>): Check {
  const { match, at_start, exact } = config;
  const start = (text: string) => (exact ? text : text.trimStart());
  const [does, doesNot] = at_start ? ['starts with', 'does not start with'] : ['contains', 'does not contain'];
  return {
    expect(expected) {
      const items = expectedTexts(expected);
      return (actual) => {
        const text = comparable(asText(actual), config);
        const found = items.filter((item) => {
          const wanted = comparable(item, config);
          return at_start ? start(text).startsWith(start(wanted)) : text.includes(wanted);
        });
        return found.length >= (match === 'any' ? 1 : items.length)
          ? decide(true, `The output ${does} ${quoteAll(found)}.`)
          : decide(false, `The output ${doesNot} ${quoteAll(items.filter((item) => !found.includes(item)))}.`);
      };
    },
  };
}
