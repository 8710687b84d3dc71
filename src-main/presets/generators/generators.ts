import { sql } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import { uniqueNames } from '../../contract/names.ts'
import type { Plan } from '../../contract/plan-file.ts'
import type { Generator } from '../../contract/presets.ts'
import { activeAgents, holderOfRole } from '../../crews/agents.ts'
import { checkPlan } from '../../plans/format/plan-file.ts'
import type { PlanServices } from '../../plans/services.ts'
import { newId } from '../../store/ids.ts'
import { fromJson, queryBuilder, toFlag, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { BUILT_IN_GENERATORS } from '../built-in.ts'
import { teamAsPreset } from '../current-team.ts'
import type { PresetTables } from '../tables.ts'
import { type FormField, withFields } from './form-fields.ts'
import { withoutOldFiles } from './old-files.ts'
import type { Template } from './texts.ts'

const db = queryBuilder<PresetTables>()

export function listGenerators(store: Store): Generator[] {
  const rows = store.all(
    db
      .selectFrom('generators')
      .selectAll()
      .where('removed', '=', 0)
      .orderBy(sql`rowid`, 'desc'),
  )
  return [...rows.map(({ id, generator }) => ({ id, builtIn: false, ...fromJson(generator) })), ...BUILT_IN_GENERATORS]
}

type NewGenerator = Pick<Generator, 'name' | 'description' | 'plan'> & { fields: FormField[]; projectId?: string }

export function saveGenerator({ store, workspace }: PlanServices, request: NewGenerator): Generator {
  const { name, description, fields, projectId } = request
  const template = projectId ? withOwnAgents(store, projectId, request.plan) : { plan: request.plan }
  const attached = projectId ? workspace.attached(projectId).map(({ path }) => path) : []
  const { needsFiles, ...general } = withoutOldFiles(template, attached)
  const { plan, team } = withFields(general, fields)
  return store.write(() => {
    const id = newId()
    const generator = {
      name: uniqueNames(listGenerators(store).map((other) => other.name))(name),
      description,
      files: needsFiles ? 'Files' : undefined,
      plan: checkPlan(plan),
      team,
    }
    store.run(db.insertInto('generators').values({ id, generator: toJson(generator) }))
    store.changed('generators')
    return { id, builtIn: false, ...generator }
  })
}

/** Keeps the agents that the user added or edited. Assembly finds the others again by itself. */
function withOwnAgents(store: Store, projectId: string, plan: Plan): Template {
  const agents = activeAgents(store, projectId).filter(({ pinned, origin }) => pinned && origin !== 'seat')
  if (agents.length === 0) return { plan }
  // A preset knows an agent only by its present role.
  const tasks = plan.tasks.map((task) => ({ ...task, role: holderOfRole(agents, task.role ?? '')?.role ?? task.role }))
  return { plan: { ...plan, tasks }, team: teamAsPreset('Team', agents) }
}

/** A removed generator stays stored, so that it can be restored whole. */
export function setGeneratorRemoved(store: Store, id: string, removed: boolean): void {
  if (BUILT_IN_GENERATORS.some((generator) => generator.id === id)) {
    throw new MusterError('forbidden', 'A built-in generator cannot be deleted.')
  }
  store.write(() => {
    const { changes } = store.run(
      db
        .updateTable('generators')
        .set({ removed: toFlag(removed) })
        .where('id', '=', id),
    )
    if (changes === 0) throw new MusterError('not_found', `There is no generator "${id}".`)
    store.changed('generators')
  })
}
