// The link that downloads a job's result.

import {call, jobPath, target} from './api.js';
import {el} from './dom.js';

/** The browser follows a plain link and streams it to disk. A link cannot carry the key, so a pass is fetched first. */
export function downloadLink(job, lookup, problem) {
  const link = {href: target(`${jobPath(job.id)}/result`, lookup ?? {}), download: ''};
  const onclick = (event) => {
    event.preventDefault();
    call('POST', `${jobPath(job.id)}/pass`).then(() => el('a', link).click(), problem.show);
  };
  return el(lookup ? 'a.button' : 'a.button.primary', {...link, onclick}, lookup ? 'Download the matches' : 'Download');
}
