import { Drop } from 'liquidjs';
import { fixtureNames } from '../cases/fixtures/references';
import { inputsOf } from '../cases/inputs';
import { messageOf } from '../common/errors';
import type { Json } from '../common/json';
import type { Case } from '../model/case';
import { bodyTemplate, headerTemplate, urlTemplate, variablesOf } from './http-request';
import { checkModel } from './providers/params';
import { promptTemplate } from './providers/prompt';
import type { ConfigOf, ProviderConfig, SystemConfig } from './schema';
import { scopeOf } from './scope';
import { type Scope, structureTemplate, textTemplate } from './template';

export { checkModel };

type Path = (string | number)[];

export interface SystemProblem {
  /** From the system's own entry in the suite. */
  path: Path;
  message: string;
}

interface Place {
  path: Path;
  parse(): (scope: Scope, inConversation: boolean) => unknown;
  /** It is filled in from a conversation's first turn only. */
  once?: boolean;
}

/** Stands for a fixture, whose fields are not known until it is prepared. */
class AnyFixture extends Drop {
  override liquidMethodMissing(): this {
    return this;
  }
}

function providerPlaces({ prompt, system }: ProviderConfig): Place[] {
  const prompts: Place[] = Array.isArray(prompt)
    ? prompt.map(({ content }, index) => ({ path: ['prompt', index, 'content'], parse: () => textTemplate(content) }))
    : [{ path: ['prompt'], parse: () => promptTemplate(prompt) }];
  return [
    ...(prompt === undefined ? [] : prompts),
    ...(system === undefined ? [] : [{ path: ['system'], parse: () => textTemplate(system), once: true }]),
  ];
}

function httpPlaces(config: ConfigOf<'http'>): Place[] {
  const env = Object.fromEntries(variablesOf(config).map((name) => [name, name]));
  const withEnv = (fill: (scope: Scope) => string) => (scope: Scope) => fill({ ...scope, env });
  return [
    { path: ['url'], parse: () => withEnv(urlTemplate(config.url)) },
    ...Object.entries(config.headers ?? {}).map(([name, value]) => ({
      path: ['headers', name],
      parse: () => withEnv(headerTemplate(value)),
    })),
    ...(config.body === undefined ? [] : [{ path: ['body'], parse: () => bodyTemplate(config) }]),
  ];
}

function scopesOf(testCase: Case): Scope[] {
  const names = fixtureNames([testCase.input, testCase.metadata]);
  const fixtures = Object.fromEntries(names.map((name) => [name, new AnyFixture() as unknown as Json]));
  const inputs = inputsOf(testCase);
  return inputs.map((input, number) => {
    const history = inputs.slice(0, number).map((earlier) => ({ input: earlier, output: '' }));
    return scopeOf(testCase, { input, number, history }, 0, fixtures);
  });
}

function describeFailure(error: unknown, { id }: Case, scope: Scope): string {
  const lacking = /^undefined variable: (.*?)(, line:.*)?$/s.exec(messageOf(error))?.[1];
  if (lacking === undefined) return `It cannot be filled in for case ${id}: ${messageOf(error)}`;
  if (/^env\b/.test(lacking)) return 'Environment variables can be used only in an http `url` or `headers`.';
  const known = Object.keys(scope).filter((name) => !['repeat', 'history', 'fixtures'].includes(name));
  const metadata = Object.keys(scope.metadata as object).map((name) => `metadata.${name}`);
  return `Case ${id} has no \`${lacking}\`. It has ${[...known, ...metadata].slice(0, 20).join(', ')}.`;
}

function checkPlace({ path, parse, once }: Place, cases: Case[]): SystemProblem[] {
  let fill: ReturnType<Place['parse']>;
  try {
    fill = parse();
  } catch (error) {
    return [{ path, message: `This template cannot be read: ${messageOf(error)}` }];
  }
  let first: string | undefined;
  let failing = 0;
  for (const testCase of cases) {
    for (const scope of scopesOf(testCase).slice(0, once ? 1 : undefined)) {
      try {
        fill(scope, testCase.turns !== undefined);
      } catch (error) {
        first ??= describeFailure(error, testCase, scope);
        failing++;
        break;
      }
    }
  }
  if (first === undefined) return [];
  return [{ path, message: failing > 1 ? `${first} ${failing} cases cannot fill in this template.` : first }];
}

function checkToolResults({ tools, tool_results = {}, params }: ProviderConfig, cases: Case[]): SystemProblem[] {
  return Object.entries(tool_results).flatMap(([name, result]) => {
    const path = ['tool_results', name];
    if (params?.tools === undefined && !tools?.some((tool) => tool.name === name)) {
      return [{ path, message: `No tool under \`tools\` is named ${name}.` }];
    }
    const fixed = typeof result === 'string' && !/\{[{%]/.test(result) ? fixtureNames(result)[0] : undefined;
    if (fixed && cases.length > 0 && !cases.some((one) => fixtureNames([one.input, one.metadata]).includes(fixed))) {
      return [{ path, message: `No case names fixture://${fixed}. Add it to the metadata of those that need it.` }];
    }
    // What it is filled in from depends on the model's arguments, so only its syntax can be checked.
    return checkPlace({ path, parse: () => structureTemplate(result) }, []);
  });
}

/** What would go wrong with a system on these cases, found without a file, a key or a call. */
export function checkSystem(config: SystemConfig, cases: Case[]): SystemProblem[] {
  if (config.type === 'http') return httpPlaces(config).flatMap((place) => checkPlace(place, cases));
  if (config.type !== 'openai' && config.type !== 'anthropic') return [];
  const templates = providerPlaces(config).flatMap((place) => checkPlace(place, cases));
  return [...checkModel(config), ...templates, ...checkToolResults(config, cases)];
}
