// The sort that is being set up: its input and output, its keys and options, and their preview.

import {ANY_ORDER, preview} from './api.js';
import {byParameter, carriedOver, uniqueParameter} from './keys.js';
import {outputParameters} from './output.js';
import {stem} from './units.js';

export class Draft {
  keys = [];
  options = {};
  output = {};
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

  /** It sorts either a `file` of this computer or `inputs`, which are paths in stores. Only a file has a preview. */
  constructor({file = null, inputs = []}) {
    this.file = file;
    this.inputs = inputs;
  }

  /** What to name things after: the file, or the last part of the first input that has no wildcard. */
  get stem() {
    return stem(this.file?.name ?? this.inputs[0].split('/').findLast((name) => name && !name.includes('*')) ?? 'job');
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

  /** A copy of the keys, options and output, for `restore`. */
  save() {
    return structuredClone({keys: this.keys, options: this.options, output: this.output});
  }

  restore(saved) {
    Object.assign(this, saved);
  }

  parameters(keys = this.keys) {
    const {format, keep, ...others} = this.options;
    // A stored file's extension gives its format, unless there is a parameter.
    const usual = this.file && (this.#isDetected ? this.detected.format : 'auto');
    return {
      by: byParameter(keys) || null,
      unique: uniqueParameter(keys) || null,
      keep: keys.at(-1)?.grouped ? keep : null,
      format: format ?? usual,
      ...others,
    };
  }

  jobParameters() {
    return {...this.parameters(), input: this.inputs, ...outputParameters(this.output, this.keys)};
  }

  /** Previews the sort. It rejects with an AbortError if it is called again meanwhile. */
  async refresh() {
    if (!this.file) return;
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
