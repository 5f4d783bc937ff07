/** The server's page, into which a person pastes a text. */
import { html, htmlDocument } from '../kit/html.js';
import { pageScript } from '../kit/page-script.js';

export async function pastePage(): Promise<string> {
  const body = html`
<header><h1>Bettiscope</h1></header>
<main>
<form id="paste">
<label for="text">Paste a text like those that the models learnt from. Features assume English. It goes only to this server, which keeps nothing.</label>
<textarea id="text" rows="10" required dir="auto"></textarea>
<details id="second"><summary>A second text, for a model of pairs</summary><textarea id="pair" rows="5" dir="auto" aria-label="The second text"></textarea></details>
<button id="send">Analyse</button> <button id="cancel" type="button" hidden>Cancel</button>
</form>
<p><b id="caution"></b></p>
<p id="status" role="status"></p>
<div id="verdict"></div>
<p class="quiet">For programs: <a href="openapi.json">the OpenAPI document</a>.</p>
</main>`;
  return htmlDocument('Bettiscope', body, { ...(await pageScript('paste', [])), mayFetch: true });
}
