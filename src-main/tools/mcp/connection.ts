import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { explain, MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { PictureSource } from '../../documents/types.ts'
import { fetchThrough } from '../../net/fetch.ts'
import { networkVariables } from '../../net/http.ts'
import { supervised } from '../shell/command.ts'
import { toolEnvironment } from '../shell/environment.ts'
import type { OfferedTool, ToolTables } from '../tables.ts'
import type { ToolReply, ToolServices } from '../tool.ts'
import { secretsOf, type ServerConfig } from './config.ts'
import { fetchSignedIn, SignInNeeded } from './tokens.ts'

/** A first start through npx downloads the server. */
const START_MS = 120_000
const SILENCE_MS = 300_000
const MOST_TOOLS = 500

export type Server = Pick<ToolTables['mcpServers'], 'name' | 'configRef'>

export interface Connection {
  tools: () => Promise<OfferedTool[]>
  call: (tool: string, input: Record<string, unknown>, abort: AbortSignal) => Promise<ToolReply>
  isOpen: () => boolean
  close: () => Promise<void>
}

async function transportFor(
  { env, http }: ToolServices,
  config: ServerConfig,
  signedIn: FetchLike | undefined,
  onLog: (text: string) => void,
): Promise<Transport> {
  if ('url' in config) {
    // A redirect elsewhere would carry the headers to an address that they were not saved for.
    const options = {
      fetch: signedIn ?? fetchThrough(http),
      requestInit: { headers: config.headers },
      redirectPolicy: 'same-origin' as const,
    }
    return config.sse
      ? new (await import('@modelcontextprotocol/sdk/client/sse.js')).SSEClientTransport(new URL(config.url), options)
      : new (await import('@modelcontextprotocol/sdk/client/streamableHttp.js')).StreamableHTTPClientTransport(
          new URL(config.url),
          options,
        )
  }
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js')
  const base = await toolEnvironment(env)
  const launch = {
    args: config.args,
    cwd: config.cwd ?? base.HOME,
    env: { ...base, ...networkVariables(env), ...config.env },
  }
  // On Windows, commands such as npx are scripts that only the library knows how to start.
  const start =
    process.platform === 'win32'
      ? { ...launch, command: config.command }
      : supervised({ ...launch, program: config.command, interactive: true })
  const transport = new StdioClientTransport({ ...start, stderr: 'pipe' })
  transport.stderr?.on('data', (chunk: Buffer) => onLog(chunk.toString()))
  return transport
}

function replyOf({ content, structuredContent, isError }: CallToolResult, tool: string): ToolReply {
  const pictures: PictureSource[] = []
  function picture(base64: string): string {
    pictures.push({ label: `picture ${pictures.length + 1} from ${tool}`, bytes: Buffer.from(base64, 'base64') })
    return `(Picture ${pictures.length})`
  }
  const parts = content.map((part) => {
    if (part.type === 'image') return picture(part.data)
    if (part.type === 'resource' && 'blob' in part.resource && part.resource.mimeType?.startsWith('image/'))
      return picture(part.resource.blob)
    if (part.type === 'text') return part.text
    if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`
    if (part.type === 'resource')
      return 'text' in part.resource ? part.resource.text : `[The file ${part.resource.uri}, which cannot be shown]`
    return `[An ${part.type} (${part.mimeType}), which cannot be shown]`
  })
  const text = parts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : 'It gave no result.')
  return { text, pictures, failed: isError === true }
}

/** The library leaves the status out of its message, and often the body is empty. */
function causeOf(error: unknown): string {
  const { code, cause = error } = error as { code?: unknown; cause?: unknown }
  const said = explain(cause)
  if (typeof code !== 'number' || code < 400 || code > 599) return said
  const hint = code === 401 ? ' It needs a valid key in its headers.' : ''
  return `It answered with status ${code}.${hint} ${said.replace(/^.*?to endpoint:/, '').trim()}`.trim()
}

/** Starts or contacts a server. `close` may be called at any time, also while it is still starting. */
export function connect(services: ToolServices, server: Server, config: ServerConfig): Connection {
  const { name } = server
  const secrets = new Set(secretsOf(config))
  /** Servers print their keys in errors, and results go into the journal and to the model. */
  const withoutSecrets = (text: string): string =>
    [...secrets].reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
  /** The library's SSE transport wraps what `fetch` throws, so the refusal is noted here. */
  let refusal: SignInNeeded | undefined
  let [log, open] = ['', true]
  let transport: Transport | undefined
  let closed: Promise<void> | undefined

  /** A key in the configuration comes before any sign-in. */
  function signedInFetch(): FetchLike | undefined {
    if (!('url' in config) || new Headers(config.headers).has('authorization')) return undefined
    const fetch = fetchSignedIn(services, server, config.url, (secret) => secrets.add(secret))
    return (url, init) =>
      fetch(url, init).catch((error: unknown) => {
        if (error instanceof SignInNeeded) refusal = error
        throw error
      })
  }

  async function start(): Promise<Client> {
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js')
    const client = new Client({ name: 'muster', version: '1' })
    client.onclose = () => (open = false)
    transport = await transportFor(services, config, signedInFetch(), (text) => (log = (log + text).slice(-4000)))
    if (closed) throw new Error('it was stopped')
    await client.connect(transport, { timeout: START_MS })
    if ('url' in config) closeWhenGone(client)
    return client
  }

  /** Over HTTP a server's death only breaks a stream, and its calls would wait until they time out. */
  function closeWhenGone(client: Client): void {
    let asking: Promise<unknown> | undefined
    client.onerror = () => {
      asking ??= client
        .ping()
        // A refusal or a late answer still comes from a server that is there.
        .catch((error: Error) => (error.name === 'McpError' || error instanceof SignInNeeded ? undefined : close()))
        .finally(() => (asking = undefined))
    }
  }
  let started: Promise<Client> | undefined

  function close(): Promise<void> {
    open = false
    return (closed ??= transport?.close().catch(() => {}) ?? Promise.resolve())
  }

  async function using<Result>(work: (client: Client) => Promise<Result>, abort?: AbortSignal): Promise<Result> {
    let client: Client | undefined
    try {
      client = await (started ??= start())
      return await work(client)
    } catch (error) {
      // One job's stop must not end the calls of others.
      abort?.throwIfAborted()
      // Other calls may still be under way, and the connection takes up a new sign-in by itself.
      if (client && error instanceof SignInNeeded) throw error
      if (!client && refusal) {
        await close()
        throw refusal
      }
      const { McpError, ErrorCode } = await import('@modelcontextprotocol/sdk/types.js')
      const lost: number[] = [ErrorCode.ConnectionClosed, ErrorCode.RequestTimeout]
      const said = withoutSecrets(causeOf(error))
      if (client && error instanceof McpError && !lost.includes(error.code))
        throw new MusterError('invalid', clip(said, 2000))
      const lastWords = open ? '' : withoutSecrets(log).trim().slice(-400)
      await close()
      throw new MusterError(
        'unavailable',
        `The MCP server "${name}" ${client ? 'stopped answering' : 'did not start'}: ${clip(lastWords || said, 400).replace(/\.?$/, '.')}`,
        client ? 'The call may or may not have taken effect. The next call connects again.' : 'Check it in Settings.',
      )
    }
  }

  return {
    tools: () =>
      using(async (client) => {
        const offered: OfferedTool[] = []
        let cursor: string | undefined
        do {
          const listed = await client.listTools({ cursor })
          for (const { name, description = '', inputSchema, annotations } of listed.tools)
            offered.push({ name, description, inputSchema, readOnly: annotations?.readOnlyHint })
          cursor = listed.tools.length > 0 ? listed.nextCursor : undefined
        } while (cursor && offered.length < MOST_TOOLS)
        return offered
      }),
    call: (tool, input, abort) =>
      using(async (client) => {
        const options = { signal: abort, timeout: SILENCE_MS, resetTimeoutOnProgress: true, onprogress: () => {} }
        const result = (await client.callTool({ name: tool, arguments: input }, undefined, options)) as CallToolResult
        const reply = replyOf(result, tool)
        return { ...reply, text: withoutSecrets(reply.text) }
      }, abort),
    isOpen: () => open,
    close,
  }
}
