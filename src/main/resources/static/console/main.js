// Shows the screen that the address names. A screen is a function of a signal, which fires when it is left.

import {get} from './api.js';
import {fill} from './dom.js';
import {jobScreen} from './job-screen.js';
import {jobsScreen} from './jobs-screen.js';
import {referenceScreen} from './reference-screen.js';
import {replicasScreen} from './replicas-screen.js';
import {chooseFile, sortScreen} from './sort-screen.js';
import './theme.js';

const SCREENS = new Map([['sort', sortScreen], ['jobs', jobsScreen], ['replicas', replicasScreen], ['api', referenceScreen]]);
const main = document.querySelector('main');
let visit = new AbortController();

/** Other programs may percent-encode the `:` and `+` of an id in a link. */
function decoded(id) {
  return id.replace(/%3A|%2B/gi, (code) => decodeURIComponent(code));
}

function show() {
  const [, wanted, id] = location.hash.split('/');
  const name = SCREENS.has(wanted) ? wanted : 'sort';
  visit.abort();
  visit = new AbortController();
  fill(main, name === 'jobs' && id ? jobScreen(visit.signal, decoded(id)) : SCREENS.get(name)(visit.signal));
  for (const link of document.querySelectorAll('.top nav a')) {
    link.ariaCurrent = link.hash === `#/${name}` ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Sortie`;
  }
}

addEventListener('hashchange', () => {
  show();
  main.focus({preventScroll: true});
});
addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
});
addEventListener('dragleave', () => document.body.classList.remove('dragging'));
addEventListener('drop', (event) => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (event.dataTransfer.files.length) {
    chooseFile(event.dataTransfer.files[0]);
    location.hash = '#/sort';
  }
});

show();
// Asks for a key before a file is chosen. Any other failure shows when a screen makes its own call.
if (location.hash !== '#/api') get('/v1/cluster').catch(() => {});
