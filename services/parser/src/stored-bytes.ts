// About how much a reading has added to MongoDB. Serialising each document again to measure it would slow the parser.
import type { Link } from '@pentapod/contracts/pages';
import type { AssetDocument, PageDocument } from '@pentapod/store/pages/documents';
import type { NewAsset } from '@pentapod/store/pages/assets';
import type { NewBody } from '@pentapod/store/pages/bodies';
import type { PageReading } from './reading.ts';

/** What ids, names and small fields take in a document, and in an item of a list. */
const DOCUMENT_BYTES = 400;
const ITEM_BYTES = 25;

const bytesOfLinks = (links: Link[] = []): number =>
  links.reduce((sum, { url, text }) => sum + url.length + text.length + ITEM_BYTES, 0);

/** The parser never sees a large file's parts. Such a file is mostly compressed already, so it counts whole. */
const bytesOfBody = (body: NewBody): number => DOCUMENT_BYTES + ('packed' in body ? body.packed.length : body.size);

const bytesOfResponse = ({ headers, requestHeaders = '' }: PageDocument | AssetDocument): number =>
  headers.reduce((sum, [name, value]) => sum + name.length + value.length + ITEM_BYTES, requestHeaders.length);

export function bytesStoredOf({ page, body, records, repeated }: PageReading): number {
  if (repeated) return 0;
  const content = (page.text?.length ?? 0) + (page.markdown?.length ?? 0);
  const ofPage =
    DOCUMENT_BYTES + bytesOfResponse(page) + bytesOfLinks(page.links) + bytesOfLinks(page.assets) + content;
  const ofRecords = records ? records.characters + records.rows.length * DOCUMENT_BYTES : 0;
  return ofPage + ofRecords + (page.duplicateOf === null && !page.bodyRun ? bytesOfBody(body) : 0);
}

export const bytesStoredOfAsset = ({ asset, body }: NewAsset): number =>
  DOCUMENT_BYTES + bytesOfResponse(asset) + (asset.bodyRun ? 0 : bytesOfBody(body));
