import { groupBy } from '../../common/collections';
import { oneLine } from '../../common/printable';
import { count, plural } from '../../common/words';
import type { Conversion, NotConverted, Place } from './conversion';

export const NOT_CONVERTED_FILE = 'NOT-CONVERTED.md';

export const placeOf = ({ file, line, test }: Place) => `${file}${line ? `:${line}` : ''}${test ? ` (${test})` : ''}`;

/** The items that share a type and a reason, together. */
export function byCause(all: NotConverted[]): (Pick<NotConverted, 'kind' | 'type' | 'why'> & { items: Place[] })[] {
  const causes = groupBy(all, ({ kind, type, why }) => JSON.stringify([kind, type, why]));
  return [...causes.values()].map((items) => {
    const { kind, type, why } = items[0] as NotConverted;
    return { kind, type, why, items };
  });
}

const plain = (text: string) => oneLine(text).replace(/[\\`*[\]<>&]/g, '\\$&');

export function notConvertedPage({ notConverted, converted }: Conversion, unchecked: string[]): string {
  const lost = notConverted.filter(({ kind }) => kind === 'assertion').length;
  const parts = ['# Not converted'];
  if (lost > 0) {
    parts.push(
      `Converted: ${count(converted)} of ${plural(converted + lost, 'assertion')}. A case that lost one names it in \`metadata.not_converted\`, and waits for a person in every run until you replace its \`not_converted\` grader.`,
    );
  }
  for (const { kind, type, why, items } of byCause(notConverted)) {
    const places = items.map((item) => `- ${plain(placeOf(item))}`);
    parts.push(`## ${kind}: ${plain(type)}`, `Why: ${plain(why)}.`, places.join('\n'));
  }
  if (unchecked.length > 0) {
    parts.push(
      '## Cases with no check',
      'Each waits for a person in every run, until you give it a grader and take `human` out of its checks.',
      unchecked.map((id) => `- ${plain(id)}`).join('\n'),
    );
  }
  return `${parts.join('\n\n')}\n`;
}
