import { basename } from 'node:path'
import { z } from 'zod'
import { describeIssues, MusterError } from '../../contract/errors.ts'
import { isRecord } from '../../contract/records.ts'
import { webUrl } from '../web/address.ts'

const MOST_SERVERS = 50
const SHORTEST_SECRET = 8
const EXAMPLE = 'Paste JSON like {"mcpServers": {"name": {"command": "npx", "args": ["..."]}}}.'

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String)
/** For a server that lets no client register itself. */
const registration = z.object({
  clientId: z.string().optional(),
  clientSecret: z.string().optional(),
  callbackPort: z.int().min(1).max(65_535).optional(),
})
const entry = z.object({
  command: z.string().trim().min(1).optional(),
  args: z.array(text).default([]),
  env: z.record(z.string(), text).default({}),
  cwd: z.string().optional(),
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: z.record(z.string(), text).default({}),
  type: z.string().optional(),
  oauth: z.union([registration, z.boolean().transform(() => undefined)]).optional(),
  disabled: z.boolean().optional(),
})

export interface RemoteConfig {
  url: string
  headers: Record<string, string>
  sse: boolean
  oauth?: z.infer<typeof registration>
}

export type ServerConfig = { command: string; args: string[]; env: Record<string, string>; cwd?: string } | RemoteConfig

/** Reads what servers' instructions and other apps' settings hold: `mcpServers` or `servers`, or just their content. */
export async function parseServers(json: string): Promise<Map<string, ServerConfig>> {
  const { parse, printParseErrorCode } = await import('jsonc-parser')
  // A copy from a README may bring its code fence.
  const trimmed = json.replace(/^\uFEFF/, '').replaceAll(/^```\w*/gm, '')
  // People often copy a part of a settings file, without its outer braces.
  const source = /^\s*"/.test(trimmed) ? `{${trimmed}\n}` : trimmed
  const errors: NonNullable<Parameters<typeof parse>[1]> = []
  let root: unknown
  try {
    root = parse(source, errors, { allowTrailingComma: true })
  } catch {
    throw new MusterError('limit', 'The JSON is nested too deeply.', EXAMPLE)
  }
  const [error] = errors
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replaceAll(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    throw new MusterError(
      'invalid',
      `The JSON is broken on line ${source.slice(0, error.offset).split('\n').length}: ${cause}.`,
      EXAMPLE,
    )
  }

  const holder = isRecord(root) && isRecord(root.mcp) && 'servers' in root.mcp ? root.mcp : root
  const listed = isRecord(holder) ? (holder.mcpServers ?? holder.servers ?? holder) : undefined
  const entries = isRecord(listed) ? Object.entries(listed) : []
  if (entries.length > MOST_SERVERS)
    throw new MusterError('limit', `At most ${MOST_SERVERS} servers can be added at once.`)
  const servers = new Map(entries.flatMap(([name, value]) => readServer(name.trim(), value)))
  if (servers.size === 0) throw new MusterError('invalid', 'The JSON names no server that is turned on.', EXAMPLE)
  return servers
}

function readServer(name: string, value: unknown): [string, ServerConfig][] {
  const refuse = (cause: string, next = EXAMPLE): never => {
    throw new MusterError('invalid', `The server "${name.slice(0, 100)}" ${cause}.`, next)
  }
  if (name.length === 0 || name.length > 100) refuse('needs a name of 1 to 100 characters')
  const parsed = entry.safeParse(value)
  if (!parsed.success) return refuse(`cannot be read (${describeIssues(parsed.error)})`)
  const {
    command,
    args,
    env,
    cwd,
    headers,
    type,
    oauth,
    disabled,
    serverUrl,
    httpUrl,
    url = serverUrl ?? httpUrl,
  } = parsed.data
  if (disabled) return []
  // In arguments it may be meant for a shell that the server starts.
  const placeholder = /\$\{[^}]{1,100}\}/.exec(
    JSON.stringify([env, url, headers, oauth, args.filter((arg) => !/\s/.test(arg))]),
  )?.[0]
  if (placeholder)
    refuse(`holds the placeholder ${placeholder}`, 'Put the real value in its place. It is kept with your keys.')
  if (command) return [[name, { command, args, env, cwd }]]
  if (!url) return refuse('has neither a command nor a url')
  const { href, pathname } = webUrl(url)
  return [[name, { url: href, headers, sse: type ? type === 'sse' : pathname.endsWith('/sse'), oauth }]]
}

/** Enough to recognise a server by, without the parts that can hold a key. */
export function targetOf(config: ServerConfig): string {
  return 'url' in config ? new URL(config.url).origin : basename(config.command)
}

/** The values of variables, headers, options and URL parameters that are named like keys, and passwords in URLs. */
export function secretsOf(config: ServerConfig): string[] {
  const named =
    'url' in config
      ? [...Object.entries(config.headers), ...new URL(config.url).searchParams]
      : [...Object.entries(config.env), ...config.args.map(asOption)]
  const passwords = named.flatMap(([, value]) => /:\/\/[^\s/:@]*:([^\s/]+)@/.exec(value)?.[1] ?? [])
  return named
    .filter(([name]) => /key|token|secret|pass|auth|cookie|credential/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ''))
    .concat(passwords)
    .filter((value) => value.length >= SHORTEST_SECRET)
}

/** An argument under its name, from `--name=value`, `Name: value` or `--name value`. */
function asOption(arg: string, at: number, args: string[]): [string, string] {
  const [, name, value = arg] = /^([\w-]+)(?:=|: ?(?!\/))(.*)/.exec(arg) ?? []
  const before = args[at - 1] ?? ''
  return [name ?? (/^-[\w-]+$/.test(before) && !arg.startsWith('-') ? before : ''), value]
}
