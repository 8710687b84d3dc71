import { type ApprovalPolicy, approvalPolicy, type ExecutionMode, executionMode } from '../../contract/crews.ts'
import { chatSettings } from '../../crews/chats.ts'
import type { Store } from '../../store/store.ts'

/** What a request allows. The user's message fixes the rights, and all work that stems from it inherits them. */
export interface Rights {
  mode: ExecutionMode
  policy: ApprovalPolicy
}

/**
 * The rights for work on an earlier request that starts only now, such as a queued message or a retry. If the user has
 * restricted the chat since, that counts. If they have allowed more, it does not.
 */
export function rightsNow(store: Store, chatId: string, request: Rights): Rights {
  const chat = chatSettings(store, chatId)
  // Both lists begin with their strictest value.
  return {
    mode: executionMode.options.find((mode) => mode === request.mode || mode === chat.mode) ?? 'ask',
    policy: approvalPolicy.options.find((policy) => policy === request.policy || policy === chat.policy) ?? 'changes',
  }
}
