// The sort that is being set up: a file, its keys and options, and their preview.

import {ANY_ORDER, preview} from './api.js';
import {byParameter, carriedOver, uniqueParameter} from './keys.js';

export class Draft {
  keys = [];
  options = {};
  /** The last successful preview. It stays visible during an error, so that its columns can still be clicked. */
  preview = null;
  /** Whether the preview matches the current keys and options. */
  isCurrent = false;
  /** The format, delimiter and header that the service finds in the file when there are no keys. */
  detected = {};

  #fields = [];
  /** The options under which `detected` and `#fields` were found. */
  #detectedWith = null;
  #previewing = new AbortController();

  constructor(file) {
    this.file = file;
  }

  get fields() {
    return this.preview?.fields ?? [];
  }

  /** Whether there is a sort to preview, rather than just the first rows. */
  get isSorted() {
    return Boolean(this.keys.length || this.options.limit);
  }

  get #isDetected() {
    return this.#detectedWith === JSON.stringify(this.options);
  }

  /** A copy of the keys and options, for `restore`. */
  save() {
    return structuredClone({keys: this.keys, options: this.options});
  }

  restore({keys, options}) {
    Object.assign(this, {keys, options});
  }

  parameters(keys = this.keys) {
    const {format, keep, ...others} = this.options;
    return {
      by: byParameter(keys) || null,
      unique: uniqueParameter(keys) || null,
      keep: keys.at(-1)?.grouped ? keep : null,
      format: format ?? (this.#isDetected ? this.detected.format : 'auto'),
      ...others,
    };
  }

  /** Previews the sort. It rejects with an AbortError if it is called again meanwhile. */
  async refresh() {
    this.#previewing.abort();
    this.#previewing = new AbortController();
    const {signal} = this.#previewing;
    this.isCurrent = false;
    if (!this.#isDetected || !this.isSorted) await this.#detect(signal);
    if (this.isSorted) this.preview = await preview(this.file, this.parameters(), signal);
    this.isCurrent = true;
  }

  /** Finds the fields by a preview without keys, since other options may give the keys' fields other names. */
  async #detect(signal) {
    const options = JSON.stringify(this.options);
    try {
      this.preview = await preview(this.file, {...this.parameters([]), by: ANY_ORDER}, signal);
    } catch (error) {
      // A preview that fails without keys may still succeed with them.
      if (error.status && this.keys.length) return;
      throw error;
    }
    this.keys = carriedOver(this.keys, this.#fields, this.preview.fields);
    this.#fields = this.preview.fields;
    this.detected = {...this.preview.dialect, format: this.preview.format};
    this.#detectedWith = options;
  }
}
