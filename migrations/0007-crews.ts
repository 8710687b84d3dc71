import { statements } from './statements.ts'

export const crews = statements()
