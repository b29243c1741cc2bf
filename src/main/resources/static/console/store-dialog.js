// A dialog that chooses a job's input or output in a store.

import {el} from './dom.js';
import {directoryOf, listing} from './listing.js';

/** Resolves to the ticked files or else the typed path, in a list, or to null if it is cancelled. */
function choose(stores, start, {title, label, hint, ticksFiles}) {
  const closed = new AbortController();
  const ticked = new Set();
  const path = el('input', {required: true, autocomplete: 'off', spellcheck: false, value: start, pattern: '[^\\/]+\\/.*', title: 'A store, a slash and a path'});
  const submit = el('button.primary', {}, 'Choose');
  const tick = (file, isTicked) => {
    if (isTicked) ticked.add(file);
    else ticked.delete(file);
    path.disabled = ticked.size > 0;
    submit.textContent = ticked.size ? `Choose ${ticked.size} ticked` : 'Choose';
  };
  const checkbox = (file, name) => el('label', {},
    el('input', {type: 'checkbox', defaultChecked: ticked.has(file), onchange: ({target}) => tick(file, target.checked)}),
    name);
  const onOpen = (directory) => {
    path.value = directory;
  };

  return new Promise((resolve) => {
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(ticked.size ? [...ticked] : [path.value]);
      dialog.close();
    };
    const onclose = () => {
      resolve(null);
      closed.abort();
      dialog.remove();
    };
    const dialog = el('dialog.stores', {ariaLabel: title, onclose},
      el('h2', {}, title),
      el('div.card.flush', {}, listing(stores, closed.signal, {start: directoryOf(start), onOpen, ...(ticksFiles && {fileLabel: checkbox})})),
      el('form', {onsubmit},
        el('label', {}, label, path),
        el('div.spread', {},
          el('p.muted.grow', {}, hint),
          el('div.actions', {}, el('button', {type: 'button', onclick: () => dialog.close()}, 'Cancel'), submit))));
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** Resolves to values of `input`, or to null. It opens at the input `previous`, if there is one. */
export function chooseInputs(stores, previous) {
  const readable = stores.filter((store) => store.read);
  const start = previous ? directoryOf(previous) : readable.length === 1 ? `${readable[0].name}/` : '';
  return choose(readable, start, {
    title: 'Choose the input',
    label: 'File, directory or pattern',
    hint: 'Tick files, or give a path. ** matches in subdirectories too.',
    ticksFiles: true,
  });
}

/** Resolves to a value of `output`, or to undefined. */
export async function chooseOutput(stores, current) {
  const paths = await choose(stores.filter((store) => store.write), current, {
    title: 'Choose the output',
    label: 'New file or directory',
    hint: 'A final slash makes it a directory of files. Nothing is overwritten.',
  });
  return paths?.[0];
}
