import { openAsBlob } from 'node:fs'
import { open } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { HttpBindings } from '@hono/node-server'
import { serveStatic } from '@hono/node-server/serve-static'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { streamSSE } from 'hono/streaming'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { type ErrorCode, explain, MusterError, type Reply, toErrorShape } from '../../contract/errors.ts'
import type { Engine } from '../../engine.ts'
import { uploadsFolder, withScratch } from '../../workspace/staging.ts'
import { PAGE_HEADERS } from '../page-headers.ts'
import { inPackage } from '../paths.ts'
import { ownPagesOnly, requireToken } from './guard.ts'
import { saveUploads } from './uploads.ts'

const CALL_LIMIT_MB = 32
const UPLOAD_LIMIT_MB = 500
/** A page that has stopped reading is cut off at this many batches. It reconnects and loads afresh. */
const BACKLOG_LIMIT = 1000

const ERROR_STATUS: Record<ErrorCode, ContentfulStatusCode> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  limit: 413,
  internal: 500,
  unavailable: 503,
}

/** The protocol is described in `contract/host.ts`. */
export function webRoutes(engine: Engine, token: string, home: string): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>()

  app.use(async (context, next) => {
    await next()
    for (const [name, value] of Object.entries(PAGE_HEADERS)) context.res.headers.set(name, value)
  })
  app.use(ownPagesOnly)
  app.get('/assets/*', serveStatic({ root: inPackage('out/renderer') }))
  app.use(requireToken(token))
  app.use((context, next) => {
    context.header('cache-control', 'no-store')
    return next()
  })
  app.get('/', serveStatic({ path: inPackage('out/renderer/index.html') }))

  app.post('/api/call/:method', atMost(CALL_LIMIT_MB), async (context) => {
    const input: unknown = await context.req.json().catch(unreadable('JSON'))
    // A refusal is an answer like any other, and a browser would log any other status as a fault.
    return context.json(await engine.reply(context.req.param('method'), input))
  })

  app.post('/api/upload', atMost(UPLOAD_LIMIT_MB), async (context) => {
    const form = await context.req.formData().catch(unreadable('a multipart form'))
    return context.json({ ok: true, value: await saveUploads(uploadsFolder(home), form) } satisfies Reply<string[]>)
  })

  app.get('/api/file', async (context) => {
    const { projectId = '', path = '' } = context.req.query()
    const file = await engine.call('files.locate', { projectId, path })
    // Always a download: an agent's HTML or SVG must never become a page of this origin.
    return context.body((await openAsBlob(file)).stream(), 200, {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(basename(file)).replaceAll("'", '%27')}`,
    })
  })

  app.get('/api/archive', (context) =>
    withScratch(home, async (scratch) => {
      const path = join(scratch, 'archive')
      await engine.call('projects.export', { projectId: context.req.query('projectId') ?? '', path })
      // An open file can be read to its end after its folder is gone.
      const archive = (await open(path)).readableWebStream({ autoClose: true }) as ReadableStream
      return context.body(archive, 200, { 'content-type': 'application/octet-stream' })
    }),
  )

  app.get('/api/events', (context) => streamEvents(context, engine))

  app.onError((error, context) => {
    const shape = toErrorShape(error)
    const status = ERROR_STATUS[shape.code]
    if (!context.req.path.startsWith('/api/')) return context.text(explain(error), status)
    return context.json({ ok: false, error: shape } satisfies Reply, status)
  })
  return app
}

function streamEvents(context: Context, engine: Engine): Response {
  return streamSSE(context, async (stream) => {
    let backlog = 0
    const unsubscribe = engine.subscribe((events) => {
      if (++backlog > BACKLOG_LIMIT) stream.abort()
      else void stream.write(`data: ${JSON.stringify(events)}\n\n`).then(() => backlog--)
    })
    const ended = new Promise<void>((resolve) => stream.onAbort(resolve))
    // The first bytes tell the page that it is subscribed.
    await stream.write('retry: 1000\n\n')
    await ended
    unsubscribe()
  })
}

function atMost(megabytes: number): ReturnType<typeof bodyLimit> {
  return bodyLimit({
    maxSize: megabytes * 1e6,
    onError: () => {
      throw new MusterError('limit', `A browser can send at most ${megabytes} MB at once.`)
    },
  })
}

const unreadable = (format: string) => (): never => {
  throw new MusterError('invalid', `The request's body is not ${format}.`)
}
