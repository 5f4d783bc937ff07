import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { programPath } from './support.js';

/** Opens a file, or a local server's page, in Chromium. `faults` gathers errors, dialogs and requests for anything else. */
export async function openPage(t, path) {
  const browser = await chromium.launch({ executablePath: programPath('chromium') });
  t.teardown(() => browser.close());
  const isServed = path.startsWith('http://127.0.0.1:');
  const page = await (await browser.newContext({ offline: !isServed })).newPage();
  const url = isServed ? path : pathToFileURL(path).href;
  const faults = [];
  page.on('request', (request) => request.url() === url || faults.push(request.url()));
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  return { page, faults };
}
