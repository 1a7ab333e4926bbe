// What tells a secret from a setting. A wrong guess either way does harm: a secret is taken out of cases and outputs too.

/** Shorter values are placeholders such as `none`, and scrubbing them would rewrite ordinary answers. */
export const SHORTEST_SECRET = 8;

const SURE_NAME = /(API_?KEY|(SECRET|PRIVATE|ACCESS|ACCOUNT)_?KEY|SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE)$/;
const LIKELY_NAME = /(^|_)(KEYS?|PASS|PW|AUTH|AUTHORIZATION|CREDENTIALS?|PAT|SALT|COOKIE|SIG|WEBHOOK(_URL)?)$|_PWD$/;
const SECRET_WORD = /(^|_)(KEY|SECRETS?|TOKENS?|PASSWORDS?)_/;
const VARIANT = /(_(\d+|PROD|PRODUCTION|STAGING|DEV|TEST|OLD|NEW|BASE|B64|BASE64|JSON))+$/;
const OPEN_KEY =
  /(^|_)(PUBLIC|PUB|PUBLISHABLE|SITE|SORT|CACHE|PARTITION|ROUTING|IDEMPOTENCY|FOREIGN|LOOKUP|GROUP|OBJECT|PROJECT)_(\w+_)?KEYS?$/;
const IDENTIFIER =
  /(^|_)(PUBLIC|IDS?|SHA|HASH|COMMIT|VERSION|MODEL|DEPLOYMENT|NAME|HOST|BUCKET|INDEX|PROJECT|FILE|PATH|DIR)(_|$)/;

/** Such as the `postgres` or `password` of a CI job's own database, or a model's `<|endoftext|>`. */
const PLAIN_WORD = /^([A-Za-z][a-z]{0,11}|<.*>)$/;
const FEW_WORDS = /^(?=.{0,15}$)[A-Za-z]+([ _./:,-][A-Za-z]+)*$/;
const PATH =
  /^(\.{1,2}|~)[\\/]|^[A-Za-z]:\\|^\/([a-z._-]+|Users)\/|^\S+\.(pem|key|pub|crt|p12|json|ya?ml|txt|py|[cm]?[jt]s|sh|rb)$/;
const REFERENCE = /^\$(\{.*\}|[A-Z_]+)$/;
const PUBLIC_KEY = /^(ssh-\w+ |ecdsa-sha2-|-----BEGIN [A-Z ]*(PUBLIC KEY|CERTIFICATE))/;
const GPG_ID = /^(0x)?[\da-f]{8,40}$/i;
const ISSUED_KEY =
  /^(sk-(?=.*\d)|[sr]k_(live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)[\w+/=-]{12,}$|^-----BEGIN [A-Z ]*PRIVATE KEY/;
const ADDRESS = /^[a-z][\w+.:-]*:\/\//i;

/** `--api-key` and `apiKey` as `API_KEY`. */
const variableName = (name: string) =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .replace(/\W+/g, '_')
    .replace(/^_+/, '')
    .toUpperCase();

/** Names of models and regions have digits too, but not scattered through one word. A UUID is likelier an id. */
const looksRandom = (value: string) =>
  value.length >= 12 &&
  !/\s|^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value) &&
  !ADDRESS.test(value) &&
  /\d[a-z]+\d+[a-z]+\d|[a-z\d]{32}/i.test(value);

const isSetting = (value: string) => PATH.test(value) || REFERENCE.test(value) || PUBLIC_KEY.test(value);

/** Whether the name alone says that its value is a secret, however short or plain. */
export const isNamedSecret = (name: string, value: string) =>
  SURE_NAME.test(variableName(name).replace(VARIANT, '')) && !isSetting(value);

/** `amongSecrets`: it comes from a place for secrets, such as a `.env` file, where a value's look is enough. */
export function isSecret(givenName: string, value: string, amongSecrets = false): boolean {
  if (value.length < SHORTEST_SECRET || PLAIN_WORD.test(value) || isSetting(value)) return false;
  const name = variableName(givenName).replace(VARIANT, '');
  if (ISSUED_KEY.test(value) || SURE_NAME.test(name)) return true;
  if (OPEN_KEY.test(name) || (/GPG|PGP/.test(name) && GPG_ID.test(value))) return false;
  if (LIKELY_NAME.test(name)) return !FEW_WORDS.test(value);
  return (amongSecrets || SECRET_WORD.test(name)) && !IDENTIFIER.test(name) && looksRandom(value);
}

export interface NamedValue {
  name: string;
  value: string;
}

export interface PlacedValue extends NamedValue {
  start: number;
}

/** What a pattern's groups `name` and `value` match. The pattern has the flags `d` and `g`. */
export function namedValues(text: string, pattern: RegExp, otherName = ''): PlacedValue[] {
  return [...text.matchAll(pattern)].map(({ groups, indices }) => ({
    name: variableName(groups?.name ?? otherName),
    value: groups?.value ?? '',
    start: indices?.groups?.value?.[0] ?? 0,
  }));
}

const URL_PASSWORD = /:\/\/[^\s/?#@:]*:(?<value>[^\s/?#]+)@/dg;
const URL_USER = /:\/\/(?<value>[^\s/?#@:]+):?@/dg;
const SETTING = /(?<![\w-])(?<name>[\w-]{1,64})=["']?(?:(?:Bearer|Basic)(?: |%20))?(?=(?<value>[^\s&;,"']+))/dg;
const BEARER = /\b(?:Bearer|Basic) (?<value>[\w.~+/=-]+)/dg;

/** The secrets that stand within an address, a connection string or a list of headers, as they are written there. */
export function secretsWithin(text: string): PlacedValue[] {
  const settings = [...namedValues(text, SETTING), ...namedValues(text, BEARER, 'AUTHORIZATION')];
  return [
    ...namedValues(text, URL_PASSWORD, 'PASSWORD').filter(({ value }) => !REFERENCE.test(value)),
    ...namedValues(text, URL_USER, 'TOKEN').filter(
      ({ value }) => /^(?=.*\d)[\w-]{16,}$/.test(value) || isSecret('', value, true),
    ),
    ...settings.filter(({ name, value }) => isSecret(name, value)),
  ];
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** All that is secret of a variable: its value, and by itself a password within it. */
export function secretsOfVariable(name: string, value: string, amongSecrets = false): NamedValue[] {
  const within = secretsWithin(value);
  const isWhole = isSecret(name, value, amongSecrets) || (within.length > 0 && ADDRESS.test(value));
  const parts = within
    .filter((part) => !PLAIN_WORD.test(part.value))
    .flatMap((part) =>
      [percentDecoded(part.value), part.value].map((value) => ({ name: `${name}_${part.name}`, value })),
    );
  return isWhole ? [...parts, { name, value }] : parts;
}
