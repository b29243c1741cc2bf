// The API key: kept for the life of the tab, and asked for when the service wants one.

const ITEM = 'sortie-key';
const dialog = document.querySelector('dialog');
const input = dialog.querySelector('input');
const forget = document.getElementById('forget-key');
let asking = null;

export function apiKey() {
  return sessionStorage.getItem(ITEM);
}

/** Resolves to whether a key was entered. Calls that are rejected at the same time share one prompt. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    const answer = (entered) => {
      asking = null;
      resolve(entered);
    };
    dialog.querySelector('.problem').hidden = !apiKey();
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
