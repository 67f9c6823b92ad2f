// What can go wrong when an export works out the content of pages.
import { describeError } from '@pentapod/contracts/errors';
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { Source, Wanted } from './index.ts';

export function readContent<Value>({ url }: PageDocument, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Error(`the content of ${url} could not be read: ${describeError(error)}`);
  }
}

/** Counts the pages on which `only` found nothing, as a mistyped selector would otherwise look like success. */
export class EmptyPages {
  readonly #only: string | undefined;
  #count = 0;

  constructor({ content }: Source) {
    this.#only = content.only;
  }

  note({ file }: PageDocument, content: unknown): void {
    if (!file && !content) this.#count++;
  }

  report(warn: Wanted['warn']): void {
    if (this.#only && this.#count > 0) warn({ type: 'nothing-matched', count: this.#count, selector: this.#only });
  }
}
