import { MusterError, toErrorShape } from '../../contract/errors.ts'
import type { Handlers } from '../../contract/method.ts'
import type { McpServer, toolMethods } from '../../contract/tools.ts'
import { revokeEverywhere } from '../../signals/grants.ts'
import { openSignals, recordAnswer } from '../../signals/signals.ts'
import { newId } from '../../store/ids.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { OfferedTool, ToolTables } from '../tables.ts'
import type { ToolServices } from '../tool.ts'
import { parseServers, type ServerConfig, targetOf } from './config.ts'
import { type Pool, readConfig } from './pool.ts'
import { type SignIn, startSignIn } from './sign-in.ts'
import { sessionKey, SignInNeeded } from './tokens.ts'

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

const needing = ({ message }: SignInNeeded): Partial<ServerRow> => ({ problem: message, signIn: 'needed' })

export const noteSignInNeeded = (store: Store, { configRef }: ServerRow, error: SignInNeeded): void =>
  update(store, configRef, needing(error))

/** Asks a server for its tools. They are stored, so that a job starts a server only to call it. */
export async function refreshServer(store: Store, pool: Pool, row: ServerRow): Promise<ServerRow> {
  const patch = await pool
    .use(null, row, (connection) => connection.tools())
    .then(
      (tools) => ({ tools: toJson(tools), problem: null, signIn: row.signIn && ('done' as const) }),
      (error: unknown) => (error instanceof SignInNeeded ? needing(error) : { problem: toErrorShape(error).message }),
    )
  update(store, row.configRef, patch)
  return { ...row, ...patch }
}

function toServer({ name, target, problem, signIn, ...row }: ServerRow): McpServer {
  const trusted = fromJson(row.trusted)
  const tools = fromJson(row.tools).map((tool) => ({
    name: tool.name,
    description: tool.description,
    trusted: trusted.includes(tool.name),
  }))
  return { name, target, problem, signIn, tools }
}

function wouldReplace(servers: ServerRow[]): MusterError {
  const list = new Intl.ListFormat('en-GB').format(servers.map(({ name }) => `"${name}"`))
  return new MusterError(
    'conflict',
    `This would replace ${list}, which you have set up already.`,
    'Replacing a server deletes its keys, and ends its trusted tools and remembered approvals.',
  )
}

/** `signIns` holds each server's last sign-in, by its `configRef`. */
export function mcpHandlers(services: ToolServices, pool: Pool, signIns: Map<string, SignIn>): McpHandlers {
  const { store, keys, http, lifecycle } = services

  function serverRow(name: string): ServerRow {
    const row = findServer(store, name)
    if (!row) throw new MusterError('not_found', `There is no MCP server "${name}".`, 'Add it in Settings.')
    return row
  }

  /** Learns the tools of a server that has just been signed in to, and wakes the jobs that waited for that. */
  async function afterSignIn(row: ServerRow): Promise<void> {
    const { signIn, problem } = await refreshServer(store, pool, { ...row, signIn: 'done' })
    if (signIn === 'needed') throw new MusterError('forbidden', 'The server does not accept the token that it gave.')
    store.write(() => {
      update(store, row.configRef, { signIn, problem })
      for (const signal of openSignals(store).filter(({ detail }) => detail.server === row.name))
        lifecycle.emit('answer', recordAnswer(store, signal, { action: 'approve' }))
    })
  }

  async function disconnect(configRef: string): Promise<void> {
    signIns.get(configRef)?.cancel()
    await keys.remove(sessionKey(configRef))
    await pool.end((entry) => entry.configRef === configRef)
  }

  async function forget({ configRef }: ServerRow): Promise<void> {
    store.write(() => revokeEverywhere(store, `${configRef}:`))
    await disconnect(configRef)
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
      signIn: null,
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
      const broken = tried.find(
        ({ name, problem, signIn }) => problem !== null && signIn !== 'needed' && working.includes(name),
      )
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
    async 'mcp.signIn'({ name }) {
      const row = serverRow(name)
      const config = await readConfig(services, row)
      if (!('url' in config))
        throw new MusterError('invalid', `"${name}" is a program, which has no sign-in by browser.`)
      signIns.get(row.configRef)?.cancel()
      const signIn = await startSignIn(http, name, config, async (session) => {
        if (findServer(store, name)?.configRef !== row.configRef) throw new Error('the server has been removed')
        await keys.set(sessionKey(row.configRef), JSON.stringify(session))
        await afterSignIn(row)
      })
      // Another one may have started meanwhile.
      signIns.get(row.configRef)?.cancel()
      signIns.set(row.configRef, signIn)
      return { url: signIn.url }
    },
    async 'mcp.awaitSignIn'({ name }) {
      const signIn = signIns.get(serverRow(name).configRef)
      if (!signIn) throw new MusterError('conflict', `No sign-in to "${name}" has been started.`)
      await signIn.done
      return toServer(serverRow(name))
    },
    async 'mcp.signOut'({ name }) {
      const row = serverRow(name)
      await disconnect(row.configRef)
      if (row.signIn) noteSignInNeeded(store, row, new SignInNeeded(name, false))
    },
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
