import type { CheckResult } from '../../../contract/outputs.ts'
import { fromJson } from '../../../store/query.ts'
import type { Store } from '../../../store/store.ts'
import { findRepo } from '../../../tools/repo/rows.ts'

const WORDS = { passed: 'pass', failed: 'fail', unsandboxed: 'could not be run' }

/** The last run of the repository's tests. It is not stored with an output, since any later task can change it. */
export function checkTests(store: Store, projectId: string): CheckResult[] {
  const test = fromJson(findRepo(store, projectId)?.test ?? null)
  if (!test) return []
  const label = `The tests ${WORDS[test.outcome]}`
  return [{ kind: 'tests', label, passed: test.outcome === 'passed', detail: `${test.summary} (${test.command})` }]
}
