import { hash, randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { version } from '@pentapod/contracts/version';
import type { Chunks, Output } from '../formats/index.ts';
import type { Source } from '../rows/index.ts';
import { exchangesOf, type Exchange } from './exchanges.ts';
import { gzipEach } from './gzip-members.ts';
import { requestHead, responseHead } from './http-heads.ts';
import {
  fieldLines,
  payloadDigestOf,
  piecesOf,
  recordWithBody,
  warcRecord,
  type Fields,
  type WarcRecord,
} from './warc-record.ts';

export interface WarcEntry {
  record: WarcRecord;
  /** For a record that a replay can show. */
  shows?: { exchange: Exchange; digest: string };
}

const SAME_PAYLOAD = 'http://netpreserve.org/warc/1.1/revisit/identical-payload-digest';

function infoRecord(id: string, job: JobDocument, filename: string | undefined): Buffer {
  const about = fieldLines({
    software: `Pentapod/${version}`,
    format: 'WARC File Format 1.1',
    conformsTo: 'https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/',
    isPartOf: job._id,
    description: 'Status lines are reconstructed, content codings undone, and credentials left out.',
  });
  const fields = {
    'WARC-Type': 'warcinfo',
    'WARC-Record-ID': id,
    'WARC-Date': new Date().toISOString(),
    'WARC-Filename': filename,
    'Content-Type': 'application/warc-fields',
  };
  return warcRecord(fields, Buffer.from(about));
}

const newId = (): string => `<urn:uuid:${randomUUID()}>`;

/** A version 8 UUID that a revisit can work out again, and that no other file has. */
function idOf(infoId: string, key: string): string {
  const hex = hash('sha256', infoId + key, 'hex');
  return `<urn:uuid:${hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5')}>`;
}

async function entriesOf(exchange: Exchange, infoId: string): Promise<WarcEntry[]> {
  const { key, url, fetchedAt, address, body, original, renderedAs, isReconstructed, requestHeaders } = exchange;
  const id = idOf(infoId, key);
  const opening = (type: string, recordId: string): Fields => ({
    'WARC-Type': type,
    'WARC-Record-ID': recordId,
    'WARC-Date': fetchedAt.toISOString(),
    'WARC-Target-URI': url,
    'WARC-Warcinfo-ID': infoId,
  });
  const shows = { exchange, digest: await payloadDigestOf(body) };
  const payload = { 'WARC-Payload-Digest': shows.digest };
  if (renderedAs) {
    const fields = { ...opening('resource', id), ...payload, 'Content-Type': renderedAs };
    return [{ record: recordWithBody(fields, Buffer.alloc(0), body), shows }];
  }

  const head = responseHead(exchange, body.size);
  const answer = {
    'WARC-IP-Address': isIP(address ?? '') ? address : undefined,
    ...payload,
    'Pentapod-Not-Modified': exchange.notModified && 'true',
    'Pentapod-Damaged': exchange.damaged,
    'Pentapod-Reconstructed': isReconstructed ? 'true' : undefined,
    'Content-Type': 'application/http;msgtype=response',
  };
  const reference = original && {
    'WARC-Profile': SAME_PAYLOAD,
    'WARC-Refers-To': idOf(infoId, original.key),
    'WARC-Refers-To-Target-URI': original.url,
    'WARC-Refers-To-Date': original.fetchedAt.toISOString(),
  };
  const record = reference
    ? warcRecord({ ...opening('revisit', id), ...reference, ...answer }, head)
    : recordWithBody({ ...opening('response', id), ...answer }, head, body);
  if (isReconstructed && !requestHeaders) return [{ record, shows }];
  const request = warcRecord(
    { ...opening('request', newId()), 'WARC-Concurrent-To': id, 'Content-Type': 'application/http;msgtype=request' },
    requestHead(url, requestHeaders),
  );
  return [{ record, shows }, { record: request }];
}

export async function* warcEntries(source: Source, output: Output): AsyncGenerator<WarcEntry> {
  const infoId = newId();
  yield { record: infoRecord(infoId, source.job, output.filename) };
  for await (const exchange of exchangesOf(source, output)) yield* await entriesOf(exchange, infoId);
}

export async function* warcChunks(source: Source, output: Output): Chunks {
  const entries = warcEntries(source, output);
  for await (const { record } of output.gzip ? gzipEach(entries) : entries) yield* piecesOf(record);
}
