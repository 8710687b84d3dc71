import { MusterError, toErrorShape } from '../../contract/errors.ts'
import type { Handlers } from '../../contract/method.ts'
import type { McpServer, toolMethods } from '../../contract/tools.ts'
import { revokeEverywhere } from '../../signals/grants.ts'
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

function wouldReplace(servers: ServerRow[]): MusterError {
  const list = new Intl.ListFormat('en-GB').format(servers.map(({ name }) => `"${name}"`))
  return new MusterError(
    'conflict',
    `This would replace ${list}, which you have set up already.`,
    'Replacing a server deletes its keys, and ends its trusted tools and remembered approvals.',
  )
}

export function mcpHandlers({ store, keys }: ToolServices, pool: Pool): McpHandlers {
  function serverRow(name: string): ServerRow {
    const row = findServer(store, name)
    if (!row) throw new MusterError('not_found', `There is no MCP server "${name}".`, 'Add it in Settings.')
    return row
  }

  async function forget({ configRef }: ServerRow): Promise<void> {
    store.write(() => revokeEverywhere(store, `${configRef}:`))
    await pool.end((entry) => entry.configRef === configRef)
    await keys.remove(configRef)
  }

  /** The stored row if `config` is unchanged. Otherwise a new one, with no trust or grants, that is not stored yet. */
  async function rowFor(name: string, config: ServerConfig): Promise<ServerRow> {
    const [stored, json] = [findServer(store, name), JSON.stringify(config)]
    if (stored && (await keys.get(stored.configRef)) === json) return stored
    const configRef = `mcp:${newId()}`
    // Keys can stand anywhere in a configuration, so all of it goes to the key storage.
    await keys.set(configRef, json)
    return {
      name,
      target: targetOf(config),
      configRef,
      trusted: toJson<string[]>([]),
      problem: null,
      tools: toJson<OfferedTool[]>([]),
    }
  }

  async function add(configs: Map<string, ServerConfig>, replace: boolean): Promise<ServerRow[]> {
    const before = serverRows(store)
    const rows: ServerRow[] = []
    for (const [name, config] of configs) rows.push(await rowFor(name, config))
    const isNew = (row: ServerRow): boolean => !before.some(({ configRef }) => configRef === row.configRef)
    const replaced = before.filter((old) => rows.some((row) => row.name === old.name && isNew(row)))
    const working = replaced.filter(({ problem }) => problem === null).map(({ name }) => name)
    let tried: ServerRow[]
    try {
      if (!replace && replaced.length > 0) throw wouldReplace(replaced)
      tried = await Promise.all(rows.map((row) => refreshServer(store, pool, row)))
      const broken = tried.find(({ name, problem }) => problem !== null && working.includes(name))
      if (broken)
        throw new MusterError(
          'invalid',
          `${broken.problem}`,
          `Nothing was changed, so "${broken.name}" works as before.`,
        )
    } catch (error) {
      for (const row of rows.filter(isNew)) await forget(row)
      throw error
    }
    store.write(() => {
      for (const row of tried.filter(isNew)) store.run(db.replaceInto('mcpServers').values(row))
      store.changed('tools')
    })
    for (const old of replaced) await forget(old)
    return tried
  }

  return {
    'mcp.list': () => serverRows(store).map(toServer),
    'mcp.add': async ({ json, replace }) => (await add(await parseServers(json), replace)).map(toServer),
    'mcp.refresh': async ({ name }) => toServer(await refreshServer(store, pool, serverRow(name))),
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
