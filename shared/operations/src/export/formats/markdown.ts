// A folder with a Markdown file for each page, in which links between the pages are relative.
import { posix } from 'node:path';
import { followsRoutes } from '@pentapod/contracts/jobs/browser-spec';
import { routeOf } from '@pentapod/contracts/url-identity';
import { contentOf, type Content } from '@pentapod/documents/content/index';
import { isImage, isReadAsText } from '@pentapod/documents/files/kinds';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { scanPages } from '@pentapod/store/results/pages';
import { scanAliases } from '@pentapod/store/results/urls';
import { urlId } from '@pentapod/rules/url-id';
import { FolderPaths } from '../folder-paths.ts';
import { DOCUMENT_FIELDS, withDocuments } from '../rows/bodies.ts';
import { EmptyPages, readContent } from '../rows/content.ts';
import type { Source } from '../rows/index.ts';
import type { FolderEntry, Output } from './index.ts';

const MAX_HOPS = 20;
const PAGE_ENDING = /\.(?:x?html?|php|aspx?|jsp|md|markdown)$/i;

const hasText = ({ file, noText }: PageDocument): boolean =>
  !file || (isReadAsText(file) ? !isImage(file.type) : file.type === 'application/pdf' && !noText);

/** Where each page's file is, also under the URLs that lead to the page. */
class Places {
  readonly #source: Source;
  readonly #folder = new FolderPaths();
  /** Both are by id. */
  readonly #paths = new Map<string, string>();
  readonly #aliases = new Map<string, string>();

  constructor(source: Source) {
    this.#source = source;
  }

  async load(): Promise<void> {
    const { store, run, distinct } = this.#source;
    for await (const pages of scanPages(store, this.#source, ['url', 'capture', 'file', 'noText']))
      for (const page of pages) if (hasText(page)) this.pathOf(page);
    for await (const urls of scanAliases(store, run))
      for (const { _id, storedAs, redirectTo } of urls) this.#addAlias(_id, storedAs ?? redirectTo);
    if (!distinct) return;
    for await (const pages of scanPages(store, { run }, ['duplicateOf', 'nearDuplicateOf']))
      for (const { _id, duplicateOf, nearDuplicateOf } of pages) this.#addAlias(_id, duplicateOf ?? nearDuplicateOf);
  }

  pathOf(page: PageDocument): string {
    const path =
      this.#paths.get(page._id) ?? this.#folder.take(page, (name) => `${name.replace(PAGE_ENDING, '') || 'index'}.md`);
    this.#paths.set(page._id, path);
    return path;
  }

  /** The link as the file at `from` should have it. */
  link(url: string, from: string): string {
    let id = this.#idOf(url);
    for (let hops = 0; id && hops < MAX_HOPS; hops++, id = this.#aliases.get(id)) {
      const path = this.#paths.get(id);
      if (path === undefined) continue;
      const relative = posix.relative(posix.dirname(`/${from}`), `/${path}`);
      const { hash } = new URL(url);
      return relative.replace(/[%#?&]/g, encodeURIComponent) + (this.#isRoute(hash) ? '' : hash);
    }
    return url;
  }

  #idOf(url: string): string | undefined {
    const parsed = /^https?:/.test(url) ? URL.parse(url) : null;
    if (parsed && !this.#isRoute(parsed.hash)) parsed.hash = '';
    return parsed ? urlId(this.#source.run, parsed) : undefined;
  }

  /** A route names a page, where any other fragment names a place in one. */
  #isRoute(hash: string): boolean {
    return followsRoutes(this.#source.job.options) && routeOf(hash) !== '';
  }

  #addAlias(id: string, url: string | null | undefined): void {
    const target = url && this.#idOf(url);
    if (target) this.#aliases.set(id, target);
  }
}

/** A JSON string is one in YAML too, once the characters that YAML forbids or takes for line ends are escaped. */
const quoted = (value: string): string =>
  JSON.stringify(value).replace(
    /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function frontMatter(
  { url, title, fetchedAt }: PageDocument,
  { description, author, published, language }: Content,
): string {
  const fields = { url, title, description, author, published, language, fetchedAt: fetchedAt.toISOString() };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${quoted(value)}\n` : []));
  return `---\n${lines.join('')}---\n`;
}

async function* entriesOf(source: Source, { warn }: Output): AsyncGenerator<FolderEntry> {
  const places = new Places(source);
  await places.load();
  const empty = new EmptyPages(source);
  const fields = [...DOCUMENT_FIELDS, 'capture', 'noText', 'title', 'fetchedAt', 'markdown'];
  for await (const pages of scanPages(source.store, source, fields)) {
    for await (const [page, document] of withDocuments(source, pages.filter(hasText))) {
      const path = places.pathOf(page);
      const content = contentOf(document, source.content);
      const markdown = readContent(page, () => content.markdownWith((url) => places.link(url, path)));
      empty.note(page, markdown);
      yield { path, chunks: [frontMatter(page, content) + (markdown && `\n${markdown}\n`)] };
    }
  }
  empty.report(warn);
}

export const markdownEntries = (source: Source, output: Output): AsyncIterable<FolderEntry> =>
  output.counted(entriesOf(source, output));
