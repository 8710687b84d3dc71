import { statements } from './statements.ts'

export const workspace = statements()
