import type { Calculation } from '../contract/tools.ts'
import { projectRow } from '../projects/projects.ts'
import type { ProjectTables } from '../projects/tables.ts'
import { fromJson, queryBuilder, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { ToolTables } from './tables.ts'
import type { Tool } from './tool.ts'

const db = queryBuilder<ToolTables & ProjectTables>()
const ofProject = (projectId: string) => db.selectFrom('calculations').where('projectId', '=', projectId)

export function listCalculations(store: Store, projectId: string): Calculation[] {
  return store
    .all(ofProject(projectId).select(['number', 'language', 'code', 'inputs', 'result']).orderBy('number'))
    .map((row) => ({ ...row, inputs: fromJson(row.inputs) }))
}

/** The runs of a series share their numbers, since a reused result goes on citing the calculations that it made. */
function highestNumber(store: Store, projectId: string): number {
  const { seriesId } = projectRow(store, projectId)
  const runs = db
    .selectFrom('projects')
    .select('id')
    .where((eb) => eb('seriesId', '=', seriesId).or('id', '=', projectId))
  const highest = db.selectFrom('calculations').select((eb) => eb.fn.max('number').as('number'))
  return store.get(highest.where('projectId', 'in', runs))?.number ?? 0
}

export function copyCalculations(store: Store, fromId: string, toId: string, numbers: number[]): void {
  for (const row of store.all(ofProject(fromId).selectAll().where('number', 'in', numbers)))
    store.run(db.replaceInto('calculations').values({ ...row, projectId: toId }))
}

/** The number that a tool's result ends with, if it was kept as a calculation. */
export const calculationsMade = (result: string): number[] =>
  Array.from(result.matchAll(/^\[Calculation (\d+)\]$/gm), ([, number]) => Number(number))

/** The same code with the same result keeps its number, so a call that is repeated after a crash adds nothing. */
function record(store: Store, projectId: string, { inputs, ...calculation }: Omit<Calculation, 'number'>): number {
  const alike = ofProject(projectId).where('code', '=', calculation.code).where('result', '=', calculation.result)
  const same = store.get(alike.select('number'))
  if (same) return same.number
  const number = highestNumber(store, projectId) + 1
  store.run(db.insertInto('calculations').values({ ...calculation, projectId, number, inputs: toJson(inputs) }))
  return number
}

/** Keeps the calculations of a tool, and ends each result with the name by which it is cited. */
export function citable(store: Store, tool: Tool): Tool {
  return {
    ...tool,
    reading: tool.reading && { ...tool.reading, tool: citable(store, tool.reading.tool) },
    async run(input, context) {
      const reply = await tool.run(input, context)
      if (typeof reply === 'function' || reply.failed || !reply.calculation || !/\d/.test(reply.text)) return reply
      const calculation = { ...reply.calculation, result: reply.text }
      const number = store.write(() => record(store, context.projectId, calculation))
      return { ...reply, text: `${reply.text}\n[Calculation ${number}]` }
    },
  }
}
