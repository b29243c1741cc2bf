// The sort that is being set up: its input and output, its keys and options, and their preview.

import {ANY_ORDER, preview} from './api.js';
import {byParameter, carriedOver, uniqueParameter} from './keys.js';
import {outputParameters} from './output.js';
import {stem} from './units.js';

const MAX_SUGGESTED_SEED = 10_000;

export class Draft {
  keys = [];
  /** Whether the keys that are `grouped` also order the result. */
  sortsByGroups = true;
  /** The seed of a shuffle, or null. */
  seed = null;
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

  /** The keys that order the result. */
  get ordering() {
    const others = this.keys.filter((key) => !key.grouped);
    return this.seed === null && (this.sortsByGroups || !others.length) ? this.keys : others;
  }

  /** The value of `keep`. The last record of a group is the last in the file only if no other key follows. */
  get keep() {
    const {keep} = this.options;
    const applies = keep === 'last' ? this.keys.at(-1)?.grouped && this.seed === null : this.keys[0]?.grouped;
    return applies ? keep : undefined;
  }

  /** Replaces the order by a random one. */
  shuffle() {
    this.keys = this.keys.filter((key) => key.grouped);
    this.seed = String(Math.floor(Math.random() * MAX_SUGGESTED_SEED));
  }

  /** Whether there is a sort to preview, rather than just the first rows. */
  get isSorted() {
    return Boolean(this.keys.length || this.seed || this.options.limit);
  }

  get #isDetected() {
    return this.#detectedWith === JSON.stringify(this.options);
  }

  /** A copy of the keys, options and output, for `restore`. */
  save() {
    const {keys, sortsByGroups, seed, options, output} = this;
    return structuredClone({keys, sortsByGroups, seed, options, output});
  }

  restore(saved) {
    Object.assign(this, saved);
  }

  /** The parameters other than the order and `unique`. */
  #reading() {
    const {format, keep: _keep, ...others} = this.options;
    // A stored file's extension gives its format, unless there is a parameter.
    const usual = this.file && (this.#isDetected ? this.detected.format : 'auto');
    return {format: format ?? usual, ...others};
  }

  parameters() {
    return {
      by: byParameter(this.ordering) || null,
      shuffle: this.seed,
      unique: uniqueParameter(this.keys, this.ordering) || null,
      keep: this.keep,
      ...this.#reading(),
    };
  }

  jobParameters() {
    return {...this.parameters(), input: this.inputs, ...outputParameters(this.output, this.ordering)};
  }

  /** Previews the sort. It rejects with an AbortError if it is called again meanwhile. */
  async refresh() {
    // A key that is chosen during a shuffle takes its place.
    if (this.ordering.length) this.seed = null;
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
      this.preview = await preview(this.file, {...this.#reading(), by: ANY_ORDER}, signal);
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
