import { readFile } from 'node:fs/promises'
import { app, type IpcMainEvent, type IpcMainInvokeEvent, protocol, session, shell } from 'electron'
import { getMimeType } from 'hono/utils/mime'
import { PAGE_HEADERS } from '../page-headers.ts'
import { inPackage } from '../paths.ts'
import { isWebLink } from './open-rules.ts'

const SCHEME = 'muster'
export const PAGE_URL = `${SCHEME}://app/`

/** Everything else is denied. This one lets the Copy buttons work. */
const PERMISSIONS = new Set(['clipboard-sanitized-write'])
const LOCAL_PROTOCOLS = new Set([`${SCHEME}:`, 'blob:', 'data:', 'devtools:'])

/** Must run before the app is ready. */
export function prepareShell(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }])
  app.on('web-contents-created', (_, contents) => {
    // A web page that an agent reads must not open links in the user's browser.
    if (contents.session !== session.defaultSession) return
    contents.setWindowOpenHandler(({ url }) => {
      openLink(url)
      return { action: 'deny' }
    })
    contents.on('will-navigate', (event, url) => {
      if (url === contents.getURL()) return
      event.preventDefault()
      openLink(url)
    })
  })
}

/** Serves the page, and gives it nothing else: no network, no files and no permissions. */
export function startShell(): void {
  protocol.handle(SCHEME, ({ url }) => servePage(new URL(url).pathname))
  const pages = session.defaultSession
  pages.webRequest.onBeforeRequest(({ url }, decide) => decide({ cancel: !LOCAL_PROTOCOLS.has(new URL(url).protocol) }))
  pages.setPermissionRequestHandler((_, permission, decide) => decide(PERMISSIONS.has(permission)))
  pages.setPermissionCheckHandler((_, permission) => PERMISSIONS.has(permission))
  // Chromium would download its dictionaries from Google. macOS has its own, and ignores this.
  pages.setSpellCheckerLanguages([])
}

/** Only the top frame of Muster's own page may call. */
export function isFromPage({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return senderFrame?.parent === null && senderFrame.url.startsWith(PAGE_URL)
}

async function servePage(pathname: string): Promise<Response> {
  const file = pathname === '/' ? 'index.html' : /^\/(assets\/\w[\w.-]*)$/.exec(pathname)?.[1]
  const body = file && (await readFile(inPackage(`out/renderer/${file}`)).catch(() => undefined))
  if (!body) return new Response(null, { status: 404 })
  const type = getMimeType(file) ?? 'application/octet-stream'
  return new Response(body, { headers: { ...PAGE_HEADERS, 'content-type': type } })
}

function openLink(url: string): void {
  if (isWebLink(url)) shell.openExternal(url).catch(console.error)
}
