import { explain } from '../../contract/errors.ts'
import type { CheckResult } from '../../contract/outputs.ts'
import type { Checks } from '../../contract/plan-file.ts'
import type { Workspace } from '../../workspace/types.ts'

export interface OutputToCheck {
  workspace: Workspace
  projectId: string
  path: string
  checks: Checks | null
  brief: string
}

/** What code can tell about an output, from the real file. */
export async function checkOutput({ workspace, projectId, path }: OutputToCheck): Promise<CheckResult[]> {
  const detail = await workspace
    .readText(projectId, path)
    .then((text) => (text.trim() ? null : `${path} is empty.`), explain)
  return [{ kind: 'file', label: 'The file exists and opens', passed: detail === null, detail }]
}
