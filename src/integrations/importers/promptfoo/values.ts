import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { asText, isJsonObject, type Json } from '../../../common/json';
import { Unconvertible } from '../conversion';
import { JSON_TYPES, LIST_TYPES, ROUGE_TYPES, TEXT_TYPES } from './assertion-types';

const name = z.string().min(1);
const text = z.string().regex(/\S/);
const texts = z.union([text, z.array(text).min(1)]);
const number = z.number().optional();
const named = { name: name.optional(), pattern: name.optional() };
const hasName = (step: { name?: string; pattern?: string }) => Boolean(step.name ?? step.pattern);
const hasLimit = ({ min = 0, max }: { min?: number; max?: number }) => min > 0 || max !== undefined;
const steps = z.array(z.union([name, z.strictObject(named).refine(hasName)])).min(1);

/** The values that the generated grader knows. Any other key would be passed over, and the check be weaker for it. */
const SHAPES: Record<string, z.ZodType> = {
  bleu: texts,
  gleu: texts,
  ...Object.fromEntries(ROUGE_TYPES.map((type) => [type, text])),
  'skill-used': z.union([
    texts,
    z
      .strictObject({ ...named, min: number, max: number })
      .refine((value) => hasName(value) && (value.min === undefined || hasLimit(value))),
  ]),
  'is-sql': z
    .strictObject({
      databaseType: name.optional(),
      allowedTables: z.array(name).optional(),
      allowedColumns: z.array(name).optional(),
    })
    .nullable(),
  moderation: z.array(name).min(1).nullable(),
  classifier: name.nullable(),
  'word-count': z.union([z.coerce.number(), z.strictObject({ min: number, max: number }).refine(hasLimit)]),
  'trace-span-count': z.strictObject({ pattern: name, min: number, max: number }).refine(hasLimit),
  'trace-span-duration': z.strictObject({ pattern: name.optional(), max: z.number(), percentile: number }),
  'trace-error-spans': z.union([
    z.number().nullable(),
    z.strictObject({ pattern: name.optional(), max_count: number, max_percentage: number }),
  ]),
  'trajectory:tool-used': z.union([
    name,
    z.array(name).min(1),
    z.strictObject({ ...named, min: number, max: number }).refine(hasName),
  ]),
  'trajectory:tool-sequence': z.union([
    steps,
    z.strictObject({ steps, mode: z.enum(['exact', 'in_order']).optional() }),
  ]),
  'trajectory:tool-args-match': z
    .strictObject({
      ...named,
      args: z.json().optional(),
      arguments: z.json().optional(),
      mode: z.enum(['exact', 'partial']).optional(),
    })
    .refine((value) => hasName(value) && (value.args ?? value.arguments) !== undefined),
  'trajectory:step-count': z
    .strictObject({ ...named, type: z.literal('tool').optional(), min: number, max: number })
    .refine(hasLimit),
};

function schemaIn(value: Json): Json | undefined {
  if (value === null || value === '') return undefined;
  try {
    const schema = typeof value === 'string' ? parseYaml(value, { logLevel: 'error' }) : value;
    if (isJsonObject(schema)) return schema;
  } catch {}
  throw new Unconvertible('its value is no JSON Schema');
}

/** A list may be text with commas, where an item in quotes keeps its own. */
function itemsIn(value: Json): string[] {
  if (Array.isArray(value)) return value.map(asText);
  return [...asText(value).matchAll(/"((?:\\["\\]|""|[^"])*)"|[^,\s][^,]*/g)].map(
    ([item, inner]) => inner?.replace(/\\(["\\])|"(")/g, '$1$2') ?? item.trim(),
  );
}

/** The value of a deterministic assertion, as its grader reads it. */
export function plainValue(type: string, value: Json): Json | undefined {
  const shape = SHAPES[type];
  if (type === 'trajectory:step-count' && isJsonObject(value) && (value.type ?? 'tool') !== 'tool')
    throw new Unconvertible(
      "promptfoo tells that kind of step by a span's attributes, which Docket does not always keep",
    );
  if (shape && (!shape.safeParse(value).success || (value === null && type === 'word-count')))
    throw new Unconvertible('its value has a form or a key that Docket does not read');
  if (shape) return value ?? undefined;
  if (JSON_TYPES.includes(type)) return schemaIn(value);
  if (type === 'is-xml') return itemsIn((isJsonObject(value) ? value.requiredElements : value) ?? []);
  if (value === null || (value === '' && type !== 'equals')) throw new Unconvertible('it has no value');
  if (LIST_TYPES.includes(type)) {
    const items = itemsIn(value);
    if (items.length === 0) throw new Unconvertible('its list is empty');
    return items;
  }
  if (typeof value !== 'object') return String(value);
  if (TEXT_TYPES.includes(type)) throw new Unconvertible('its value is not text');
  return value;
}
