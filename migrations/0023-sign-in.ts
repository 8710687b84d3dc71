import { statements } from './statements.ts'

export const signIn = statements(`alter table mcpServers add column signIn text`)
