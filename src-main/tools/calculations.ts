import type { Calculation } from '../contract/tools.ts'
import { fromJson, queryBuilder, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { ToolTables } from './tables.ts'
import type { Tool } from './tool.ts'

const db = queryBuilder<ToolTables>()
const ofProject = (projectId: string) => db.selectFrom('calculations').where('projectId', '=', projectId)

export function listCalculations(store: Store, projectId: string): Calculation[] {
  return store
    .all(ofProject(projectId).select(['number', 'language', 'code', 'inputs', 'result']).orderBy('number'))
    .map((row) => ({ ...row, inputs: fromJson(row.inputs) }))
}

/** The same code with the same result keeps its number, so a call that is repeated after a crash adds nothing. */
function record(store: Store, projectId: string, { inputs, ...calculation }: Omit<Calculation, 'number'>): number {
  const latest = ofProject(projectId).select('number').orderBy('number', 'desc').limit(1)
  const same = store.get(latest.where('code', '=', calculation.code).where('result', '=', calculation.result))
  if (same) return same.number
  const number = (store.get(latest)?.number ?? 0) + 1
  store.run(db.insertInto('calculations').values({ ...calculation, projectId, number, inputs: toJson(inputs) }))
  return number
}

/** Keeps the calculations of a tool, and ends each result with the name by which it is cited. */
export function citable(store: Store, tool: Tool): Tool {
  return {
    ...tool,
    async run(input, context) {
      const reply = await tool.run(input, context)
      if (typeof reply === 'function' || reply.failed || !reply.calculation || !/\d/.test(reply.text)) return reply
      const calculation = { ...reply.calculation, result: reply.text }
      const number = store.write(() => record(store, context.projectId, calculation))
      return { ...reply, text: `${reply.text}\n[Calculation ${number}]` }
    },
  }
}
