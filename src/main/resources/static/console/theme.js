// The light or dark theme. It follows the system until the user presses the button.

const ITEM = 'sortie-theme';
const system = matchMedia('(prefers-color-scheme: dark)');
const button = document.getElementById('theme');

function isDark() {
  return localStorage.getItem(ITEM) ? localStorage.getItem(ITEM) === 'dark' : system.matches;
}

/** Swagger UI uses the same CSS class for its dark mode. */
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
