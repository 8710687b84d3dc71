import { describeCheck } from '../../contract/outputs.ts'
import { joinSections, listSome } from '../../prompts/sections.ts'
import { proseOf } from '../delivery/checks/check-output.ts'
import { checkCalculations, checkCitations } from '../delivery/checks/citations.ts'
import { gatherEvidence } from '../delivery/checks/evidence.ts'
import { checkFigures } from '../delivery/checks/figures/check-figures.ts'
import { withoutCode } from '../delivery/checks/markdown.ts'
import type { Result } from '../delivery/deliver.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'

/**
 * What to tell a leaf whose footnotes or figures do not hold. It still has its sources before it, so mending them now
 * costs one turn, where the review's rework costs a new attempt. The many copies of an `each` are left to the review,
 * which gathers the evidence once for all of them.
 */
export async function citingFaults(
  services: PlanServices,
  task: TaskRow,
  { output, handover }: Result,
): Promise<string | undefined> {
  const isReply = handover.result === 'file'
  if (task.template !== null || (isReply && !output.includes('[^'))) return undefined
  const evidence = gatherEvidence(services, task.projectId)
  const texts = isReply
    ? [withoutCode(output)]
    : await Promise.all(handover.files.map((path) => proseOf(path, evidence).catch(() => '')))
  const faults: string[] = []
  for (const text of texts.filter((one) => one.includes('[^'))) {
    const results = [
      ...(await checkCitations(text, evidence)),
      ...checkCalculations(text, evidence),
      ...(await checkFigures(text, evidence)),
    ]
    faults.push(...results.filter(({ passed }) => !passed).map(describeCheck))
  }
  if (faults.length === 0) return undefined
  const next = isReply
    ? 'Mend these, and give your whole reply again.'
    : 'Mend these in the file, then give your note again.'
  return joinSections('Some citations do not hold.', listSome(faults, 30), next)
}
