import type { JSONSchema7 } from '@ai-sdk/provider'
import { z } from 'zod'
import { MusterError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/outputs.ts'
import { readJson } from '../../../jobs/loop/json-reply.ts'
import { jsonSchemaOf } from '../../../jobs/loop/tool-schema.ts'

const verdict = z
  .string()
  .trim()
  .toLowerCase()
  .transform((word) => word.replace(/^could[ _-]not[ _-]check$/, 'unverified'))
  .pipe(z.enum(['passed', 'changes', 'unverified']))
const reasons = z.union([z.array(z.string()), z.string().transform((reason) => [reason])]).nullish()
const reply = z.object({
  verdict: verdict.nullish(),
  reasons,
  outputs: z
    .array(z.object({ path: z.string(), verdict: verdict.nullish(), reasons, task: z.string().nullish() }))
    .nullish(),
})

/** The form that the reviewer is asked for. `readVerdicts` accepts looser answers too. */
export function verdictSchema(outputs: Output[]): JSONSchema7 {
  const entry = z.strictObject({
    path: z.enum(outputs.map(({ path }) => path)),
    reasons: z.array(z.string().max(300)).min(1).max(5),
    verdict: z.enum(['passed', 'changes', 'could_not_check']),
    task: z.string().nullable(),
  })
  return jsonSchemaOf(z.strictObject({ outputs: z.array(entry).length(outputs.length) }))
}

/** `atFault` is the key of the earlier task that the reviewer blames, if any. */
export type Judged = Output & { atFault?: string | null }

/** Gives every output its verdict, or throws: what cannot be understood is never a pass. */
export function readVerdicts(text: string, outputs: Output[]): Judged[] {
  const parsed = reply.safeParse(readJson(text))
  if (!parsed.success) throw new MusterError('invalid', 'The review does not have the form that was asked for.')
  const overall = parsed.data
  const entries = overall.outputs ?? []
  const plain = (path: string): string =>
    path
      .trim()
      .replace(/^\.?\//, '')
      .toLowerCase()
  const entryFor = ({ path }: Output): (typeof entries)[number] | undefined =>
    outputs.length === 1 && entries.length === 1
      ? entries[0]
      : entries.find((entry) => plain(entry.path) === plain(path))

  const placed = new Set(outputs.map(entryFor))
  const stray = entries.find((entry) => entry.verdict === 'changes' && !placed.has(entry))
  if (stray)
    throw new MusterError('invalid', `The review asks for changes to "${stray.path}", which is not one of the outputs.`)
  // "Changes" overall, with none of the outputs picked out, can only mean all of them.
  const all = overall.verdict === 'changes' && entries.every((entry) => entry.verdict !== 'changes')
  const pickedOut = overall.verdict === 'changes' ? 'passed' : overall.verdict
  return outputs.map((output) => {
    const entry = entryFor(output)
    const given = all ? 'changes' : (entry?.verdict ?? pickedOut)
    if (!given) throw new MusterError('invalid', `The review gives no verdict on "${output.path}".`)
    return {
      ...output,
      verdict: given,
      atFault: entry?.task,
      reasons: (entry?.reasons ?? overall.reasons ?? []).filter((reason) => reason.trim()),
    }
  })
}
