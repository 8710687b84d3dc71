import type { z } from 'zod'

export type ErrorCode = 'invalid' | 'not_found' | 'conflict' | 'forbidden' | 'limit' | 'unavailable' | 'internal'

export interface ErrorShape {
  code: ErrorCode
  /** A plain sentence that names the cause. */
  message: string
  /** What the user can do about it. */
  next?: string
}

/** How a method's outcome crosses IPC and HTTP. */
export type Reply<Value = unknown> = { ok: true; value: Value } | { ok: false; error: ErrorShape }

export class MusterError extends Error implements ErrorShape {
  readonly code: ErrorCode
  readonly next: string | undefined

  constructor(code: ErrorCode, message: string, next?: string) {
    super(message)
    this.code = code
    this.next = next
  }
}

export function toErrorShape(error: unknown): ErrorShape {
  if (error instanceof MusterError) return { code: error.code, message: error.message, next: error.next }
  if (isDiskFull(error)) {
    return {
      code: 'limit',
      message: 'The disk is full.',
      next: 'Free some space, then continue. Nothing stored is lost.',
    }
  }
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) }
}

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && 'code' in error && (error.code === 'SQLITE_FULL' || error.code === 'ENOSPC')
}

/** The cause and the next step as one line, for a trace, a terminal or a model. */
export function explain(error: unknown): string {
  const { message, next } = toErrorShape(error)
  return next ? `${message} ${next}` : message
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ')
}

/** The value of a reply from another thread or process, or its error, thrown again. */
export function unwrap<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value
  throw new MusterError(reply.error.code, reply.error.message, reply.error.next)
}
