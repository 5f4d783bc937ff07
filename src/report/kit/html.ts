/** HTML in which every interpolated value is text, unless it is itself markup made here. */
import { createHash } from 'node:crypto';
import type { Figure } from './figure.js';

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = string | number | Markup | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(render).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.reduce((source, part, index) => source + render(values[index - 1]) + part));
}

const STYLE = new Markup(`
  body { font: 16px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #1a1a1a; background: white; max-width: 1160px; margin: 1.2rem auto 2rem; padding: 0 1rem; }
  header p { margin: 0 0 0.3rem; max-width: none; }
  .opening { margin-top: 0.8rem; }
  .opening ul { margin: 0 0 0.5rem; }
  .opening li { max-width: none; }
  summary { cursor: pointer; color: #005a8e; }
  h1 { font-size: 1.7rem; margin: 0; overflow-wrap: anywhere; }
  h2 { border-top: 1px solid #ddd; margin-top: 2.5rem; padding-top: 1rem; }
  h3 { margin: 1.8rem 0 0.4rem; }
  p, li { max-width: 52rem; overflow-wrap: anywhere; }
  a { color: #005a8e; }
  nav a { margin-right: 0.7rem; white-space: nowrap; }
  .quiet { color: #555; font-weight: normal; font-size: 0.9rem; }
  .figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(330px, 100%), 1fr)); gap: 1rem; }
  .four { grid-template-columns: repeat(auto-fill, minmax(min(270px, 100%), 1fr)); }
  .two { grid-template-columns: repeat(auto-fill, minmax(min(540px, 100%), 1fr)); }
  figure { margin: 0; }
  .figures.wide { grid-template-columns: minmax(0, 1fr); margin-bottom: 1rem; }
  figure svg { max-width: 100%; height: auto; }
  .explained { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)); gap: 0.5rem 2rem; }
  .explained h3 { grid-column: 1 / -1; overflow-wrap: anywhere; }
  .explained .figures { display: block; }
  mark { background: none; font-weight: 600; border-bottom: 2px solid #222; }
  .text { margin-top: 0; white-space: pre-wrap; line-height: 1.7; }
  .key { padding-inline: 0.25em; color: #1a1a1a; }
  .player, .key { padding-block: 0.15em; border-radius: 3px; print-color-adjust: exact; }
  .player:hover { outline: 1px solid #1a1a1a; }
  .unseen { color: #767676; font-style: italic; }
  .unknown { text-decoration: underline wavy #1a1a1a 1px; text-decoration-skip-ink: none; }
  .scrolls { overflow-x: auto; }
  .scrolls td { white-space: nowrap; }
  .figures + .scrolls { margin-top: 1.2rem; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 0.9rem; }
  th, td { padding: 0.2rem 0.6rem; text-align: right; border-bottom: 1px solid #e5e5e5; }
  th[colspan] { text-align: center; border-left: 8px solid white; border-bottom-color: #999; }
  .settings th, .settings td { text-align: left; vertical-align: top; overflow-wrap: anywhere; }
  .settings th { white-space: nowrap; }
  .reasons { margin-bottom: 1rem; }
  .reasons th, .reasons td { text-align: start; }
  td b { background: #fff3c4; padding: 0.15rem 0.3rem; print-color-adjust: exact; }
  button, select, input { font: inherit; font-size: 0.85rem; }
  :focus-visible { outline: 2px solid #005a8e; outline-offset: 2px; }
  h2:focus-visible { outline: none; }
  .saving { margin-left: 0.4rem; }
  .saving button { color: #005a8e; background: none; border: 0; padding: 0 0.5rem 0 0; text-decoration: underline; cursor: pointer; font-size: 0.8rem; }
  .controls { position: sticky; top: 0; z-index: 1; background: white; display: flex; flex-wrap: wrap; gap: 0.4rem 1.2rem; align-items: center; padding: 0.5rem 0; border-bottom: 1px solid #ddd; }
  .controls fieldset { border: 0; margin: 0; padding: 0; min-width: 0; display: flex; flex-wrap: wrap; gap: 0.2rem; }
  .controls legend { float: left; margin-right: 0.4rem; }
  .controls input[type=radio] { position: absolute; opacity: 0; }
  .controls input[type=radio] + span { display: block; padding: 0.1rem 0.45rem; border: 1px solid #999; border-radius: 4px; cursor: pointer; font-size: 0.9rem; }
  .controls input[type=radio]:checked + span { background: #005a8e; border-color: #005a8e; color: white; }
  .controls input:focus-visible + span { outline: 2px solid #1a1a1a; outline-offset: 1px; }
  .controls input[type=range] { vertical-align: middle; width: 16rem; }
  .reading { max-height: 23rem; overflow-y: auto; font-size: 0.9rem; border-left: 3px solid #ddd; padding-left: 0.8rem; }
  .reading p { margin: 0.2rem 0 0.7rem; }
  .reading h4 { margin: 0; overflow-wrap: anywhere; }
  .reading button { float: right; }
  .reading .pinned { background: #f2f7fa; padding: 0.2rem 0.4rem; }
  .reading .pinned:not(:last-child) p[dir] { max-height: 6em; overflow-y: auto; }
  .texts_marks path { cursor: pointer; }
  .texts_marks path:hover { stroke: black; stroke-width: 2; opacity: 1; }
  .controls input[type=search] { width: 9rem; }
  textarea { font: inherit; width: 100%; max-width: 52rem; box-sizing: border-box; display: block; margin: 0.3rem 0 0.6rem; }
  [hidden] { display: none !important; }
`);

/** The one script that a page may run, and the data that it reads from `#page-data`. */
export interface PageScript {
  source: string;
  data: unknown;
  /** These lists in the data hold the user's own numbers, which are never rounded. */
  exact?: readonly object[];
  /** Whether it may send requests to the server that the page came from. */
  mayFetch?: boolean;
}

/** Six digits are enough for any figure, and cut the page's data to a third. */
const DATA_DIGITS = 6;

function scripts({ source, data, exact = [] }: PageScript): Markup {
  function shorten(this: object, _: string, value: unknown): unknown {
    const isRounded = typeof value === 'number' && !Number.isInteger(value) && !exact.includes(this);
    return isRounded ? Number(value.toPrecision(DATA_DIGITS)) : value;
  }
  const json = JSON.stringify(data, shorten).replaceAll('<', '\\u003c');
  return new Markup(`<script type="application/json" id="page-data">${json}</script>\n<script>${source}</script>`);
}

/** The page's security policy lets it load nothing, and run only its own script. */
export function htmlDocument(title: string, body: Markup, script?: PageScript): string {
  const allowed = script
    ? `; script-src 'sha256-${createHash('sha256').update(script.source).digest('base64')}'${script.mayFetch ? "; connect-src 'self'" : ''}`
    : '';
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:${allowed}">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>${body}${script ? scripts(script) : ''}</body>
</html>
`.source;
}

export function figureGrid(figures: Figure[], layout = figures.length === 4 ? 'four' : ''): Markup {
  const cells = figures.map(
    ({ name, description, svg }) =>
      html`<figure data-name="${name}"><div role="img" aria-label="${description}">${new Markup(svg)}</div></figure>`,
  );
  return html`<div class="${`figures ${layout}`.trim()}">${cells}</div>`;
}

/** The first row holds the headings, and the first column names the rows. */
export function rowsTable([headings, ...rows]: Content[][], id?: string): Markup {
  const line = ([name, ...cells]: Content[]): Markup =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scrolls" tabindex="0"><table${id ? html` id="${id}"` : ''}><thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead><tbody>${rows.map(line)}</tbody></table></div>`;
}

export function factsTable(facts: Record<string, Content>): Markup {
  const rows = Object.entries(facts).map(
    ([name, value]) => html`<tr><th scope="row">${name}</th><td>${value}</td></tr>`,
  );
  return html`<table class="settings">${rows}</table>`;
}
