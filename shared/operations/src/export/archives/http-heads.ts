// The HTTP messages of a WARC, from what is stored of an exchange.
import { STATUS_CODES } from 'node:http';
import type { PageDocument } from '@pentapod/store/pages/documents';

/** The name under which Common Crawl's archives keep a header that no longer holds. */
const ORIGINAL = 'X-Crawler-';
const FRAMING = new Set(['content-encoding', 'transfer-encoding', 'trailer']);
/** These speak of the bytes as they were coded. */
const CHECKSUMS = new Set(['content-md5', 'content-digest', 'repr-digest', 'digest']);
const TOKEN = /^[!#$%&'*+.^`|~\w-]+$/;

/** A header is stored a character to a byte. Anything wider would lose its high bits, and might become a line break. */
const asBytes = (value: string): string =>
  (/[\u0100-\uFFFF]/.test(value) ? Buffer.from(value).toString('latin1') : value).replace(/[^\t -~\x80-\xFF]/g, ' ');

/** Without the header lines that were `sent`, only the host is known. */
export function requestHead(url: string, sent?: string): Buffer {
  const { pathname, search, host } = new URL(url);
  const query = search || (url.endsWith('?') ? '?' : '');
  return Buffer.from(`GET ${pathname}${query} HTTP/1.1\r\n${sent ?? `Host: ${host}\r\n`}\r\n`, 'latin1');
}

/** Describes the body as it is stored: decoded, in one piece, and `size` bytes long. */
export function responseHead({ status, headers }: Pick<PageDocument, 'status' | 'headers'>, size: number): Buffer {
  const wasCoded = headers.some(([name]) => name.toLowerCase() === 'content-encoding');
  let head = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\n`;
  let hasLength = false;
  for (const [name, value] of headers.filter(([candidate]) => TOKEN.test(candidate))) {
    const key = name.toLowerCase();
    const isLength = key === 'content-length';
    const holds: boolean = isLength
      ? !hasLength && value === String(size)
      : !FRAMING.has(key) && !(wasCoded && CHECKSUMS.has(key));
    hasLength ||= isLength && holds;
    head += `${holds ? '' : ORIGINAL}${name}: ${asBytes(value)}\r\n`;
  }
  return Buffer.from(`${head}${hasLength ? '' : `Content-Length: ${size}\r\n`}\r\n`, 'latin1');
}
