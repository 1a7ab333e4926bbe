import { type Node, parseTree } from 'jsonc-parser';
import { hasRecordPerLine } from '../../files/json';
import { looseName } from '../../files/names';
import { type Editor, lineStarts, type Rewrite, type Splice, splitPaths } from './types';

const endOf = ({ offset, length }: Node) => offset + length;

function nodeAt(root: Node | undefined, keys: string[]): Node | undefined {
  const step = (node: Node | undefined, key: string) =>
    node?.children?.find(
      ({ type, children }) => type === 'property' && looseName(children?.[0]?.value) === looseName(key),
    )?.children?.[1];
  return keys.reduce(step, root);
}

function spaceBefore(text: string, { offset }: Node): string {
  let from = offset;
  while (/\s/.test(text.charAt(from - 1))) from--;
  return text.slice(from, offset).replace(/^[\s\S]*[\r\n]/, '\n');
}

function setSplit(text: string, record: Node | undefined, paths: string[][], split: string): Splice[] {
  const old = paths.map((keys) => nodeAt(record, keys)).find(Boolean);
  if (old) return [{ from: old.offset, to: endOf(old), text: `"${split}"` }];
  for (const keys of paths.toReversed()) {
    const last = nodeAt(record, keys.slice(0, -1))?.children?.at(-1);
    const value = last?.type === 'property' ? last.children?.[1] : undefined;
    if (!last || !value) continue;
    const gap = spaceBefore(text, value) && ' ';
    return [
      { from: endOf(last), text: `,${spaceBefore(text, last) || gap}${JSON.stringify(keys.at(-1))}:${gap}"${split}"` },
    ];
  }
  return [];
}

function editLines(text: string, { source, cases, splits }: Rewrite): Splice[] {
  const starts = lineStarts(text);
  return cases.flatMap(({ case: { id }, line }, index) => {
    const split = splits.get(id);
    if (!split) return [];
    const start = starts[line] ?? 0;
    const own = text.slice(start, starts[cases[index + 1]?.line ?? starts.length]);
    return setSplit(own, parseTree(own), splitPaths(source), split).map(({ from, to = from, text: put }) => ({
      from: start + from,
      to: start + to,
      text: put,
    }));
  });
}

function editList(text: string, { source, cases, splits }: Rewrite): Splice[] | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const lists =
    root?.type === 'array' ? [root] : (root?.children?.flatMap(({ children }) => children?.[1] ?? []) ?? []);
  const records = lists
    .map(({ children = [] }) => children.filter(({ type }) => type === 'object'))
    .find(({ length }) => length === cases.length);
  if (!records) return undefined;
  return cases.flatMap(({ case: { id } }, index) => {
    const split = splits.get(id);
    return split ? setSplit(text, records[index], splitPaths(source), split) : [];
  });
}

export const editJson: Editor = (text, rewrite) => {
  const isLines = /\.json$/i.test(rewrite.source.path) ? hasRecordPerLine(text) : !/^\s*\[/.test(text);
  return (isLines ? editLines : editList)(text, rewrite);
};
