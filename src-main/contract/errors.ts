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
  if (isLocked(error)) {
    const name = (error.dest ?? error.path)?.split(/[\\/]/).at(-1) ?? 'A file'
    return {
      code: 'unavailable',
      message: `${name} is open in another program, or protected against changes.`,
      next: 'Close it there, and try again.',
    }
  }
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) }
}

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && 'code' in error && (error.code === 'SQLITE_FULL' || error.code === 'ENOSPC')
}

/** Windows refuses to replace or remove a file that a program such as Word holds open. */
export function isLocked(error: unknown): error is Error & { path?: string; dest?: string } {
  if (!(error instanceof Error && 'code' in error && 'syscall' in error)) return false
  return error.code === 'EBUSY' || (error.code === 'EPERM' && error.syscall !== 'kill')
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
