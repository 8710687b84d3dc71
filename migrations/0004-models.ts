import { statements } from './statements.ts'

export const models = statements()
