import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isKey } from '../../src/common/revealed-secrets';
import { secretsOfVariable } from '../../src/common/secret-shapes';
import { noticeVariable, scrub } from '../../src/common/secrets';
import { withKeys, withoutKeys } from '../../src/systems/key-arguments';
import { isAccountAddress } from '../../src/systems/providers/endpoint';
import { echoCases, project } from '../support/docket';
import { startProvider } from '../support/provider';

const textBelow = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');

const MODULE = `
import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
const parsed = parseEnv(readFileSync('app/.env.local', 'utf8'));
console.log('loaded', parsed.VENDOR);
export default async (input) => {
  process.env.VAULT_TOKEN = ['CANARY', 'late', input, '71'].join('-');
  const { AZURE_OPENAI_KEY, STRIPE_KEY, PGPASSWORD, DATABASE_URL, VAULT_TOKEN, SORT_KEY } = process.env;
  const password = decodeURIComponent(new URL(DATABASE_URL).password);
  const all = [AZURE_OPENAI_KEY, STRIPE_KEY, PGPASSWORD, DATABASE_URL, password, VAULT_TOKEN, SORT_KEY];
  const said = [...all, parsed.VENDOR, parsed.MODEL].join(' ');
  console.log(said);
  console.error('card 4111 1111 1111 1111');
  for (const letter of STRIPE_KEY + '\\n') process.stdout.write(Buffer.from(letter));
  if (input === 'q1') throw new Error(said);
  return said;
};`;

const PROGRAM = `
const given = process.argv.slice(2).join(' ');
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const output = given + (/CANARY-argument-\\d/.test(given) ? ' arrived' : ' lost');
  console.log(JSON.stringify({ id: JSON.parse(line).id, output, verdict: 'fail', reason: output }));
});`;

test('no secret of the environment, a .env file or an argument is stored, exported or printed', async () => {
  const { dir, docket } = project(
    {
      'docket.yaml': {
        cases: 'cases.jsonl',
        systems: {
          old: { type: 'command', run: ['node', 'program.cjs', '--api-key', 'CANARY-argument-1'] },
          new: { type: 'module', file: 'app/bot.mjs' },
        },
        baseline: 'old',
        candidate: 'new',
        graders: { own: { type: 'command', run: ['node', 'program.cjs', '--api-key=CANARY-argument-2'] } },
      },
      'cases.jsonl': echoCases(2),
      'program.cjs': PROGRAM,
      'app/bot.mjs': MODULE,
      'app/.env.local': 'VENDOR="CANARY7f3a9c1e5b"\nMODEL=claude-3-5-sonnet-20241022\n',
    },
    {
      AZURE_OPENAI_KEY: 'CANARY0123456789abcdef',
      STRIPE_KEY: 'sk_live_CANARYstripe',
      PGPASSWORD: 'CANARY-pg-1',
      DATABASE_URL: 'postgres://app:CANARY%2Furl@db.invalid/app',
      SORT_KEY: 'created_at',
    },
  );
  const run = await docket('run', '--id', 'r');
  const results = await Promise.all([
    docket('show', 'r', 'c0', '--json'),
    docket('report', 'r', '--format', 'html'),
    docket('audit', 'export', 'r', '--out', 'evidence'),
  ]);
  const everything = [
    JSON.stringify([run, results]),
    textBelow(join(dir, '.docket')),
    textBelow(join(dir, 'evidence')),
  ];
  expect(everything.join().match(/.{0,40}CANARY.{0,20}/g)).toBeNull();

  const said =
    '[AZURE_OPENAI_KEY] [STRIPE_KEY] [PGPASSWORD] [DATABASE_URL] [DATABASE_URL_PASSWORD] [VAULT_TOKEN] created_at ' +
    '[VENDOR] claude-3-5-sonnet-20241022';
  expect(run.stderr).toContain(`${said}\ncard [card-number]\n[STRIPE_KEY]\n`);
  expect(results[0].stdout).toContain(said);
  expect(results[0].stdout).toMatch(/--api-key \[API_KEY_\w{8}\] arrived/);
  expect(results[0].json.result.candidate.failed_graders).toEqual(['own', 'must_not_contain']);
  expect((await docket('audit', 'verify', 'evidence', '--json')).json).toMatchObject({ ok: true, notes: [] });
});

test('settings are no secrets, and secrets are found under their usual names', () => {
  const found = (line) => secretsOfVariable(...line.split(/=(.*)/s, 2)).map(({ value }) => value);
  const settings = [
    'SORT_KEY=customer_last_name',
    'PRIMARY_KEY=customer_id',
    'NEXT_PUBLIC_MAPS_KEY=a1b2c3d4e5f6a7b8',
    'DEPLOY_KEY=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5',
    'SSH_KEY_FILE=/home/ana/.ssh/id_ed25519',
    'TLS_KEY=certs/server-2027.pem',
    'GPG_KEY=A035C8C19219BA821ECEA86B64E628F8D684696D',
    'DATABASE_URL=postgres://app@db.invalid:5432/app?sslmode=require',
    'POSTGRES_PASSWORD=postgres',
    'EOS_TOKEN=<|endoftext|>',
    'MAX_TOKENS=10000000',
    'OLDPWD=/Volumes/Work 2027',
    'GITHUB_SHA=6f925a0c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f6a',
  ];
  expect(settings.filter((line) => found(line).length > 0)).toEqual([]);
  const secrets = [
    'OPENAI_API_KEY_2=%',
    'SECRET_KEY_BASE=%',
    'MYSQL_PWD=%',
    'SMTP_PASS=%',
    'REDIS_URL=redis://:%@cache.invalid',
    'SENTRY_DSN=https://%@errors.invalid/1',
    'JDBC=jdbc:postgresql://db.invalid/app?user=app&password=%',
    'STORAGE=AccountName=app;AccountKey=%;EndpointSuffix=invalid',
    'OTEL_EXPORTER_OTLP_HEADERS=team=ai,x-api-key=%',
    'OPENAI_CUSTOM_HEADERS=Authorization: Bearer %',
  ];
  expect(secrets.filter((line) => !found(line.replace('%', 'a1b2c3d4e5f6')).includes('a1b2c3d4e5f6'))).toEqual([]);
});

test('a command keeps its keys only for starting it, and its other arguments everywhere', () => {
  const keyed = [
    ['app', '--password', 'hunter2', '--token=hunter2x'],
    ['env', 'API_KEY=hunter2-a1', 'app', '--db', 'postgres://app:hunter2@db.invalid/app'],
    ['sh', '-c', 'app --apiKey "hunter2" -H "Authorization: Bearer hunter2-a1b2"'],
    ['app', '--db', 'postgres://app:hunter2@db.invalid/hunter'],
  ];
  expect(JSON.stringify(keyed.map(withoutKeys))).not.toContain('hunter2');
  expect(keyed.map(withoutKeys).map(withKeys)).toEqual(keyed);
  const plain = ['app', '--use-token', 'bot.py', '--key', 'name', '--max-tokens', '100', '--api-key-env', 'MY_KEY'];
  expect(withoutKeys(plain)).toEqual(plain);
});

test("the default key and the account's headers go only to the address in the environment", async () => {
  const provider = await startProvider(({ path, text }) => (path.startsWith('/locked') ? { status: 401 } : text));
  const model = (type, path, more) => ({ type, model: 'm', base_url: `${provider.origin}/${path}/v1`, ...more });
  const judges = {
    own: model('anthropic', 'own'),
    other: model('anthropic', 'other'),
    named: model('openai', 'named', { api_key_env: 'NAMED_KEY' }),
  };
  const suite = (path) => ({
    cases: 'cases.jsonl',
    retries: 0,
    systems: { old: model('openai', 'own'), new: model('openai', path) },
    baseline: 'old',
    candidate: 'new',
    graders: Object.fromEntries(
      Object.entries(judges).map(([name, judge]) => [name, { type: 'judge', rubric: 'It is right.', judge }]),
    ),
  });
  const { docket } = project(
    { 'docket.yaml': suite('other'), 'locked.yaml': suite('locked'), 'cases.jsonl': echoCases(1) },
    {
      OPENAI_BASE_URL: `${provider.origin}/own/v1/`,
      OPENAI_API_KEY: 'env-openai-key',
      OPENAI_ORG_ID: 'env-org',
      OPENAI_PROJECT_ID: 'env-project',
      OPENAI_CUSTOM_HEADERS: 'x-gateway: env-header',
      ANTHROPIC_BASE_URL: `${provider.origin}/own`,
      ANTHROPIC_API_KEY: 'env-anthropic-key',
      ANTHROPIC_AUTH_TOKEN: 'env-token',
      ANTHROPIC_CUSTOM_HEADERS: 'x-gateway: env-header',
      NAMED_KEY: 'env-named-key',
    },
  );
  const [, locked] = await Promise.all([docket('run'), docket('run', 'locked.yaml')]).finally(provider.close);
  const sent = provider.requests.map(({ path, headers }) => [
    path,
    JSON.stringify(headers)
      .match(/env-[\w-]+/g)
      ?.sort(),
  ]);
  expect(Object.fromEntries(sent)).toStrictEqual({
    '/own/v1/chat/completions': ['env-header', 'env-openai-key', 'env-org', 'env-project'],
    '/own/v1/messages': ['env-anthropic-key', 'env-header'],
    '/named/v1/chat/completions': ['env-named-key'],
    '/other/v1/chat/completions': undefined,
    '/other/v1/messages': undefined,
    '/locked/v1/chat/completions': undefined,
  });
  expect(isAccountAddress({ type: 'openai', model: 'm', base_url: 'https://api.openai.com/v1' })).toBe(true);
  expect(locked.stdout.replace(/\s+/g, ' ')).toContain('no key was sent; set `api_key_env`');
});

test('a secret is found in base64 at any offset and as the only login of an address, and a weak one is no key', () => {
  noticeVariable('OLD_DB_PASSWORD', 'pgpassL2m3N4');
  noticeVariable('ERRORS_DSN', 'http://sentry0123456789abcdef@127.0.0.1/1');
  noticeVariable('DEV_DB_PASSWORD', 'password123');
  for (const user of ['u', 'ab', 'abc']) {
    expect(scrub(`Basic ${btoa(`${user}:pgpassL2m3N4`)}`)).toMatch(/^Basic .{0,8}\[OLD_DB_PASSWORD\].{0,4}$/);
  }
  expect(scrub('sentry0123456789abcdef')).toBe('[ERRORS_DSN_TOKEN]');
  expect(['OLD_DB_PASSWORD', 'DEV_DB_PASSWORD'].map(isKey)).toEqual([true, false]);
});
