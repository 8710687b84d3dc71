import type { ApprovalPolicy } from '../../contract/crews.ts'
import { clip } from '../../contract/format.ts'
import type { ApprovalRequest, Tool } from '../../tools/tool.ts'

/** What a call must ask under a policy, before grants. `own` is what the tool's own rule asked for, if it has one. */
export function approvalFor(
  tool: Tool,
  action: string,
  own: ApprovalRequest | undefined,
  policy: ApprovalPolicy,
  isRepeat: boolean,
): ApprovalRequest | undefined {
  // No policy, trust or remembered approval covers doing the same thing a second time.
  if (isRepeat)
    return { question: `An earlier attempt has already made this call: ${action}. ${own?.question ?? 'Run it again?'}` }
  if (policy === 'never') return own?.always ? own : undefined
  if (own) return own
  const asks = policy === 'outside' ? tool.effect === 'outside' && !tool.approval : tool.effect !== 'read'
  if (!asks) return undefined
  return {
    question: `Allow this step: “${action}”?`,
    grant: { key: `tool:${tool.name}`, label: `Steps like “${clip(action, 60)}”` },
  }
}
