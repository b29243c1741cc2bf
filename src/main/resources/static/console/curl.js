// Shows the current sort as a curl command.

import {target} from './api.js';
import {el} from './dom.js';
import {apiKey} from './key.js';
import {stem} from './units.js';

function quoted(word) {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Browsers give the clipboard only to secure origins. Elsewhere the selection is left to be copied. */
async function copy({currentTarget: button}) {
  const command = button.previousSibling;
  getSelection().selectAllChildren(command);
  button.textContent = await navigator.clipboard?.writeText(command.textContent).then(() => 'Copied', () => null) ?? 'Selected';
}

/**
 * The command refers to the API key by its variable, so that it can be shared. `--fail` keeps an error out of the output
 * file, whose extension comes from the result's `format`.
 */
export function curlCommand(fileName, parameters, format = 'text') {
  const output = `sorted-${stem(fileName)}.${format === 'text' ? 'txt' : format}`;
  const command = [
    'curl -g --fail',
    apiKey() && '-H "Authorization: Bearer $SORTIE_API_KEY"',
    `-T ${quoted(`./${fileName}`)} -o ${quoted(output)}`,
    `\\\n  ${quoted(location.origin + target('/v1/sort', parameters))}`,
  ].filter(Boolean).join(' ');
  return el('div.command', {id: 'command'},
    el('pre', {}, el('code', {}, command)),
    el('button.quiet', {onclick: copy}, 'Copy'));
}
