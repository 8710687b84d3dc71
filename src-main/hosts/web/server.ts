import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { explain, MusterError } from '../../contract/errors.ts'
import type { Engine } from '../../engine.ts'
import { webRoutes } from './routes.ts'

/** A browser keeps drafts and pane sizes per port, so the same one is tried first each time. */
const USUAL_PORT = 6878

export interface WebHost {
  /** With the token. */
  url: string
  close: () => void
}

export async function startWebHost(engine: Engine, home: string, port?: number): Promise<WebHost> {
  const server = createServer()
  const listen = (at: number): Promise<unknown> => once(server.listen(at, '127.0.0.1'), 'listening')
  await listen(port ?? USUAL_PORT).catch((error: unknown) => {
    if (port === undefined) return listen(0)
    throw new MusterError('conflict', `Port ${port} cannot be used (${explain(error)}).`, 'Choose another --port.')
  })

  const token = randomBytes(24).toString('base64url')
  // The engine shares this process, and its model calls need the real Request and Response.
  const respond = getRequestListener(webRoutes(engine, token, home).fetch, { overrideGlobalObjects: false })
  server.on('request', (request, response) => void respond(request, response))

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}
