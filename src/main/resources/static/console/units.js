// Figures and names as people read them.

export function count(number, noun) {
  const figure = number.toLocaleString('en');
  return noun ? `${figure} ${noun}${number === 1 ? '' : 's'}` : figure;
}

export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power && 1)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function moment(instant) {
  return new Date(instant).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'});
}

/** A file's name without up to two extensions, as in `.csv.gz`. */
export function stem(fileName) {
  return fileName.replace(/(?<=.)(\.[a-z][a-z0-9]{0,6}){1,2}$/i, '');
}
