import { hash, timingSafeEqual } from 'node:crypto'
import type { HttpBindings } from '@hono/node-server'
import type { MiddlewareHandler } from 'hono'
import { MusterError } from '../../contract/errors.ts'

const digest = (text: string): Buffer => hash('sha256', text, 'buffer')

/** Refuses other sites' pages (by Origin) and names that have been pointed at this computer (by Host). */
export const ownPagesOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = (context, next) => {
  const { headers, socket } = context.env.incoming
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`).host)
  const { host = '', origin = `http://${host}` } = headers
  if (!hosts.includes(host) || origin !== `http://${host}`) {
    throw new MusterError('forbidden', 'Muster answers only its own page, at the address that "muster serve" printed.')
  }
  return next()
}

export function requireToken(token: string): MiddlewareHandler {
  return ({ req }, next) => {
    const given = req.header('authorization')?.replace(/^Bearer /i, '') ?? req.query('token') ?? ''
    if (timingSafeEqual(digest(given), digest(token))) return next()
    throw new MusterError(
      'forbidden',
      'The token in this address is missing or out of date.',
      'Open the whole address that "muster serve" printed.',
    )
  }
}
