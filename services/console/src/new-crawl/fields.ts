// The job's fields as a form. Their kinds, choices and descriptions come from the job's own schema, so a new field
// appears here by itself, under "Other".
import { jobSpec } from '@pentapod/contracts/jobs/spec';
import * as z from 'zod';

export interface Field {
  name: string;
  label: string;
  description: string;
  /** `words` have commas between, `lines` are one to a line, and `yaml` is for anything with a structure. */
  kind: 'choice' | 'switch' | 'number' | 'text' | 'words' | 'lines' | 'yaml';
  /** The first is the default, and has no value. */
  choices?: { value: string; label: string }[];
  example?: string | undefined;
}

type Labels = Record<string, string | [label: string, example: string]>;

const GROUPS: Record<string, Labels> = {
  main: {
    scope: 'Scope',
    maxPages: ['Most pages', 'No limit'],
    maxDepth: ['Most links from a seed', 'No limit'],
    id: ['Name', 'Generated'],
  },
  'Which links to follow': {
    include: ['Only these', '/docs/'],
    exclude: ['Never these', '\\?sort='],
    maxPagesPerHost: ['Most pages from one host', 'No limit'],
    seedRedirects: 'Redirects of a seed',
    traps: 'Traps',
    actionLinks: 'Links that act',
    nofollow: 'Nofollow',
    mirrors: 'Mirrors',
    ignoreParams: ['Parameters to ignore', 'sort, view'],
    keepParams: ['Parameters to keep', 'sid'],
    sitemaps: 'Read sitemaps',
    checkLinks: 'Check links',
  },
  'What to store': {
    files: ['Files', 'pdf, image'],
    keep: ['Content to keep', 'markdown, text'],
    noindex: 'Pages marked noindex',
    skippedUrls: 'Skipped links',
    keepDays: ['Days to keep the job', 'For ever'],
    refreshOf: 'Refresh of',
    assets: 'Store assets',
    nearDuplicates: 'Mark near-duplicates',
    content: ['Content', 'select: main\ndrop: .comments'],
    extract: [
      'Extraction rules',
      '- rows: .product\n  fields:\n    name: h2\n    price: { css: .price, type: number }',
    ],
  },
  'Pace and order': {
    delayMs: ['Delay, in ms', 'Adaptive'],
    hostConcurrency: ['Requests at once', '1'],
    maxBytesPerSecond: ['Most bytes a second', 'No limit'],
    maxAttempts: 'Most attempts',
    order: 'Order of URLs',
    keywords: ['Keywords', 'solar, wind power'],
    hostOrder: 'Order of hosts',
    robots: 'robots.txt',
    robotsMaxAgeMs: 'Oldest robots.txt, in ms',
  },
  'Browser and logins': {
    render: 'Browser',
    cookiesSecret: 'Cookies to start with',
    cookies: 'Keep cookies',
    browser: ['Browser steps', 'steps:\n  - click: .accept'],
    headers: ['Headers', 'Accept-Language: de'],
    auth: ['Basic authentication', 'user: ada\nsecret: intranet'],
  },
  Other: { webhook: ['Webhook', 'url: https://hooks.example/crawls'] },
};

const SCOPES: Record<string, string> = {
  host: "The seeds' hosts",
  domain: 'Their domains, with subdomains',
  prefix: "Only below each seed's folder",
  any: 'Any site',
};

/** As on the command line, `browser.render` can be set without writing out the rest of `browser`. */
const RENDER: Field = {
  name: 'render',
  label: 'Browser',
  description: 'For sites that build their pages with scripts. It is much slower.',
  kind: 'choice',
  choices: [
    { value: '', label: 'Do not use one' },
    { value: 'auto', label: 'For the pages that need it' },
    { value: 'always', label: 'For every page' },
    { value: 'never', label: 'Only to log in' },
  ],
};

/** The command has this too, for `cookies: { secret }`. */
const COOKIES_SECRET: Field = {
  name: 'cookiesSecret',
  label: 'Cookies to start with',
  description: 'The name of a secret that is a cookies.txt.',
  kind: 'text',
};

type Schema = z.core.JSONSchema.JSONSchema;

const { seeds: _seeds, part: _part, ...options } = jobSpec.shape;
/** Rules are typed as YAML, and spelling out each level of their nesting would take longer than the rest of the form. */
const shallow = z.object({ ...options, extract: z.unknown().meta({ description: options.extract.description }) });
const schemas = z.toJSONSchema(shallow, { io: 'input' }).properties as Record<string, Schema>;

function kindOf(name: string, { type, items, enum: choices }: Schema): Field['kind'] {
  if (name === 'include' || name === 'exclude') return 'lines';
  if (type === 'boolean' || name === 'cookies') return 'switch';
  if (type === 'integer' || type === 'number') return 'number';
  if (type === 'string') return choices ? 'choice' : 'text';
  return type === 'array' && (items as Schema).type === 'string' ? 'words' : 'yaml';
}

function fieldOf(name: string, words: Labels[string]): Field[] {
  const schema = schemas[name];
  if (!schema) return [RENDER, COOKIES_SECRET].filter((field) => field.name === name);
  const [label, example] = typeof words === 'string' ? [words] : words;
  const choices = schema.enum
    ?.map(String)
    .map((word) => ({ value: word === schema.default ? '' : word, label: (name === 'scope' && SCOPES[word]) || word }));
  const description = (schema.description ?? '').replaceAll('`', '');
  return [{ name, label, example, description, choices, kind: kindOf(name, schema) }];
}

const unlisted = Object.keys(schemas).filter((name) => !Object.values(GROUPS).some((labels) => name in labels));
const labelled = { ...GROUPS, Other: { ...GROUPS.Other, ...Object.fromEntries(unlisted.map((name) => [name, name])) } };

export const { main: MAIN_FIELDS = [], ...FIELD_GROUPS } = Object.fromEntries(
  Object.entries(labelled).map(([title, labels]) => [
    title,
    Object.entries<Labels[string]>(labels).flatMap(([name, words]) => fieldOf(name, words)),
  ]),
);

export const FIELDS = [...MAIN_FIELDS, ...Object.values(FIELD_GROUPS).flat()];
