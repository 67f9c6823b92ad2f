// For `keep`: stores a page's text or Markdown with it.
import { contentOptionsOf } from '@pentapod/contracts/jobs/content-spec';
import { contentOf, type Content } from '@pentapod/documents/content/index';
import { SelectorTooSlow } from '@pentapod/documents/content/selectors';
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { Step } from '../reading.ts';

/** MongoDB's limit is 16 MiB, and fields are added to a page after this. */
const MAX_DOCUMENT_BYTES = 15 * 2 ** 20;
/** How much more a link takes in BSON than in JSON, at most. */
const LINK_OVERHEAD_BYTES = 16;

type Field = 'text' | 'markdown';
type Kept = Partial<Record<Field, string>> & { contentTruncated?: true };

function firstBytes(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return text.slice(0, read);
}

/** The fields that a job keeps, cut to the room that the rest of the page's document leaves. */
export function keptFields(page: PageDocument, content: Content, keep: readonly Field[]): Kept {
  const values = keep
    .flatMap((field) => {
      const value = content[field];
      return value === null ? [] : { field, value, bytes: Buffer.byteLength(value) };
    })
    .toSorted((a, b) => a.bytes - b.bytes);
  if (values.length === 0) return {};
  const used =
    Buffer.byteLength(JSON.stringify(page)) + LINK_OVERHEAD_BYTES * (page.links.length + (page.assets?.length ?? 0));
  let room = Math.max(0, MAX_DOCUMENT_BYTES - used);
  const kept: Kept = {};
  for (const [index, { field, value, bytes }] of values.entries()) {
    const share = Math.floor(room / (values.length - index));
    kept[field] = bytes <= share ? value : firstBytes(value, share);
    if (bytes > share) kept.contentTruncated = true;
    room -= Math.min(bytes, share);
  }
  return kept;
}

export const step: Step = {
  beforeSave({ page }, { job, document }) {
    // A PDF has both already.
    if (page.text !== undefined) return;
    try {
      Object.assign(page, keptFields(page, contentOf(document, contentOptionsOf(job)), job.options.keep ?? []));
    } catch (error) {
      if (!(error instanceof SelectorTooSlow)) throw error;
      // The page is worth storing without them. An export then works them out, and says what is wrong.
      page.contentTruncated = true;
    }
  },
};
