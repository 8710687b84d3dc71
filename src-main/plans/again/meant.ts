// "Same again with this week's file" is no brief to plan. It names a job that Muster has done before.
import { seriesTitle } from '../../contract/again.ts'
import { oneLine } from '../../contract/format.ts'
import { type ProjectSummary, UNDER_WAY } from '../../contract/projects.ts'
import { listProjects, readBrief } from '../../projects/projects.ts'
import type { PlanServices } from '../services.ts'
import { patternOf } from './inputs.ts'

const ASKS_FOR_REPEAT =
  /\b(again|re-?run|redo|repeat|same (as|thing|job|report|for|with|but)|do the same|(as|like) (before|usual|last \w+)|the usual)\b/i
/** A longer brief says what it wants itself, whatever words are in it. */
const LONGEST_REFERENCE = 200
const NEWEST_PROJECTS = 200
/** These words ask for the repeat, or stand in any brief, so they tell no project from another. */
const FILLER = new Set(
  `again rerun run redo repeat same thing job before usual last time like the and but for with this that these those
   please can you from using use new next now week month year quarter today file data attached one`.split(/\s+/),
)

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}{3,}/gu) ?? []).map((word) => (FILLER.has(word) ? word : word.replace(/s$/, '')))

export function projectMeant(
  { store, workspace }: PlanServices,
  brief: string,
  attachments: string[],
): ProjectSummary | null {
  if (!brief.trim()) return null
  const asksForRepeat = brief.length <= LONGEST_REFERENCE && ASKS_FOR_REPEAT.test(brief)
  const words = wordsOf(brief).filter((word) => !FILLER.has(word))
  const patterns = new Set(attachments.map(patternOf))
  const ended = listProjects(store, false).filter(
    ({ status, tasksTotal }) => tasksTotal > 0 && status !== 'draft' && !UNDER_WAY.includes(status),
  )

  function likeness({ id, title }: ProjectSummary): number {
    const earlier = readBrief(store, id).brief
    if (earlier && oneLine(earlier) === oneLine(brief)) return Infinity
    if (!asksForRepeat) return 0
    const [inTitle, inBrief] = [new Set(wordsOf(seriesTitle(title))), new Set(wordsOf(earlier))]
    const byWords = words.reduce((sum, word) => sum + (inTitle.has(word) ? 2 : Number(inBrief.has(word))), 0)
    const byFiles = workspace.attached(id).some(({ path }) => patterns.has(patternOf(path))) ? 3 : 0
    // A brief that names nothing means the latest project.
    return byWords + byFiles + Number(words.length === 0)
  }
  const scored = ended.slice(0, NEWEST_PROJECTS).map((project) => ({ project, score: likeness(project) }))
  const best = Math.max(...scored.map(({ score }) => score))
  return (best > 0 && scored.find(({ score }) => score === best)?.project) || null
}
