// The directories of stores, a page at a time. Paths are as in a request: `lake/raw/` or `lake/raw/a.csv`.

import {get, storePath, target} from './api.js';
import {el, problemBox, redraw} from './dom.js';
import {size} from './units.js';

const PAGE = 50;

/** The directory that a file or a pattern lies in, or the path itself if it is a directory. */
export function directoryOf(path) {
  return path.replace(/\*.*/s, '').replace(/[^/]*$/, '');
}

/** `root` and each directory from there down to `directory`, as `[label, path]`. */
function trail(root, directory) {
  const names = directory.slice(root.length).match(/[^/]*\//g) ?? [];
  return [[root || 'Stores', root], ...names.map((name, index) => [name, root + names.slice(0, index + 1).join('')])];
}

/** The directory '' holds the stores. */
async function fetchPage(stores, directory, after, signal) {
  if (!directory) return {entries: stores.map(({name}) => ({name: `${name}/`, directory: true}))};
  if (!stores.some(({name, read}) => read && directory.startsWith(`${name}/`))) return {entries: [], isUnlisted: true};
  return get(target(storePath(directory), {limit: PAGE, after}), signal);
}

/**
 * An element in which to walk through the directories below `root`, beginning at `start`. `fileLabel` draws a file from its
 * path and name, and `onOpen` is told of each directory that is opened.
 */
export function listing(stores, signal, {root = '', start = root, fileLabel = (_, name) => name, onOpen}) {
  const problem = problemBox();
  const content = el('div.listing');
  let latest = 0;

  /** `cursors` holds the `after` of each page up to the one to show. */
  async function show(directory, cursors = [null]) {
    const turn = ++latest;
    problem.clear();
    const page = await fetchPage(stores, directory, cursors.at(-1), signal).catch((error) => {
      if (turn === latest) problem.show(error);
    });
    if (turn !== latest) return;
    const hadFocus = content.contains(document.activeElement);
    redraw(content, el('div.spread.bar', {}, crumbs(directory), page && pager(directory, cursors, page)), page && table(directory, page));
    // The button of an opened directory is gone, and the keyboard would have to start from the top of the page.
    if (hadFocus && !content.contains(document.activeElement)) content.querySelector('[aria-current]').focus();
  }

  const opener = (label, directory, properties) => el('button.link', {
    ...properties,
    onclick() {
      onOpen?.(directory);
      show(directory);
    },
  }, label);

  function crumbs(directory) {
    return el('nav.crumbs', {ariaLabel: 'Directory'},
      trail(root, directory).map(([label, path]) => opener(label, path, {ariaCurrent: path === directory ? 'location' : null})));
  }

  function pager(directory, cursors, {next}) {
    const button = (label, off, to) => el('button', {ariaDisabled: off, onclick: () => off || show(directory, to)}, label);
    return (cursors.length > 1 || Boolean(next)) && el('div.actions', {},
      button('Previous', cursors.length === 1, cursors.slice(0, -1)),
      button('Next', !next, [...cursors, next]));
  }

  function table(directory, {entries, isUnlisted}) {
    if (!entries.length) return el('p.empty', {}, isUnlisted ? 'You may not list this store.' : 'Nothing is here.');
    const row = (entry) => {
      const path = directory + entry.name;
      return el('tr', {id: `entry-${path}`},
        el('td', {title: entry.name}, entry.directory ? opener(entry.name, path) : fileLabel(path, entry.name)),
        el('td.number.muted', {}, !entry.directory && size(entry.bytes)));
    };
    return el('div.grid', {id: `page-${directory}${entries[0].name}`, tabIndex: 0, role: 'region', ariaLabel: 'Files'},
      el('table', {}, el('tbody', {}, entries.map(row))));
  }

  show(start);
  return el('div', {}, problem.element, content);
}
