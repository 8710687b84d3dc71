import { MusterError } from '../../contract/errors.ts'
import type { ToolServices } from '../tool.ts'
import type { ServerConfig } from './config.ts'
import { type Connection, connect, type Server } from './connection.ts'

const IDLE_MS = 10 * 60_000

interface Entry {
  /** Null for a connection that Settings made. */
  projectId: string | null
  configRef: string
  connection: Connection
  users: number
  idle?: NodeJS.Timeout
}

export interface Pool {
  /** Each project has its own connection, so that none sees another's state and stopping one ends its servers. */
  use: <Result>(
    projectId: string | null,
    server: Server,
    work: (connection: Connection) => Promise<Result>,
    abort?: AbortSignal,
  ) => Promise<Result>
  end: (which: (entry: Pick<Entry, 'projectId' | 'configRef'>) => boolean) => Promise<void>
}

export async function readConfig({ keys }: ToolServices, { name, configRef }: Server): Promise<ServerConfig> {
  const config = await keys.get(configRef)
  if (config) return JSON.parse(config) as ServerConfig
  throw new MusterError(
    'not_found',
    `The set-up of the MCP server "${name}" cannot be read.`,
    'Unlock the keychain, or add the server again in Settings.',
  )
}

export function createPool(services: ToolServices): Pool {
  const entries = new Set<Entry>()

  async function end(which: (entry: Entry) => boolean): Promise<void> {
    await Promise.all(
      [...entries].filter(which).map(async (entry) => {
        clearTimeout(entry.idle)
        await entry.connection.close()
        entries.delete(entry)
      }),
    )
  }

  async function entryFor(projectId: string | null, server: Server): Promise<Entry> {
    const { configRef } = server
    const find = (): Entry | undefined =>
      [...entries].find(
        (entry) => entry.projectId === projectId && entry.configRef === configRef && entry.connection.isOpen(),
      )
    const open = find()
    if (open) return open
    const config = await readConfig(services, server)
    // Looked for again: another call may have connected meanwhile.
    const found = find()
    if (found) return found
    const entry = {
      projectId,
      configRef,
      connection: connect(services, server, config),
      users: 0,
    }
    entries.add(entry)
    return entry
  }

  return {
    end,
    async use(projectId, server, work, abort) {
      const entry = await entryFor(projectId, server)
      const endThis = (): Promise<void> => end((other) => other === entry)
      const onAbort = (): void => void (entry.users === 1 && endThis())
      clearTimeout(entry.idle)
      entry.users++
      abort?.addEventListener('abort', onAbort)
      try {
        abort?.throwIfAborted()
        return await work(entry.connection)
      } finally {
        abort?.removeEventListener('abort', onAbort)
        if (--entry.users === 0) {
          if (projectId === null || !entry.connection.isOpen()) await endThis()
          else entry.idle = setTimeout(() => void endThis(), IDLE_MS).unref()
        }
      }
    },
  }
}
