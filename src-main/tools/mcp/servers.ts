import { MusterError, toErrorShape } from '../../contract/errors.ts'
import type { Handlers } from '../../contract/method.ts'
import type { McpServer, toolMethods } from '../../contract/tools.ts'
import { newId } from '../../store/ids.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { OfferedTool, ToolTables } from '../tables.ts'
import type { ToolServices } from '../tool.ts'
import { parseServers, type ServerConfig, targetOf } from './config.ts'
import type { Pool } from './pool.ts'

export type ServerRow = ToolTables['mcpServers']
type McpHandlers = Pick<Handlers<typeof toolMethods>, Extract<keyof typeof toolMethods, `mcp.${string}`>>

const db = queryBuilder<ToolTables>()
const allServers = prepare(() => db.selectFrom('mcpServers').selectAll().orderBy('name'))

export const serverRows = (store: Store): ServerRow[] => store.all(allServers({}))

export const findServer = (store: Store, name: string): ServerRow | undefined =>
  store.get(db.selectFrom('mcpServers').selectAll().where('name', '=', name))

function update(store: Store, configRef: string, patch: Partial<ServerRow>): void {
  store.write(() => {
    store.run(db.updateTable('mcpServers').set(patch).where('configRef', '=', configRef))
    store.changed('tools')
  })
}

/** Asks a server for its tools. They are stored, so that a job starts a server only to call it. */
export async function refreshServer(store: Store, pool: Pool, row: ServerRow): Promise<ServerRow> {
  const patch = await pool
    .use(null, row, (connection) => connection.tools())
    .then(
      (tools) => ({ tools: toJson(tools), problem: null }),
      (error: unknown) => ({ problem: toErrorShape(error).message }),
    )
  update(store, row.configRef, patch)
  return { ...row, ...patch }
}

function toServer({ name, target, problem, ...row }: ServerRow): McpServer {
  const trusted = fromJson(row.trusted)
  const tools = fromJson(row.tools).map((tool) => ({
    name: tool.name,
    description: tool.description,
    trusted: trusted.includes(tool.name),
  }))
  return { name, target, problem, tools }
}

export function mcpHandlers({ store, keys }: ToolServices, pool: Pool): McpHandlers {
  function serverRow(name: string): ServerRow {
    const row = findServer(store, name)
    if (!row) throw new MusterError('not_found', `There is no MCP server "${name}".`, 'Add it in Settings.')
    return row
  }

  async function forget({ configRef }: ServerRow): Promise<void> {
    await pool.end((entry) => entry.configRef === configRef)
    await keys.remove(configRef)
  }

  /** Keys can stand anywhere in a configuration, so all of it goes to the key storage. */
  async function add(name: string, config: ServerConfig): Promise<ServerRow> {
    const [before, json] = [findServer(store, name), JSON.stringify(config)]
    // Trust and grants hang on the reference: they were given to that program, not to its name.
    if (before && (await keys.get(before.configRef)) === json) return before
    const row = {
      name,
      target: targetOf(config),
      configRef: `mcp:${newId()}`,
      trusted: toJson<string[]>([]),
      problem: null,
      tools: toJson<OfferedTool[]>([]),
    }
    await keys.set(row.configRef, json)
    store.run(db.replaceInto('mcpServers').values(row))
    if (before) await forget(before)
    return row
  }

  const refresh = async (row: ServerRow): Promise<McpServer> => toServer(await refreshServer(store, pool, row))

  return {
    'mcp.list': () => serverRows(store).map(toServer),
    async 'mcp.add'({ json }) {
      const rows: ServerRow[] = []
      for (const [name, config] of await parseServers(json)) rows.push(await add(name, config))
      return Promise.all(rows.map(refresh))
    },
    'mcp.refresh': ({ name }) => refresh(serverRow(name)),
    async 'mcp.remove'({ name }) {
      const row = serverRow(name)
      store.write(() => {
        store.run(db.deleteFrom('mcpServers').where('name', '=', name))
        store.changed('tools')
      })
      await forget(row)
    },
    'mcp.trust'({ name, tool, trusted }) {
      const row = serverRow(name)
      if (!fromJson(row.tools).some((offered) => offered.name === tool))
        throw new MusterError('not_found', `"${name}" has no tool "${tool}".`)
      const others = fromJson(row.trusted).filter((other) => other !== tool)
      update(store, row.configRef, { trusted: toJson(trusted ? [...others, tool] : others) })
    },
  }
}
