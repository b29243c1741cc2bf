// The API key or token: kept for the life of the tab, and asked for when the service wants one.

const ITEM = 'sortie-key';
const dialog = document.querySelector('dialog');
const input = dialog.querySelector('input');
const forget = document.getElementById('forget-key');
let asking = null;

export function apiKey() {
  return sessionStorage.getItem(ITEM);
}

/** Resolves to whether a key was entered. `reason` says why the last was refused. Calls that fail together share one prompt. */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    const answer = (entered) => {
      asking = null;
      resolve(entered);
    };
    Object.assign(dialog.querySelector('.problem'), {hidden: !apiKey(), textContent: reason});
    dialog.oncancel = () => answer(false);
    dialog.querySelector('form').onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(ITEM, input.value.trim());
      input.value = '';
      forget.hidden = false;
      dialog.close();
      answer(true);
    };
    dialog.showModal();
  });
  return asking;
}

forget.hidden = !apiKey();
forget.onclick = () => {
  sessionStorage.clear();
  location.reload();
};
