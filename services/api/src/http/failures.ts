// From whatever a route threw to what its caller is told.
import { STATUS_CODES } from 'node:http';
import type { ProblemDetails } from '@pentapod/contracts/api/common';
import {
  Conflict,
  describeError,
  errorCode,
  Forbidden,
  NotFound,
  QuotaSpent,
  Refusal,
  ServerUnavailable,
  Unavailable,
} from '@pentapod/contracts/errors';
import { formatCount } from '@pentapod/contracts/format-count';
import { isDatabaseOutage } from '@pentapod/store/outages';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** The request has no key, or one that is not known. */
export class Unauthenticated extends Refusal {}

/** The body cannot even be read. */
export class Malformed extends Refusal {}

export type Failure = Omit<ProblemDetails, 'type' | 'title'>;

const OUTAGE_RETRY_AFTER_S = 5;

const STATUSES = [
  [Malformed, 400],
  [Unauthenticated, 401],
  [Forbidden, 403],
  [NotFound, 404],
  [Conflict, 409],
  [QuotaSpent, 429],
] as const;

function failureOf(error: unknown, request: FastifyRequest): Failure {
  if (error instanceof Refusal) {
    const { message: detail, code, problems } = error;
    const [, status = 422] = STATUSES.find(([kind]) => error instanceof kind) ?? [];
    return { status, detail, code, errors: problems.length > 0 ? problems : undefined };
  }
  if (error instanceof ServerUnavailable && request.context?.caller.role !== 'admin')
    return { status: 503, detail: `cannot use ${error.server}`, code: 'unavailable' };
  if (error instanceof Unavailable) return { status: 503, detail: describeError(error), code: 'unavailable' };
  if (isDatabaseOutage(error)) return failureOf(new ServerUnavailable('MongoDB', error), request);
  if (errorCode(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    const detail = `the body is larger than ${formatCount(request.routeOptions.bodyLimit)} bytes`;
    return { status: 413, detail, code: 'too-large' };
  }
  // Fastify's own refusals carry their status.
  const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
  if (status < 500) return { status, detail: describeError(error) };
  return {
    status: 500,
    detail: `the API has failed; its log has the cause, under ${request.id}`,
    code: 'internal-error',
  };
}

/** Sets the status and headers that go with an error, and logs it if it is ours. The caller shapes the body. */
export function noteFailure(error: unknown, request: FastifyRequest, reply: FastifyReply): Failure {
  const failure = failureOf(error, request);
  const { status } = failure;
  if (status === 500 && !reply.raw.destroyed) request.log.error({ err: error }, 'a request failed');
  if (status === 503) request.log.warn({ error: describeError(error) }, 'a request could not be served');
  reply.code(status).removeHeader('content-disposition');
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 503) reply.header('retry-after', OUTAGE_RETRY_AFTER_S);
  if (error instanceof QuotaSpent) reply.header('retry-after', error.retryAfterS);
  return failure;
}

export function answerWithProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const failure = noteFailure(error, request, reply);
  const problem: ProblemDetails = { type: 'about:blank', title: STATUS_CODES[failure.status] ?? '', ...failure };
  reply.type('application/problem+json').send(JSON.stringify(problem));
}
