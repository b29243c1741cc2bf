// Light or dark: as the system has it, until the button says otherwise.

const ITEM = 'sortie-theme';
const system = matchMedia('(prefers-color-scheme: dark)');
const button = document.getElementById('theme');

function isDark() {
  return localStorage.getItem(ITEM) ? localStorage.getItem(ITEM) === 'dark' : system.matches;
}

/** Swagger UI goes by the same class. */
function applyTheme() {
  document.documentElement.className = isDark() ? 'dark-mode' : 'light-mode';
  button.ariaPressed = isDark();
}

button.onclick = () => {
  localStorage.setItem(ITEM, isDark() ? 'light' : 'dark');
  applyTheme();
};
system.onchange = applyTheme;
applyTheme();
