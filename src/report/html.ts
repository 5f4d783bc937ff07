/** HTML in which every interpolated value is text, unless it is itself markup made here. */
import type { Figure } from './figure.js';

export class Markup {
  constructor(readonly source: string) {}
}

type Content = string | number | Markup | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(render).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.reduce((source, part, index) => source + render(values[index - 1]) + part));
}

const STYLE = new Markup(`
  body { font: 16px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #1a1a1a; background: white; max-width: 1160px; margin: 2rem auto; padding: 0 1rem; }
  h1 { font-size: 1.7rem; margin-bottom: 0; overflow-wrap: anywhere; }
  h2 { border-top: 1px solid #ddd; margin-top: 2.5rem; padding-top: 1rem; }
  h3 { margin: 1.8rem 0 0.4rem; }
  p, li { max-width: 52rem; overflow-wrap: anywhere; }
  a { color: #005a8e; }
  nav a { margin-right: 0.7rem; white-space: nowrap; }
  .quiet { color: #555; font-weight: normal; font-size: 0.9rem; }
  .figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(330px, 100%), 1fr)); gap: 1rem; }
  .four { grid-template-columns: repeat(auto-fill, minmax(min(270px, 100%), 1fr)); }
  figure { margin: 0; }
  figure svg { max-width: 100%; height: auto; }
  .explained { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)); gap: 0.5rem 2rem; }
  .explained h3 { grid-column: 1 / -1; overflow-wrap: anywhere; }
  .explained .figures { display: block; }
  .text { margin-top: 0; white-space: pre-wrap; line-height: 1.7; }
  .player, .key { padding: 0.15em 0; border-radius: 3px; print-color-adjust: exact; }
  .player:hover { outline: 1px solid #1a1a1a; }
  .unseen { color: #767676; font-style: italic; }
  .scrolls { overflow-x: auto; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 0.9rem; }
  th, td { padding: 0.2rem 0.6rem; text-align: right; border-bottom: 1px solid #e5e5e5; }
  th[colspan] { text-align: center; border-left: 8px solid white; border-bottom-color: #999; }
  .settings th, .settings td { text-align: left; vertical-align: top; overflow-wrap: anywhere; }
  .settings th { white-space: nowrap; }
`);

/** A whole page that can load nothing and run nothing. */
export function htmlDocument(title: string, body: Markup): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>${body}</body>
</html>
`.source;
}

export function figureGrid(figures: Figure[]): Markup {
  const cells = figures.map(
    ({ description, svg }) => html`<figure role="img" aria-label="${description}">${new Markup(svg)}</figure>`,
  );
  return html`<div class="figures${figures.length === 4 ? ' four' : ''}">${cells}</div>`;
}

export function factsTable(facts: Record<string, string>): Markup {
  const rows = Object.entries(facts).map(
    ([name, value]) => html`<tr><th scope="row">${name}</th><td>${value}</td></tr>`,
  );
  return html`<table class="settings">${rows}</table>`;
}
