import { isJsonObject, type Json } from '../common/json';
import { holdsLiteralKey, urlHoldsKey } from './key-references';

const TEMPLATE = /\{\{[^{}]*\}\}|\$\{\w+\}/g;
const KEY_SHAPE = /\b(?:sk-|Bearer\s+)(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{16}/;
const LONG_WORD = /[^\s=;]{12}/;

/** These also name what is no secret, as `sort_key` and `stop_token` do. */
const VAGUE_NAME = /(?<!api[-_]?)key$|(token|sig|signature)$/i;

/** For free-form settings, where a name alone says too little: this also goes by a value's look. */
export function isKey(name: string, value: string): boolean {
  const written = value.replace(TEMPLATE, ' ');
  if (KEY_SHAPE.test(written) || addressHoldsKey(value)) return true;
  if (!holdsLiteralKey(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'), written.trim())) return false;
  return VAGUE_NAME.test(name) || written !== value ? LONG_WORD.test(written) : true;
}

export function addressHoldsKey(url: string): boolean {
  if (!/^(\w+:\/\/|\{\{\s*env\.)/.test(url)) return false;
  if (urlHoldsKey(url) || /^\w+:\/\/[^/?#@:{]{12,}:?@/.test(url)) return true;
  return [...new URLSearchParams(url.split('?')[1])].some(([name, value]) => isKey(name, value));
}

/** Whether a key is written out anywhere in a setting. */
export function holdsKey(value: Json | undefined, name = ''): boolean {
  if (typeof value === 'string') return isKey(name, value);
  if (Array.isArray(value)) return value.some((item) => holdsKey(item, name));
  return isJsonObject(value) && Object.entries(value).some(([inner, item]) => holdsKey(item, inner));
}
