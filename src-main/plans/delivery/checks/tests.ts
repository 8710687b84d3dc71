import type { CheckResult } from '../../../contract/outputs.ts'
import { fromJson } from '../../../store/query.ts'
import type { Store } from '../../../store/store.ts'
import { findRepo } from '../../../tools/repo/rows.ts'

/** The last run of the repository's tests. It is not stored with an output, since any later task can change it. */
export function checkTests(store: Store, projectId: string): CheckResult[] {
  const test = fromJson(findRepo(store, projectId)?.test ?? null)
  if (!test || test.outcome === 'unsandboxed') return []
  const passed = test.outcome === 'passed'
  return [
    { kind: 'tests', label: `The tests (${test.command}) ${passed ? 'pass' : 'fail'}`, passed, detail: test.summary },
  ]
}
