import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js'
import { explain, MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { Http } from '../../net/http.ts'
import type { RemoteConfig } from './config.ts'
import { assertSecure, type Session, signInFetch } from './tokens.ts'

const WAIT_MS = 10 * 60_000
const PING = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' })

export interface SignIn {
  /** The page to open in the user's browser. */
  url: string
  /** Settles when the browser has come back, the time is up, or `cancel` was called. */
  done: Promise<void>
  cancel: () => void
}

function show(response: ServerResponse, status: number, text: string): void {
  const headers = { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' }
  response.writeHead(status, { ...headers, connection: 'close' }).end(text)
}

/** Starts a sign-in with PKCE, and listens on this computer for the browser's return. `keep` gets the result. */
export async function startSignIn(
  http: Http,
  name: string,
  { url: serverUrl, oauth }: RemoteConfig,
  keep: (session: Session) => Promise<void>,
): Promise<SignIn> {
  const { auth, extractWWWAuthenticateParams } = await import('@modelcontextprotocol/sdk/client/auth.js')
  const listener = (await import('node:http')).createServer()
  const state = randomUUID()
  const fetchFn = signInFetch(http, serverUrl)
  const session: Partial<Session> = {
    client: oauth?.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined,
  }
  let [page, verifier] = ['', '']
  const failure = (cause: string): MusterError =>
    new MusterError('unavailable', `The sign-in to "${name}" failed: ${clip(cause, 400).replace(/\.?$/, '.')}`)

  const providerFor = (redirectUrl: string): OAuthClientProvider => ({
    redirectUrl,
    clientMetadata: {
      client_name: 'Muster',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => state,
    clientInformation: () => session.client,
    saveClientInformation: (client) => void (session.client = client),
    tokens: () => undefined,
    saveTokens: (tokens) => void (session.tokens = tokens),
    discoveryState: () => session.discovery,
    saveDiscoveryState: (discovery) => void (session.discovery = discovery),
    codeVerifier: () => verifier,
    saveCodeVerifier: (made) => void (verifier = made),
    redirectToAuthorization(url) {
      assertSecure(serverUrl, url)
      page = url.href
    },
  })

  let provider: OAuthClientProvider
  try {
    await once(listener.listen(oauth?.callbackPort ?? 0, '127.0.0.1'), 'listening')
    provider = providerFor(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`)
    // A server's refusal says where its sign-in is described, and which scope to ask for.
    const ping = { method: 'POST', headers: { 'content-type': 'application/json' }, body: PING }
    let refusal = await fetchFn(serverUrl, ping)
    await refusal.body?.cancel()
    if (refusal.status !== 401) await (refusal = await fetchFn(serverUrl)).body?.cancel()
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal)
    await auth(provider, { serverUrl, resourceMetadataUrl, scope, fetchFn })
  } catch (error) {
    listener.close()
    const next = session.client
      ? undefined
      : 'Put a key in its headers, or a client id under "oauth", as its instructions say.'
    throw new MusterError('unavailable', failure(explain(error)).message, next)
  }

  async function finish(query: URLSearchParams): Promise<void> {
    const authorizationCode = query.get('code')
    if (!authorizationCode) throw new Error(query.get('error_description') ?? query.get('error') ?? 'it gave no code')
    await auth(provider, { serverUrl, authorizationCode, fetchFn })
    await keep(session as Session)
  }

  let cancel = (): void => {}
  const done = new Promise<void>((resolve, reject) => {
    const timer = setTimeout(() => reject(failure('it was not finished within ten minutes')), WAIT_MS).unref()
    cancel = () => {
      clearTimeout(timer)
      reject(new MusterError('conflict', `The sign-in to "${name}" was cancelled.`))
    }
    let isAnswered = false
    listener.on('request', ({ url = '' }, response) => {
      const query = new URLSearchParams(url.split('?')[1])
      // Any page in the browser can send a request here, but only the real sign-in knows the state.
      if (isAnswered || query.get('state') !== state)
        return show(response, 400, 'Muster is not waiting for this sign-in.')
      isAnswered = true
      clearTimeout(timer)
      finish(query).then(
        () => {
          show(response, 200, `Muster is signed in to ${name}. You can close this tab.`)
          resolve()
        },
        (error: unknown) => {
          const failed = failure(explain(error))
          show(response, 400, failed.message)
          reject(failed)
        },
      )
    })
  }).finally(() => listener.close())
  // Nobody has to wait for it.
  done.catch(() => {})
  return { url: page, done, cancel }
}
