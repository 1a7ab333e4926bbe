// Prints docs/commands.md from the command's own definitions.
import { importSource } from './import-source.mjs';

const { createProgram } = importSource('src/cli/program.ts');

/** A flag that this many commands describe alike is explained once, as are these arguments. */
const SHARED_FROM = 3;
const SHARED_ARGUMENTS = ['RUN', 'SUITE'];

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const unquoted = (text) => text.replace(/\((choices|default): .*\)$/, (notes) => notes.replaceAll('"', ''));
const item = ({ name, text }) => `- \`${name}\`: ${text}\n`;

function* commandsUnder(command, path, group) {
  const help = command.createHelp();
  const flags = help.visibleOptions(command).filter(({ long }) => long !== '--help' && long !== '--json');
  const usage = command.usage().replace('[options]', '').replace('[command]', '').trim().toUpperCase();
  const parameters = [
    ...command.registeredArguments.map((one) => [one.name().toUpperCase(), help.argumentDescription(one)]),
    ...flags.map((one) => [one.flags, `${one.mandatory ? 'required: ' : ''}${help.optionDescription(one)}`, one]),
  ].map(([name, text, flag]) => ({ name, text: unquoted(text), flag }));
  const title = `${path} ${usage.replace(/[<>]/g, '')}`.trim();
  if (command.options.length > 0) yield { group, title, description: command.description(), parameters };
  for (const sub of command.commands) yield* commandsUnder(sub, `${path} ${sub.name()}`, group);
}

/** By name, so that a name has one shared meaning: its most common. A required flag stays with its command. */
function sharedAmong(commands) {
  const all = commands
    .flatMap(({ parameters }) => parameters)
    .filter(({ name, flag }) => (flag ? !flag.mandatory : SHARED_ARGUMENTS.includes(name)));
  const uses = (one) => all.filter((other) => item(other) === item(one)).length;
  const common = all.filter((one) => uses(one) >= SHARED_FROM).sort((a, b) => uses(a) - uses(b));
  return new Map(common.map((one) => [one.name, one]));
}

function section({ title, description, parameters }, shared) {
  const isShared = ({ name, text }) => shared.get(name)?.text === text;
  const own = parameters.filter((one) => !isShared(one)).map(item);
  const names = parameters.filter((one) => one.flag && isShared(one)).map(({ name }) => `\`${name}\``);
  const list = [...own, names.length > 0 ? `- [shared](#shared-flags): ${names.join(', ')}\n` : ''].join('');
  return [`### \`${title}\`\n`, `${sentence(description)}\n`, ...(list ? [list] : [])];
}

const commands = createProgram().commands.flatMap((command) => [
  ...commandsUnder(command, `docket ${command.name()}`, command.helpGroup().replace(':', '')),
]);
const shared = sharedAmong(commands);
const sharedItems = (flags) =>
  [...shared.values()]
    .filter(({ flag }) => Boolean(flag) === flags)
    .map(item)
    .sort()
    .join('');

const page = [
  '# Commands\n',
  'Every command takes `--json` and `--help`. [Running a suite](running.md) has the exit statuses.\n',
  'Unless a command says otherwise, its arguments are:\n',
  sharedItems(false),
  ...commands.flatMap((command, index) => [
    ...(command.group === commands[index - 1]?.group ? [] : [`## ${command.group}\n`]),
    ...section(command, shared),
  ]),
  '## Shared flags\n',
  sharedItems(true),
];
process.stdout.write(page.join('\n'));
