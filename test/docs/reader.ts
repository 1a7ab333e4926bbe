import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { installCommand, launch, until } from '../support/docket';
import { folderWith, writeFiles } from '../support/folders';
import { postgresProgram } from '../support/postgres';
import { startProvider } from '../support/provider';
import { commandsOf, INSTALLED, PACKAGE, pageAt } from './pages';

function installedFolder() {
  const dir = folderWith();
  if (INSTALLED) symlinkSync(join(INSTALLED, 'node_modules'), join(dir, 'node_modules'));
  else {
    installCommand(dir);
    symlinkSync(PACKAGE, join(dir, 'node_modules/docket-evals'));
  }
  return dir;
}

/** Someone with a page of the manual, and a shell in an empty project that has Docket installed. */
class Reader {
  dir = installedFolder();
  /** What the reader puts in place of the page's words, such as `RUN` or an address. */
  words = { SUITE: 'docket.yaml', RUN: 'latest' };
  env = {
    PATH: [join(this.dir, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH]
      .concat(dirname(postgresProgram('pg_dump')))
      .join(delimiter),
    // An installed copy starts its own Temporal, as a user's would.
    ...(INSTALLED && { TEMPORAL_ADDRESS: undefined }),
  };
  /** The `cd` and `export` lines so far. */
  settings = [];
  endings = [];

  constructor(page) {
    this.page = page;
    this.commands = commandsOf(page);
    const languages = page.languages.filter((language) => language !== 'sh');
    this.snippets = Object.fromEntries(languages.map((language) => [language, page.blocks(language)]));
  }

  fill(text) {
    const put = (filled, [word, value]) => filled.replace(new RegExp(`(?<![\\w$])${word}(?!\\w)`, 'g'), () => value);
    return Object.entries(this.words).reduce(put, text);
  }

  /** By default in a process of its own, which can take keys. */
  launch(line, env = { DOCKET_TEST_OWN_PROCESSES: '1' }) {
    const script = [...this.settings, line].join('\n');
    return launch(['bash', '-o', 'pipefail', '-c', script], this.dir, { ...this.env, ...env });
  }

  /** Types a line of the reader's own. `json` is what it printed with `--json`. */
  async type(line, status = 0) {
    const result = await this.launch(line, {}).done;
    if (result.status !== status) {
      throw new Error(`${line}\nended with ${result.status}, not ${status}:\n${result.stdout}${result.stderr}`);
    }
    if (/^(cd|export) [^&]*$/.test(line)) this.settings.push(line);
    return { ...result, json: / --json\b/.test(line) ? JSON.parse(result.stdout) : undefined };
  }

  /** The page's next command, which must start so. What stands in square brackets is typed too. */
  take(start) {
    const line = this.commands.shift();
    expect(line?.slice(0, start.length)).toBe(start);
    return this.fill(line.replace(/ \[([A-Z-][^\]]*?)(?:\.\.\.)?\]/g, ' $1'));
  }

  /** Types the page's commands up to the one that starts so. That must end with `status`, and those before it with 0. */
  async upTo(start, status = 0) {
    while (this.commands.length > 0 && !this.commands[0].startsWith(start)) await this.type(this.take(''));
    return this.type(this.take(start), status);
  }

  /** Starts a command that stays, and waits until it has printed `sign`. */
  async keep(line, sign) {
    const started = this.launch(`exec ${line}`, {});
    this.atEnd(() => started.child.kill() && started.done);
    const printed = () => started.seen.stdout + started.seen.stderr;
    await until(() => sign.test(printed()) || started.child.exitCode !== null);
    expect(printed()).toMatch(sign);
    return printed();
  }

  atEnd(ending) {
    this.endings.push(ending);
  }

  /** The page's next block in this language. */
  snippet(language) {
    return this.fill(this.snippets[language].shift());
  }

  yaml() {
    return parseYaml(this.snippet('yaml'));
  }

  /** Saves the page's next block in this language to the file that its first line names. */
  save(language) {
    const source = this.snippet(language);
    this.write({ [/^(?:#|\/\/) ([\w.]+)/.exec(source)[1]]: source });
    return source;
  }

  /** Holds the page's next block of text against real output, in order. `…` stands for anything, and runs' ids differ. */
  sees(output) {
    const withoutIds = (text) => text.replace(/\b(\d{8}|ci-\w{7})(-[0-9a-f]+)+/g, 'RUN');
    let rest = withoutIds(output);
    for (const piece of withoutIds(this.snippet('text')).split(/[…\n]/)) {
      expect(rest).toContain(piece.trim());
      rest = rest.slice(rest.indexOf(piece.trim()) + piece.trim().length);
    }
  }

  write(files) {
    writeFiles(this.dir, files);
  }

  read(file) {
    return readFileSync(join(this.dir, file), 'utf8');
  }

  edit(file, from, to) {
    expect(this.read(file)).toMatch(from);
    this.write({ [file]: this.read(file).replace(from, () => to) });
  }

  copy(folder, to = '.') {
    cpSync(join(PACKAGE, folder), join(this.dir, to), { recursive: true });
  }
}

/** A test that follows a page, with a loopback provider for every model. It fails if a command or a snippet of the page is left over. */
export function follow(file, steps) {
  test(`${file} can be followed word for word`, async () => {
    const [reader, provider] = [new Reader(pageAt(file)), await startProvider()];
    for (const [maker, address] of Object.entries({ OPENAI: provider.url, ANTHROPIC: provider.origin })) {
      Object.assign(reader.env, { [`${maker}_BASE_URL`]: address, [`${maker}_API_KEY`]: 'a-key-for-loopback' });
    }
    reader.words['http://127.0.0.1:8080/v1'] = provider.url;
    try {
      await steps(reader, provider);
    } finally {
      await Promise.all([...reader.endings, provider.close].map((end) => end()));
    }
    expect([reader.commands, ...Object.values(reader.snippets)].flat()).toEqual([]);
  });
}
