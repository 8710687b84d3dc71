import type { OAuthDiscoveryState } from '@modelcontextprotocol/sdk/client/auth.js'
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js'
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { Keys } from '../../models/connections/keys.ts'
import { fetchThrough } from '../../net/fetch.ts'
import { type Http, isLoopback } from '../../net/http.ts'
import type { ToolServices } from '../tool.ts'

const TIME_LIMIT_MS = 30_000

/** What a sign-in leaves in the key storage. The refresh token goes only to the server that issued it. */
export interface Session {
  discovery: OAuthDiscoveryState
  client: OAuthClientInformationMixed
  tokens: OAuthTokens
}

/** The server has turned a request away unread, so it is safe to send again after a sign-in. */
export class SignInNeeded extends MusterError {
  constructor(name: string, hasLapsed: boolean) {
    const state = hasLapsed
      ? `Your sign-in to the MCP server "${name}" has lapsed.`
      : `The MCP server "${name}" needs you to sign in.`
    super('forbidden', state, 'Sign in under Settings, Tools.')
  }
}

export const sessionKey = (configRef: string): string => `${configRef}:session`

async function readSession(keys: Keys, configRef: string): Promise<Session | undefined> {
  const stored = await keys.get(sessionKey(configRef))
  return stored ? (JSON.parse(stored) as Session) : undefined
}

/** A server names the addresses of its sign-in. They must be encrypted, unless all of it stays on this computer. */
export function assertSecure(serverUrl: string, { href, protocol }: URL): void {
  if (isLoopback(href) ? isLoopback(serverUrl) && /^https?:$/.test(protocol) : protocol === 'https:') return
  throw new MusterError('forbidden', `The sign-in would use ${clip(href, 200)}, which is not a secure address for it.`)
}

/** For the requests of a sign-in. It sends none of the headers that were saved for the MCP server. */
export function signInFetch(http: Http, serverUrl: string): FetchLike {
  return async (url, init) => {
    assertSecure(serverUrl, new URL(url))
    return fetchThrough(http)(url, { ...init, signal: AbortSignal.timeout(TIME_LIMIT_MS) })
  }
}

/** By server. A refresh token may work only once, so all of a server's connections share one renewal. */
const renewals = new Map<string, Promise<Session | undefined>>()

/** A session to use in place of one whose token was refused, or undefined if the user has to sign in. */
async function renew(
  { keys, http }: ToolServices,
  configRef: string,
  url: string,
  refused: Session | undefined,
): Promise<Session | undefined> {
  const isNewer = (one: Session | undefined): boolean => one?.tokens.access_token !== refused?.tokens.access_token
  const session = await readSession(keys, configRef)
  if (isNewer(session)) return session
  if (!session?.tokens.refresh_token) return undefined
  const { refreshAuthorization } = await import('@modelcontextprotocol/sdk/client/auth.js')
  const { authorizationServerUrl, authorizationServerMetadata, resourceMetadata } = session.discovery
  try {
    const tokens = await refreshAuthorization(authorizationServerUrl, {
      metadata: authorizationServerMetadata,
      clientInformation: session.client,
      refreshToken: session.tokens.refresh_token,
      resource: resourceMetadata?.resource,
      fetchFn: signInFetch(http, url),
    })
    // The user may have signed out or removed the server meanwhile.
    if (!(await readSession(keys, configRef))) return undefined
    await keys.set(sessionKey(configRef), JSON.stringify({ ...session, tokens }))
    return { ...session, tokens }
  } catch (error) {
    // An outage is no reason to sign in again.
    if (!/^(invalid|unauthorized|access)_/.test((error as { errorCode?: string }).errorCode ?? '')) throw error
    // Another process may have used the refresh token first.
    const latest = await readSession(keys, configRef)
    return isNewer(latest) ? latest : undefined
  }
}

/** The `fetch` of one connection. It adds the sign-in's token, and renews one that is refused. `onSecret` gets what errors must not repeat. */
export function fetchSignedIn(
  services: ToolServices,
  { name, configRef }: { name: string; configRef: string },
  serverUrl: string,
  onSecret: (secret: string) => void,
): FetchLike {
  let current = readSession(services.keys, configRef)
  return async (url, init) => {
    function send(session: Session | undefined): Promise<Response> {
      const headers = new Headers(init?.headers)
      if (session) {
        const { tokens, client } = session
        for (const secret of [tokens.access_token, tokens.refresh_token, client.client_secret])
          if (secret) onSecret(secret)
        headers.set('authorization', `Bearer ${tokens.access_token}`)
      }
      return fetchThrough(services.http)(url, { ...init, headers })
    }
    const used = await current
    const first = await send(used)
    // Without a challenge, the server wants a key and offers no sign-in.
    if (first.status !== 401 || !(used || first.headers.has('www-authenticate'))) return first
    await first.body?.cancel()
    const renewal =
      renewals.get(configRef) ?? renew(services, configRef, serverUrl, used).finally(() => renewals.delete(configRef))
    renewals.set(configRef, renewal)
    const renewed = await renewal
    if (renewed) {
      current = Promise.resolve(renewed)
      const second = await send(renewed)
      if (second.status !== 401) return second
      await second.body?.cancel()
    }
    throw new SignInNeeded(name, used !== undefined)
  }
}
