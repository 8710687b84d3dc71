import { isIP } from 'node:net'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import { hasProxy } from '../../net/http.ts'
import type { Core } from '../../store/core.ts'

/** Gives the IP addresses of a name. */
export type Resolve = (hostname: string) => Promise<string[]>

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new MusterError(
      'invalid',
      `"${clip(text, 200)}" is not an http or https URL.`,
      'Give it in full, with https://.',
    )
  }
  if (url.username || url.password) throw new MusterError('invalid', 'A URL with a user name or a password is refused.')
  url.hash = ''
  return url
}

/** `host` or `host:port`, from whatever form the user typed it in. */
export function cleanHost(text: string): string {
  const [, authority = ''] = /^(?:https?:\/\/)?([^\s/?#@*\\]+)(?:[/?#]\S*)?$/i.exec(text.trim()) ?? []
  if (authority.endsWith(':') || !URL.canParse(`http://${authority}`)) {
    throw new MusterError(
      'invalid',
      `"${clip(text, 200)}" is not a host.`,
      'Write it like wiki.example.com or localhost:3000.',
    )
  }
  return new URL(`http://${authority}`).hostname + (/:\d+$/.exec(authority)?.[0] ?? '')
}

export async function isPublic(address: string): Promise<boolean> {
  const { default: ipaddr } = await import('ipaddr.js')
  const parsed = ipaddr.process(address)
  // Only 2000::/3 is given out; the rest of IPv6 holds several ways of spelling an IPv4 address.
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3')))
}

interface Guard {
  env: Core['env']
  allowedHosts: readonly string[]
  resolve: Resolve
}

/** How `url` may be requested. The caller must use this URL and these addresses, and not look the name up again. */
export async function checkedRoute(url: URL, guard: Guard): Promise<{ url: URL; addresses: string[] }> {
  const { env, allowedHosts, resolve } = guard
  const name = url.hostname.replaceAll(/^\[|\]$/g, '')
  const port = url.port || (url.protocol === 'https:' ? '443' : '80')
  const isAllowed = allowedHosts.includes(url.hostname) || allowedHosts.includes(`${url.hostname}:${port}`)
  const isProxied = hasProxy(env, url)
  const addresses = isIP(name) ? [name] : await resolve(name).catch(() => [])
  if (addresses.length === 0 && !(isProxied && (isAllowed || (await mayBeOnInternet(url, resolve))))) {
    throw new MusterError('not_found', `The host ${name} cannot be found.`, 'Check the URL.')
  }
  if (isAllowed) return { url, addresses }
  if (!(await Promise.all(addresses.map(isPublic))).every(Boolean)) {
    throw refusal(`${url.host} is on this computer or a private network, so it is refused.`)
  }
  if (!isProxied || isIP(name) || url.protocol === 'https:') return { url, addresses }
  // A proxy looks the name up again and could get a private address. Only a certificate proves whose server that is.
  if (url.port) throw refusal(`Through a proxy, Muster cannot check where ${url.origin} leads, so it is refused.`)
  return { url: new URL(url.href.replace('http:', 'https:')), addresses }
}

/** The endings that no name on the internet has, and that private networks use. */
const PRIVATE_NAME =
  /(^[^.]*|\.(arpa|corp|home|internal|intra|intranet|lan|local|localdomain|localhost|private|svc))\.?$/

/**
 * In many company networks only the proxy can look up the names of the internet. Where this computer can, a name that
 * it does not find is not on the internet, and the proxy could find it only in a private network.
 */
async function mayBeOnInternet({ hostname, port }: URL, resolve: Resolve): Promise<boolean> {
  if (port || PRIVATE_NAME.test(hostname)) return false
  return (await resolve('example.com').catch(() => [])).length === 0
}

const refusal = (message: string): MusterError =>
  new MusterError('forbidden', message, 'The user can allow that host in Settings.')
