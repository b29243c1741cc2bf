// The same sort as a command.

import {target} from './api.js';
import {el} from './dom.js';
import {apiKey} from './key.js';
import {unpackedName} from './options.js';

function quoted(word) {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The key is named by its variable, so that the command can be shared. */
export function curlCommand(fileName, parameters) {
  const command = [
    'curl -g --fail-with-body',
    apiKey() && '-H "Authorization: Bearer $SORTIE_API_KEY"',
    `-T ${quoted(`./${fileName}`)} -o ${quoted(`sorted-${unpackedName(fileName)}`)}`,
    `\\\n  ${quoted(location.origin + target('/v1/sort', parameters))}`,
  ].filter(Boolean).join(' ');
  const code = el('code', {}, command);
  const copy = el('button.quiet', {
    id: 'copy',
    // Browsers give the clipboard only to secure origins. Elsewhere the selection is left to be copied.
    async onclick() {
      getSelection().selectAllChildren(code);
      copy.textContent = await navigator.clipboard?.writeText(command).then(() => 'Copied', () => null) ?? 'Selected';
    },
  }, 'Copy');
  return el('div.command', {}, el('pre', {}, code), copy);
}
