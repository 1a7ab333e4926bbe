import { pushTo } from '../../common/collections';
import { InputError } from '../../common/errors';
import type { Json, JsonObject } from '../../common/json';
import { count } from '../../common/words';
import { LIMITS } from '../../files/limits';
import { quoted } from '../../files/problems';
import { modelSystem, slug, unusedName } from '../templates/suite-text';
import type { Files } from '../templates/write';
import type { MATCH_KINDS } from '.';
import type { Located } from './located';

export type MatchKind = (typeof MATCH_KINDS)[number];

export interface ImportOptions {
  /** For files that name no model: an OpenAI model, or `anthropic:MODEL`. */
  model?: string;
  /** For promptfoo tests that come without a prompt. */
  prompt?: string;
  /** Lets the code run that makes promptfoo's tests, variables and prompts. */
  runCode?: boolean;
  /** For data sets, which hold no checks. Default: `human`. */
  match?: MatchKind;
  /** The rows and the run of an OpenAI eval. */
  data?: string;
  run?: string;
  /** Columns of an Inspect data set. */
  id?: string;
  input?: string;
  reference?: string;
}

export interface Place {
  file: string;
  line?: number;
  /** The id of the case. */
  test?: string;
}

export interface NotConverted extends Place {
  kind: 'assertion' | 'case' | 'system' | 'setting';
  type: string;
  why: string;
}

/** One check of one case. Checks with the same name and `grader` become one grader. */
export interface Check {
  name: string;
  grader: JsonObject;
  /** What the grader expects of this case. */
  value?: Json;
  /** A plainer grader with the value built in, taken if the cases have only a few different ones. */
  fixed?: JsonObject;
  /** It gives a score and no verdict, so its case needs another check. */
  isTracked?: true;
}

export interface ImportedCase {
  id: string;
  /** Absent where a simulated user opens the conversation. */
  input?: Json;
  scenario?: string;
  /** Only where no check has a `value`. */
  reference?: Json;
  metadata: JsonObject;
  checks: Check[];
  /** Prompts that were filled in for this case, by name. */
  prompts?: JsonObject;
  /** The systems that it is for, if not all. */
  systems?: string[];
}

/** Thrown for what cannot keep its meaning in Docket. The message says why. */
export class Unconvertible extends Error {}

export function whyUnconvertible(error: unknown): string {
  if (error instanceof Unconvertible) return error.message;
  throw error;
}

const DEFAULT_MODEL = 'gpt-4.1-mini';

/** What an importer has made of another tool's files so far. */
export class Conversion {
  readonly cases: ImportedCase[] = [];
  /** The first is the baseline and the second the candidate. One alone is the candidate. */
  readonly systems = new Map<string, JsonObject>();
  /** Further keys of the suite. */
  readonly settings: JsonObject = {};
  readonly files: Files = {};
  /** The user's own files of code that checks and providers call, from the suite's folder. */
  readonly scripts = new Set<string>();
  /** Further files that a run must pin. */
  readonly watched = new Set<string>();
  /** The types of check that the generated JavaScript must know. */
  readonly generatedTypes = new Set<string>();
  /** The fields of a promptfoo provider's response that checks read. */
  readonly responseFields = new Set<string>();
  /** For each key that a header held, the variable that the suite reads in its place. */
  readonly keyVariables = new Map<string, string>();
  readonly notConverted: NotConverted[] = [];
  readonly notes = new Set<string>();
  /** By case, the assertions that a person must now decide. */
  readonly lost = new Map<string | undefined, string[]>();
  converted = 0;
  /** For each assertion as it is written, whether it converted for all its cases. Only promptfoo's are told apart. */
  readonly written = new Map<string, boolean>();
  private readonly listed = new Set<string>();
  private readonly places = new Map<string, Place>();
  private readonly systemNames = new Set(['released']);

  constructor(
    readonly cwd: string,
    /** The suite's folder. */
    readonly dir: string,
    readonly options: ImportOptions,
  ) {}

  list(kind: NotConverted['kind'], type: string, why: string, { file, line, test }: Place): void {
    const key = JSON.stringify([type, file, line, why]);
    if (kind === 'setting' && this.listed.has(key)) return;
    if (kind === 'setting') this.listed.add(key);
    this.notConverted.push({ kind, type, file, line, test, why });
  }

  /** Lists an assertion, and leaves it to a person, so that its case cannot pass without it. */
  lose(type: string, why: string, place: Place, value?: string): void {
    this.list('assertion', type, why, place);
    pushTo(this.lost, place.test, value ? `${type}: ${value}` : type);
  }

  tally({ address }: Located, isConverted: boolean): void {
    this.converted += Number(isConverted);
    this.written.set(address, isConverted && (this.written.get(address) ?? true));
  }

  /** Lists the keys that are not among the words of `known`. Never their values, which may be secret. */
  listOthers(keys: Located, known: string): void {
    const others = Object.keys(keys.object()).filter((key) => !known.split(' ').includes(key));
    for (const key of others) this.list('setting', key, 'it is not carried over', keys.at(key).place);
  }

  addCase(imported: ImportedCase, place: Place): void {
    const { file, line } = place;
    const first = this.places.get(imported.id);
    if (first) {
      const message = `lines ${first.line} and ${line} both have the id ${quoted(imported.id)}. Give each its own`;
      throw new InputError({ file, line, message });
    }
    this.places.set(imported.id, place);
    if (this.cases.push(imported) > LIMITS.cases)
      throw new InputError({
        file,
        line,
        message: `there are more than ${count(LIMITS.cases)} cases, which is the limit`,
      });
  }

  /** Gives the system its name, which is free for use in file names too. */
  addSystem(label: string, make: (name: string) => JsonObject): void {
    const name = unusedName(slug(label, 'system'), this.systemNames);
    this.systems.set(name, make(name));
  }

  /** For files that name no model. */
  chosenModel(): { type: string; model: string } {
    const { model = DEFAULT_MODEL } = this.options;
    if (!this.options.model)
      this.notes.add(
        `The files name no model, so the suite calls ${model}. Use --model, or edit systems in docket.yaml.`,
      );
    return modelSystem(model);
  }
}
