import { z } from 'zod';
import { InputError } from './errors';

/** What a definition says of its entry in a suite. */
export interface Entry<Type extends string, Keys extends z.ZodRawShape> {
  type: Type;
  /** One sentence, for editors and for its row in the manual. */
  description: string;
  keys: Keys;
}

export function entrySchema<Type extends string, Keys extends z.ZodRawShape>(entry: Entry<Type, Keys>) {
  return z.strictObject({ type: z.literal(entry.type).describe(entry.description), ...entry.keys });
}

export type EntryConfig<Type extends string, Keys extends z.ZodRawShape> = z.output<
  ReturnType<typeof entrySchema<Type, Keys>>
>;

export const unionByType = <Schema extends z.ZodObject>(schemas: Schema[]) =>
  z.discriminatedUnion('type', schemas as [Schema, ...Schema[]]);

/** `exported` is a module that exports definitions and nothing else. */
export function createRegistry<Exported extends Record<string, { type: string; schema: z.ZodObject }>>(
  noun: string,
  exported: Exported,
) {
  const all = Object.values(exported) as Exported[keyof Exported][];
  const byType = new Map<string, unknown>(all.map((definition) => [definition.type, definition]));
  return {
    all,
    schema: unionByType<Exported[keyof Exported]['schema']>(all.map(({ schema }) => schema)),
    get(type: string): unknown {
      // Only a stored run can name one: a suite is checked first.
      if (!byType.has(type)) throw new InputError(`This Docket has no ${noun} of type ${type}. Upgrade docket-evals.`);
      return byType.get(type);
    },
  };
}
