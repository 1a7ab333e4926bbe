import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { globSync } from 'tinyglobby';
import { ROOT } from '../support/docket';

/** A project in which the package is installed: `npm run follow-manual` names one. */
export const INSTALLED = process.env.DOCKET_INSTALLED_IN;
export const PACKAGE = INSTALLED ? join(INSTALLED, 'node_modules/docket-evals') : ROOT;

function readPage(file) {
  const tokens = new MarkdownIt().parse(readFileSync(join(PACKAGE, file), 'utf8'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open');
  return {
    file,
    languages: [...new Set(tokens.flatMap(({ info, type }) => (type === 'fence' && info) || []))],
    blocks: (language) => tokens.filter(({ info }) => info === language).map(({ content }) => content),
    code: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []),
    anchors: headings.map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w\- ]/g, '')
        .replaceAll(' ', '-'),
    ),
  };
}

/** The README, the manual and the examples' tutorials. */
export const PAGES = globSync(['README.md', 'docs/*.md', 'examples/*/README.md'], { cwd: ROOT }).map(readPage);

export const pageAt = (file) => PAGES.find((page) => page.file === file);

/** The commands of a page's shell blocks. */
export const commandsOf = (page) =>
  page
    .blocks('sh')
    .flatMap((block) => block.replaceAll('\\\n', '').split('\n'))
    .filter((line) => line.trim() && !line.startsWith('#'));
