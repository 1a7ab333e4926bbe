import { InputError } from '../../common/errors';
import { asText, type Json } from '../../common/json';
import { keyword } from '../../files/names';
import { quoted } from '../../files/problems';
import { readYesNo } from '../../files/yes-no';

/** Stands for how often an input is in the logs. */
export const REPEATED = 'repeated';

export interface Signal {
  name: string;
  field: string;
  /** How far past its limit a value is: higher is riskier. `undefined` when it does not show the signal. */
  test(value: Json | undefined): number | undefined;
}

const FORM = /^(?:([^:<>=!]+):)?([^:<>=!]+)(?:(<=|>=|!=|==|<|>|=)([^<>=].*))?$/;

const numberIn = (value: Json) =>
  typeof value === 'boolean' || asText(value).trim() === '' ? Number.NaN : Number(asText(value));

const isSet = (value: Json) => readYesNo(value) !== false && !['', '[]', '{}'].includes(asText(value).trim());

function testOf(operator: string | undefined, wanted: string): (value: Json) => number | undefined {
  if (operator === undefined) return (value) => (isSet(value) ? 0 : undefined);
  const limit = numberIn(wanted);
  if (/^[<>]/.test(operator)) {
    return (value) => {
      const past = (numberIn(value) - limit) * (operator.startsWith('>') ? 1 : -1);
      return past > 0 || (past === 0 && operator.endsWith('=')) ? past : undefined;
    };
  }
  const yesNo = readYesNo(wanted);
  const equals = (value: Json) =>
    keyword(asText(value)) === keyword(wanted) ||
    numberIn(value) === limit ||
    (yesNo !== undefined && readYesNo(value) === yesNo);
  return (value) => (equals(value) === (operator !== '!=') ? 0 : undefined);
}

/** Reads `[NAME:] FIELD [OPERATOR VALUE]`, such as `low confidence: ocr.confidence < 0.6`. */
export function parseSignal(text: string): Signal {
  const [, name, field, operator, wanted = ''] = (FORM.exec(text.trim()) ?? []).map((part) => part?.trim());
  if (!field || (/^[<>]/.test(operator ?? '') && !Number.isFinite(numberIn(wanted)))) {
    throw new InputError(
      `The signal ${quoted(text)} cannot be read. Write it like "confidence < 0.6", "reconciled = false" or "correction", in quotes.`,
    );
  }
  const test =
    field === REPEATED && !operator ? testOf('>', '1') : testOf(operator, wanted.replace(/^(["'])(.*)\1$/, '$2'));
  return {
    name: name || text.trim(),
    field,
    test: (value) => (value === undefined || value === null ? undefined : test(value)),
  };
}
