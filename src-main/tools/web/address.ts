import { isIP } from 'node:net'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'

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

/** The addresses that may be connected to for `url`. The caller must use these, and not look the name up again. */
export async function checkedAddresses(url: URL, allowedHosts: readonly string[], resolve: Resolve): Promise<string[]> {
  const name = url.hostname.replaceAll(/^\[|\]$/g, '')
  const addresses = isIP(name) ? [name] : await resolve(name).catch(() => [])
  if (addresses.length === 0) throw new MusterError('not_found', `The host ${name} cannot be found.`, 'Check the URL.')
  const port = url.port || (url.protocol === 'https:' ? '443' : '80')
  if (allowedHosts.includes(url.hostname) || allowedHosts.includes(`${url.hostname}:${port}`)) return addresses
  if ((await Promise.all(addresses.map(isPublic))).every(Boolean)) return addresses
  const message = `${url.host} is on this computer or a private network, so it is refused.`
  throw new MusterError('forbidden', message, 'The user can allow that host in Settings.')
}
