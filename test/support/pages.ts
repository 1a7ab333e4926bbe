import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { keepScreenshot, launchBrowser, VIEWPORT } from './browser';
import { project, ROOT, until } from './docket';
import { judge } from './helpdesk';
import { startProvider } from './provider';
import { serve } from './server';

/**
 * A server, a browser, and the command on the same store. Each test fails if a page throws, breaks the content policy,
 * or asks any other origin for anything. `prepare` gives the `files` and `examples`, the `suites` to serve, and any
 * further `env`, `args` and `origins`.
 */
export function site(prepare) {
  const world = { open };
  const [faults, inUse, spare] = [[], [], []];
  let launched;

  beforeAll(async () => {
    world.provider = await startProvider(judge);
    const { files, examples = [], suites, env, args = [], origins = [] } = await prepare(world.provider);
    world.project = project(files, env);
    for (const name of examples)
      cpSync(join(ROOT, 'examples', name), join(world.project.dir, name), { recursive: true });
    launched = launchBrowser();
    [world.server, world.browser] = await Promise.all([
      serve(world.project, '--as', 'ana', ...suites, ...args),
      launched,
    ]);
    world.origins = [world.server.url, ...origins];
  });
  afterEach(async () => {
    for (const page of inUse.splice(0).reverse()) {
      await keepScreenshot(page);
      await reset(page);
      spare.push(page);
    }
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    const closing = launched?.then((browser) => browser.close());
    await Promise.all([closing, world.server?.stop(), world.provider?.close()]);
  });

  async function newPage() {
    const page = await world.browser.newPage({
      baseURL: world.server.url,
      viewport: VIEWPORT,
      // A spinner would be drawn 60 times a second, with no GPU.
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on(
      'request',
      (request) => world.origins.includes(new URL(request.url()).origin) || faults.push(request.url()),
    );
    return page;
  }

  /** Opens a page in a browser that knows nothing, signed in by the link that `docket serve` prints. */
  async function open(path, { token = world.server.token } = {}) {
    const page = spare.pop() ?? (await newPage());
    inUse.push(page);
    await page.goto(token ? `${path}#token=${token}` : path);
    await page.locator('main :is(h1, h2)').first().waitFor();
    return page;
  }

  world.statusOf = async (run) => (await world.server.call(`GET /api/runs/${run}/status`)).json;

  /** At a page's own pace: asked without pause, the server would cost more than the run. */
  world.untilStatus = (run, holds) => until(async () => holds(await world.statusOf(run)) || sleep(300));

  /** Runs the suite in this folder to its decision. */
  world.run = (suite, id) => world.project.step('run', suite, '--id', id);

  world.person = (name, role) => world.server.person(name, role);
  return world;
}

/** Leaves nothing of a test in its page. A new one would cost a process, and compiling the app again. */
async function reset(page) {
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.goto('/icon.svg');
  await page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
  await page.context().clearCookies();
  await page.setViewportSize(VIEWPORT);
}

export const seeText = (page, text) => page.getByText(text).first().waitFor();

export const seeHeading = (page, name) => page.getByRole('heading', { name }).first().waitFor();

export const click = (page, name, role = 'button') => page.getByRole(role, { name }).first().click();

export const seeDecision = (page, words) => page.getByRole('status', { name: 'Decision' }).getByText(words).waitFor();

/** About how many presses of Tab lead to this element. It is negative if the element lies behind the focus. */
function pressesTo(element) {
  const now = document.activeElement;
  if (now === element) return 0;
  const sideOf = (from, other) => (from.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_PRECEDING ? -1 : 1);
  const side = sideOf(now, element);
  const between = [
    ...(element.closest('dialog') ?? document).querySelectorAll(':is(a, button, input, select):not(:disabled)'),
  ].filter(
    (one) =>
      ![now, element].includes(one) &&
      sideOf(now, one) === side &&
      sideOf(one, element) === side &&
      one.tabIndex >= 0 &&
      one.checkVisibility(),
  );
  return side * Math.max(1, between.length);
}

/** As a key that is held down, so that the page is not drawn again after each press. */
async function holdTab({ keyboard }, presses) {
  if (presses < 0) await keyboard.down('Shift');
  await Promise.all(Array.from({ length: Math.abs(presses) }, () => keyboard.down('Tab')));
  await keyboard.up('Tab');
  if (presses < 0) await keyboard.up('Shift');
}

/** Presses Tab until the focus is on this control, which must then be in sight and show that it has it. */
export async function tabTo(control) {
  await control.and(control.page().locator(':not(:disabled)')).waitFor();
  const element = await control.elementHandle();
  for (let pressed = 0; ; ) {
    const presses = await element.evaluate(pressesTo);
    if (presses === 0) break;
    pressed += Math.abs(presses);
    if (pressed > 100) throw new Error(`Tab does not reach ${control}.`);
    await holdTab(control.page(), presses);
  }
  const focus = await element.evaluate((one) => {
    const { x, y, width, height } = one.getClientRects()[0];
    const onTop = document.elementFromPoint(x + Math.min(width / 2, 20), y + Math.min(height / 2, 20));
    return { isCovered: !one.contains(onTop), isMarked: getComputedStyle(one).outlineStyle !== 'none' };
  });
  expect([String(control), focus]).toEqual([String(control), { isCovered: false, isMarked: true }]);
}

export async function keyOn(control, key = 'Enter') {
  await tabTo(control);
  await control.page().keyboard.press(key);
}

/** `click` by keyboard alone. */
export const enter = (within, name, role = 'button') => keyOn(within.getByRole(role, { name }).first());

export const submit = (page, name) => keyOn(page.getByRole('dialog').getByRole('button', { name, exact: true }));

export async function typeInto(field, text) {
  await tabTo(field);
  await field.page().keyboard.type(text);
}

/** The answer bar's Cause list. On a phone it is behind a button. */
export async function causeIn(page) {
  if (await page.getByLabel('Cause').isHidden()) await enter(page, /^More$/);
  return page.getByLabel('Cause');
}

/** Presses a button's key once the button is on: no answer is taken before its item has been on screen. */
export async function press(page, key) {
  await page.locator(`button[aria-keyshortcuts="${key}"]:enabled`).first().waitFor({ state: 'attached' });
  await page.keyboard.press(key);
}
