// Numbers, sizes and times as people read them.
import { formatCount } from '@pentapod/contracts/format-count';

export { formatCount };

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : plural}`;

/** A name at the start, such as robots.txt or maxPages, stays as it is spelled. */
export const capitalised = (text: string): string =>
  text.replace(/^[a-z](?=[a-z']*(?:[ ,:]|$))/, (letter) => letter.toUpperCase());

/** The API's messages start in lower case and have no full stop, as suits a terminal. */
export const sentence = (text: string): string => capitalised(text).replace(/(?<![.?!…])$/, '.');

const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const formatRate = (rate: number): string => threeDigits.format(Math.round(rate * 100) / 100);

export function formatBytes(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${threeDigits.format(bytes / 1000 ** power)} ${units[power]}`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 10_000) return `${Math.round(ms / 100) / 10} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 90) return `${minutes} min`;
  const hours = Math.round(minutes / 60);
  return hours < 48 ? `${hours} h` : counted(Math.round(hours / 24), 'day');
}

export function formatRelative(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  if (Math.abs(ahead) < 60_000) return ahead > 5000 ? 'within a minute' : 'just now';
  const distance = formatDuration(Math.round(Math.abs(ahead) / 60_000) * 60_000).replace('60 s', '1 min');
  return ahead > 0 ? `in ${distance}` : `${distance} ago`;
}

const timeFormatIn = (timeZone?: string) =>
  new Intl.DateTimeFormat('en-GB', {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZone,
  });
const localTime = timeFormatIn();

/** In the browser's time zone unless another is given. */
export const formatTime = (time: string, timeZone?: string): string =>
  (timeZone ? timeFormatIn(timeZone) : localTime).format(new Date(time));

/** Without the blank ones. */
export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** What was typed into a field for a number. Anything else is sent as it is, so that the API names what is wrong. */
export function numberIn(text: string): number | string | undefined {
  const bare = text.trim().replace(/^\d{1,3}(?:[, ]\d{3})+$/, (grouped) => grouped.replace(/\D/g, ''));
  if (bare === '') return undefined;
  return /^-?\d+(?:\.\d+)?$/.test(bare) ? Number(bare) : bare;
}
