import type { ModelChoice } from '../contract/models.ts'
import type { Skill } from '../contract/tools.ts'
import { withEnvironment } from '../models/connections/environment.ts'
import { createKeys } from '../models/connections/keys.ts'
import { searchUrlOf } from '../models/search.ts'
import { createHttp } from '../net/http.ts'
import { readSettings } from '../store/settings.ts'
import { askUser } from './ask-user.ts'
import { citable } from './calculations.ts'
import { fileTools } from './files.ts'
import { createPool } from './mcp/pool.ts'
import { mcpHandlers, serverRows } from './mcp/servers.ts'
import type { SignIn } from './mcp/sign-in.ts'
import { mcpSkill, mcpTools } from './mcp/tools.ts'
import { clone } from './repo/clone.ts'
import { repoGuidance } from './repo/guidance.ts'
import { repoHandlers } from './repo/methods.ts'
import { describeChanges } from './repo/patch.ts'
import { findRepo, insertRepo } from './repo/rows.ts'
import { testCommand } from './repo/test-command.ts'
import { createTests } from './repo/tests.ts'
import { runJs } from './run-js/run-js.ts'
import { createSandbox } from './shell/sandbox.ts'
import { shell } from './shell/shell.ts'
import { runSql } from './sql/run-sql.ts'
import type { Tool, Toolbox, ToolServices } from './tool.ts'
import { cleanHost } from './web/address.ts'
import { webFetch } from './web/fetch.ts'
import { copyKnownUrls } from './web/known-urls.ts'
import { providerSearch, setSearch, webSearch } from './web/search.ts'
import { readWebSettings, writeWebSettings } from './web/settings.ts'

const FILES: Skill = {
  name: 'files',
  description: "Read, search and write the project's files and documents.",
  isDefault: true,
}
const COMPUTE: Skill = {
  name: 'compute',
  description: 'Calculate and work through tables with JavaScript and SQL.',
  isDefault: true,
}
const WEB: Skill = { name: 'web', description: 'Search the web and read web pages.', isDefault: false }
const WEB_WITHOUT_SEARCH: Skill = { ...WEB, description: 'Read web pages by their URL. Search is not set up.' }
const SHELL: Skill = { name: 'shell', description: 'Run commands, builds and tests in a sandbox.', isDefault: false }

export function createToolbox(given: Omit<ToolServices, 'keys' | 'http'>): Toolbox {
  const services = { ...given, keys: createKeys(given), http: createHttp(given.env) }
  const { store, workspace } = services
  const sandbox = createSandbox(services)
  const tests = createTests(services, sandbox)
  const pool = createPool(services)
  const signIns = new Map<string, SignIn>()
  const toolsOfServer = mcpTools(services, pool)

  const [ask, fetch, search] = [askUser(store), webFetch(services), webSearch(services)]
  /** A service of the user's comes before the provider's search. */
  function searchFor(model: ModelChoice | null | undefined): Tool[] {
    if (readWebSettings(store).search) return [search]
    const url = searchUrlOf(store, model)
    return url ? [providerSearch(services, url)] : []
  }
  const [files, compute, commands] = [
    fileTools(workspace),
    [runJs(workspace), runSql(services)],
    [shell(services, sandbox)],
  ]
  const calculators = compute.map((tool) => citable(store, tool))
  const builtIn: [Skill, (model?: ModelChoice) => Tool[]][] = [
    [FILES, () => files],
    [COMPUTE, () => calculators],
    [WEB, (model) => [fetch, ...searchFor(model)]],
    [SHELL, () => commands],
  ]
  const allSkills = (model = withEnvironment(readSettings(store), given.env).model): Skill[] => [
    FILES,
    COMPUTE,
    searchFor(model).length > 0 ? WEB : WEB_WITHOUT_SEARCH,
    SHELL,
    ...serverRows(store).map(mcpSkill),
  ]

  return {
    skills(model) {
      const { disabledSkills } = readSettings(store)
      return allSkills(model).filter(({ name }) => !disabledSkills.includes(name))
    },
    async forJob(projectId, skills, model) {
      const { disabledSkills } = readSettings(store)
      const has = ({ name, isDefault }: Skill): boolean =>
        (isDefault || skills.includes(name)) && !disabledSkills.includes(name)
      const tools = [ask, ...builtIn.flatMap(([skill, toolsOf]) => (has(skill) ? toolsOf(model) : []))]
      if (!skills.some((name) => name.startsWith('mcp:'))) return tools
      const servers = serverRows(store).filter((row) => has(mcpSkill(row)))
      return tools.concat(...(await Promise.all(servers.map((row) => toolsOfServer(projectId, row)))))
    },
    afterJob: tests.afterJob,
    async cloneRepo(projectId, source) {
      const cloned = await clone(services, projectId, source)
      return () => insertRepo(store, { projectId, ...cloned })
    },
    repo(projectId) {
      const row = findRepo(store, projectId)
      return (
        row && {
          origin: row.origin,
          uncommitted: row.withUncommitted === 1,
          guidance: repoGuidance(testCommand(store, projectId), row.conventions),
        }
      )
    },
    repoChanges: (projectId) => describeChanges(services, projectId),
    feature: {
      handlers: {
        'skills.list': () => allSkills(),
        'web.get': () => readWebSettings(store),
        'web.setSearch': (setup) => setSearch(services, setup),
        'web.setAllowedHosts': ({ hosts }) =>
          writeWebSettings(store, { allowedHosts: [...new Set(hosts.map(cleanHost))] }),
        ...mcpHandlers(services, pool, signIns),
        ...repoHandlers(services, tests),
      },
      on: {
        copy: (fromId, toId) => copyKnownUrls(store, fromId, toId),
        cancel: (projectId) =>
          store.afterCommit(() => {
            tests.stop(projectId)
            void pool.end((entry) => entry.projectId === projectId)
          }),
      },
      async close() {
        for (const { cancel } of signIns.values()) cancel()
        await Promise.all([sandbox.close(), pool.end(() => true)])
      },
    },
  }
}
