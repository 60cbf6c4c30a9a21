import { SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { messageOf } from '../base/errors';
import { asObject, asString } from '../base/values';
import { listOf } from '../base/wording';
import { tryParseJson } from '../formats/json';

const STDERR_LENGTH = 800;
/** How Node and Python print what was thrown. The last one ended the process. */
const THROWN = /^[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S/;
const COMPLAINT = /\b(?:error|fatal|panic|missing|required|invalid|must be|not set|not found|cannot|denied)\b/i;
/** Stack frames, and npm's line of codes, which comes before its sentence. */
const NOISE = /^ {2,8}at |^npm (?:error|ERR!) (?:code|errno|syscall|path) |^npm warn /;

/** Puts the line that names the cause before how the server ended, since a runtime buries it in a trace. */
export function withOutput(reason: string, output: string, hasExited: boolean): string {
  const lines = output.split(/\r?\n/).filter((line) => line.trim() !== '' && !NOISE.test(line));
  const named = lines.findLast((line) => THROWN.test(line)) ?? lines.find((line) => COMPLAINT.test(line));
  const cause = hasExited && named && named.length <= STDERR_LENGTH ? named : undefined;
  const rest = lines
    .filter((line) => line !== cause)
    .join(' ')
    .trim()
    .slice(-STDERR_LENGTH);
  return [cause?.trim().replace(/\.$/, ''), reason, rest && `It wrote: ${rest}`].filter(Boolean).join('. ');
}

/** Leads with an HTTP status wherever it lies among the causes, since the errors around it only say what was tried. */
export function explain(error: unknown): string {
  const answer = httpErrorIn(error);
  if (answer) {
    const body = answer.message.replace(/^Error POSTing to endpoint:\s*/, '');
    return `${meaningOf(answer.status)} (HTTP ${answer.status})${body && `. It wrote: ${body}`}`;
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult) return invalidAnswer(error.message);
  const message = messageOf(error);
  const details = causesOf(error)
    .map(explain)
    .filter((detail) => !message.includes(detail));
  return [message, details.join('; ')].filter(Boolean).join(': ');
}

function causesOf(error: unknown): unknown[] {
  return error instanceof AggregateError ? error.errors : error instanceof Error && error.cause ? [error.cause] : [];
}

function httpErrorIn(error: unknown): SdkHttpError | undefined {
  return error instanceof SdkHttpError ? error : causesOf(error).map(httpErrorIn).find(Boolean);
}

function meaningOf(status: number): string {
  if (status === 403) return 'The server denied access';
  if (status === 404 || status === 405) return 'No MCP server answers at this address';
  if (status === 429) return 'The server has had too many requests';
  return status >= 500 ? 'The server, or a gateway before it, failed' : 'The server refused the request';
}

/** The SDK's message holds its validator's issues, as JSON or as text. */
function invalidAnswer(message: string): string {
  const detail = message.slice(message.indexOf(': ') + 1).trim();
  const issues = tryParseJson(detail);
  const faults = Array.isArray(issues)
    ? issues.map(asObject).map(({ path, message: fault }) => `${[path].flat().join('.')}: ${asString(fault) ?? ''}`)
    : [detail];
  const plain = listOf(faults).replace(
    /([\w.]+): Invalid input: expected (\w+), received (\w+)/g,
    (_, field: string, wanted: string, got: string) =>
      got === 'undefined' ? `"${field}" is missing` : `"${field}" is ${got} instead of the type ${wanted}`,
  );
  return `The server's answer is not valid MCP, because ${plain}`;
}
