// Shows why the API refused a form, each problem at its field.
import { Alert } from '@mantine/core';
import type { Problem } from '@pentapod/contracts/errors';
import { useState } from 'react';
import { ApiError } from '../api/client.ts';
import { sentence } from './format.ts';

const concerns = (problem: Problem, field: string): boolean =>
  ['.', '['].some((next) => `${problem.field}.`.startsWith(field + next));

function withoutFields(error: Error | null, fields: string[]): Error | null {
  if (!(error instanceof ApiError) || error.problems.length === 0) return error;
  const left = error.problems.filter((problem) => !fields.some((field) => concerns(problem, field)));
  return left.length > 0 ? new ApiError(error.status, error.message, left) : null;
}

/** A refusal, less what it says of the fields that have been edited since. */
export function useRefusal(refusal: Error | null) {
  const [edits, setEdits] = useState<{ since: Error | null; fields: string[] }>({ since: null, fields: [] });
  const edited = edits.since === refusal ? edits.fields : [];
  return {
    error: withoutFields(refusal, edited),
    markEdited: (field: string) => setEdits({ since: refusal, fields: [...new Set([...edited, field])] }),
  };
}

/** The part of a refusal that concerns this field, or anything inside it. */
export function errorAt(error: Error | null, field: string): string | undefined {
  const problems = error instanceof ApiError ? error.problems : [];
  const own = problems.filter((problem) => concerns(problem, field));
  const worded = own.map(({ field: path, message }) => {
    const [, index, inner] = /^(?:\[(\d+)\])?\.?(.*)/s.exec(path.slice(field.length)) ?? [];
    const place = [index && `entry ${Number(index) + 1}`, inner].filter(Boolean).join(', ');
    return sentence(place ? `at ${place}: ${message}` : message);
  });
  return worded.slice(0, 3).join(' ') || undefined;
}

/** A refusal that none of the form's `fields` shows. */
export function FormError({ error, fields = [] }: { error: Error | null; fields?: string[] }) {
  if (!error || fields.some((field) => errorAt(error, field))) return null;
  return (
    <Alert color="red" py="xs" className="crawled">
      {sentence(error.message)}
    </Alert>
  );
}
