import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { BrowserWindow, type Session, session } from 'electron'
import type { LoadResource, RenderPage } from '../../tools/web/scripted-page.ts'

const TIME_LIMIT_MS = 20_000
/** A page is taken to be complete once it has asked for nothing for this long. */
const QUIET_MS = 1000
const MOST_CHARS = 10_000_000
/** What a page needs to write its text. Pictures, frames, sockets and beacons are not among them. */
const NEEDED = new Set(['mainFrame', 'script', 'stylesheet', 'xhr'])

let prepared: Promise<Session> | undefined
/** Pages take turns, because they share the session, and each must find it empty. */
let lastTurn: Promise<unknown> = Promise.resolve()

/** A session in memory that has no permissions and no network of its own. */
async function prepareSession(): Promise<Session> {
  const pages = session.fromPartition('page-reader', { cache: false })
  pages.setPermissionRequestHandler((_contents, _permission, decide) => decide(false))
  pages.setPermissionCheckHandler(() => false)
  pages.setSpellCheckerLanguages([])
  pages.on('will-download', (event) => event.preventDefault())
  pages.webRequest.onBeforeRequest(({ url, resourceType }, decide) =>
    decide({ cancel: !/^(https?|blob|data):/.test(url) || !NEEDED.has(resourceType) }),
  )
  // WebRTC and early connections pass no handler, so they are sent to a proxy that hangs up on everyone.
  const deadEnd = createServer((socket) => socket.destroy()).unref()
  await once(deadEnd.listen(0, '127.0.0.1'), 'listening')
  const { port } = deadEnd.address() as AddressInfo
  await pages.setProxy({ proxyRules: `127.0.0.1:${port}`, proxyBypassRules: '<-loopback>' })
  return pages
}

/** No header of the page's is sent, and no cookie comes back. Since no request is the user's, any origin may read it. */
async function answer({ method, url }: Request, load: LoadResource): Promise<Response> {
  // Reading a page must change nothing on its server.
  const resource = method === 'GET' ? await load(url).catch(() => undefined) : undefined
  if (!resource) return new Response(null, { status: 403 })
  const { status, location, contentType, body } = resource
  const headers = { 'content-type': contentType, 'access-control-allow-origin': '*', ...(location && { location }) }
  return new Response(body.length > 0 ? new Uint8Array(body) : null, { status, headers })
}

async function read(url: string, load: LoadResource, abort: AbortSignal): Promise<string> {
  abort.throwIfAborted()
  const pages = await (prepared ??= prepareSession())
  let [open, lastActive] = [0, Date.now()]
  for (const scheme of ['http', 'https']) {
    pages.protocol.handle(scheme, (request) => {
      open++
      return answer(request, load).finally(() => ([open, lastActive] = [open - 1, Date.now()]))
    })
  }
  const window = new BrowserWindow({
    show: false,
    webPreferences: { session: pages, sandbox: true, disableDialogs: true, backgroundThrottling: false, webgl: false },
  })
  try {
    const { webContents } = window
    webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
    webContents.on('will-navigate', (event) => event.preventDefault())
    webContents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
    webContents.setAudioMuted(true)
    const deadline = Date.now() + TIME_LIMIT_MS
    const isBusy = (): boolean => open > 0 || webContents.isLoading() || Date.now() - lastActive < QUIET_MS
    window.loadURL(url).catch(() => {})
    while (isBusy() && Date.now() < deadline) await sleep(100, undefined, { signal: abort })
    // The page's own scripts cannot change what another world sees of the browser's functions.
    const code = `document.documentElement.outerHTML.slice(0, ${MOST_CHARS})`
    const html = webContents.executeJavaScriptInIsolatedWorld(1, [{ code }]) as Promise<string>
    // A script that never ends would keep the answer back.
    return await Promise.race([html, sleep(5000, '', { signal: abort })])
  } finally {
    window.destroy()
    for (const scheme of ['http', 'https']) pages.protocol.unhandle(scheme)
    await pages.clearStorageData()
  }
}

/** Reads a page in a hidden, sandboxed window. */
export const renderPage: RenderPage = (url, load, abort) => {
  const turn = lastTurn.then(() => read(url, load, abort))
  lastTurn = turn.catch(() => {})
  return turn
}
