import { basename, dirname, resolve } from 'node:path';
import { quoted } from '../../../files/problems';
import { statOf } from '../../../suite/file';
import { matchCheck } from '../checks/match';
import { type Check, type Conversion, Unconvertible } from '../conversion';
import { addMatchedSample, addSample, readRows, type Sample } from '../data-set';
import type { Located } from '../located';

const CLASSES = new Map([
  ['Match', 'match'],
  ['Includes', 'includes'],
  ['FuzzyMatch', 'fuzzy'],
] as const);

async function samplesIn(path: string, conversion: Conversion, slice?: string) {
  const rows = await readRows(path, ['input', 'ideal'], conversion);
  return rows.map(({ value: { input, ideal }, file, line }, index) => {
    const id = `${slice ?? 'sample'}-${index + 1}`;
    const sample: Sample = { id, input, reference: ideal, metadata: slice ? { slice } : {} };
    return { sample, place: { file, line } };
  });
}

export async function importSamples(path: string, conversion: Conversion): Promise<void> {
  for (const { sample, place } of await samplesIn(path, conversion)) addMatchedSample(conversion, sample, place);
}

/** A registry keeps `evals/NAME.yaml` beside `data/`. */
function samplesPath(named: Located, registry: string, { cwd, options }: Conversion): string {
  if (options.data) return resolve(cwd, options.data);
  const name = named.text() ?? named.complain('this eval has no args.samples_jsonl. Name its samples with --data FILE');
  const places = [`../data/${name}`, `data/${name}`, name, basename(name)];
  const found = places.map((place) => resolve(dirname(registry), place)).find(statOf);
  return found ?? named.complain(`there is no file ${quoted(name)} here or in ../data. Name it with --data FILE`);
}

export async function importRegistry(registry: Located, path: string, conversion: Conversion): Promise<void> {
  const names = Object.keys(registry.object()).filter((name) => registry.at(name).at('class').isSet);
  if (names.length === 0)
    registry.complain('this is neither a registry file, with a class, nor a hosted eval, with testing_criteria');
  if (names.length > 1 && conversion.options.data)
    registry.complain(`--data names one file, and there are ${names.length} evals here. Keep one of them`);
  for (const name of names) {
    const args = registry.at(name).at('args');
    const type = registry.at(name).at('class').text()?.split(/[:.]/).at(-1) ?? '';
    const kind = CLASSES.get(type as 'Match');
    for (const key of Object.keys(args.object()).filter((key) => !['samples_jsonl', 'ignore_case'].includes(key)))
      if (kind) conversion.list('setting', key, 'Docket has no such argument', args.at(key).place);
    const check = ({ reference }: Sample): Check => {
      if (!kind) throw new Unconvertible('only Match, Includes and FuzzyMatch convert; --match chooses another check');
      const made = matchCheck(kind, reference, conversion);
      const ignoresCase = kind === 'includes' && args.at('ignore_case').value === true;
      return ignoresCase ? { ...made, grader: { ...made.grader, ignore_case: true } } : made;
    };
    const isReplaced = !kind && conversion.options.match !== undefined;
    if (isReplaced)
      conversion.list('setting', type, 'the check of --match stands in its place', registry.at(name).place);
    const file = samplesPath(args.at('samples_jsonl'), path, conversion);
    for (const { sample, place } of await samplesIn(file, conversion, names.length > 1 ? name : undefined)) {
      if (isReplaced) addMatchedSample(conversion, sample, place);
      else addSample(conversion, sample, place, { type, make: () => check(sample) });
    }
  }
}
