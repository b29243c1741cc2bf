// Shows the current sort as a curl command.

import {target} from './api.js';
import {el} from './dom.js';
import {apiKey} from './key.js';

function quoted(word) {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Browsers give the clipboard only to secure origins. Elsewhere the selection is left to be copied. */
async function copy({currentTarget: button}) {
  const command = button.previousSibling;
  getSelection().selectAllChildren(command);
  button.textContent = await navigator.clipboard?.writeText(command.textContent).then(() => 'Copied', () => null) ?? 'Selected';
}

function resultName({stem, preview}) {
  const format = preview?.dialect.format ?? 'text';
  return `sorted-${stem}.${format === 'text' ? 'txt' : format}`;
}

/**
 * The command refers to the API key by its variable, so that it can be shared. A sort that uses a store is a job, and prints
 * the job or its error. Any other writes its result to a file, which `--fail` keeps an error out of.
 */
export function curlCommand(draft) {
  const isJob = !draft.file || draft.output.path;
  const command = [
    isJob ? 'curl -g --fail-with-body -X POST' : 'curl -g --fail',
    apiKey() && '-H "Authorization: Bearer $SORTIE_API_KEY"',
    draft.file && `-T ${quoted(`./${draft.file.name}`)}`,
    !isJob && `-o ${quoted(resultName(draft))}`,
    `\\\n  ${quoted(location.origin + target(isJob ? '/v1/jobs' : '/v1/sort', draft.jobParameters()))}`,
  ].filter(Boolean).join(' ');
  return el('div.command', {id: 'command'},
    el('pre', {}, el('code', {}, command)),
    el('button.quiet', {onclick: copy}, 'Copy'));
}
