import type { CheckResult } from '../../../contract/outputs.ts'
import type { Checks } from '../../../contract/plan-file.ts'
import { extensionOf, isForeign, kindOf } from '../../../documents/formats.ts'
import { fromJson } from '../../../store/query.ts'
import { checkEditKept } from '../../changes/user-edits.ts'
import type { PlanServices } from '../../services.ts'
import type { TaskRow } from '../../tables.ts'
import { getTask } from '../../tasks.ts'
import { checkOutput } from '../checks/check-output.ts'
import { gatherEvidence } from '../checks/evidence.ts'
import { handoverOf, isNamed } from '../handover.ts'
import { recordChecks, uncheckedOutputs } from '../outputs.ts'
import { readingCheck } from '../reading.ts'

/** Checks all outputs that were delivered since the last time. Gives their paths, and the step that records the results. */
export async function checkOutputs(
  services: PlanServices,
  projectId: string,
): Promise<{ paths: Set<string>; record: () => void }> {
  const { store, workspace } = services
  const outputs = uncheckedOutputs(store, projectId)
  if (outputs.length === 0) return { paths: new Set(), record: () => {} }
  const evidence = gatherEvidence(services, projectId)
  const checkReading = await readingCheck(services, projectId)
  const results: Parameters<typeof recordChecks>[2][] = []
  for (const [key, own] of Map.groupBy(outputs, ({ taskKey }) => taskKey)) {
    const task = getTask(store, { projectId, key })
    const rules = fromJson(task.checks)
    const main = deliverables(
      services,
      task,
      rules,
      own.map(({ path }) => path),
    )
    const reading = checkReading(task)
    for (const { path, note } of own) {
      // The bytes are named first, so that a change during the checks or the review counts as unchecked.
      const [stamp, hash] = [workspace.stamp(projectId, path), workspace.hash(projectId, path)]
      const checks = await checkOutput(
        { path, note, isPersons: task.agentId === null, checks: main.has(path) ? rules : null },
        evidence,
      )
      results.push({
        path,
        stamp,
        hash,
        checks: [
          ...checks,
          ...reading,
          ...(await checkEditKept(services, task, path)),
          ...(main.has(path) ? checkFormat(task, path) : []),
        ],
      })
    }
  }
  return {
    paths: new Set(results.map(({ path }) => path)),
    record: () => results.forEach((result) => recordChecks(store, projectId, result)),
  }
}

/** A leaf's rules are for its deliverable. The chart or the data that it wrote beside it need not meet them. */
function deliverables(services: PlanServices, task: TaskRow, rules: Checks | null, paths: string[]): Set<string> {
  const { result, files, saveAs } = handoverOf(services, task)
  const holdsResult = (path: string): boolean => result !== 'note' && (path === saveAs || !files.includes(path))
  const named = paths.filter((path) => isNamed(task, path) || holdsResult(path))
  if (named.length > 0 || result !== 'note' || files.some((path) => isNamed(task, path))) return new Set(named)
  // The plan names no file, so the rules tell which kind they are for.
  const suits = (path: string): boolean =>
    rules?.schema ? extensionOf(path) === '.json' : kindOf(path) === (rules?.columns ? 'table' : 'prose')
  return new Set([...paths, ...files].some(suits) ? paths.filter(suits) : paths)
}

function checkFormat({ outputName, agentId }: TaskRow, path: string): CheckResult[] {
  if (!outputName || agentId === null || !isForeign(outputName) || isForeign(path)) return []
  return [
    { kind: 'format', label: `${outputName} could not be made`, passed: false, detail: `${path} stands in for it.` },
  ]
}
