import { statements } from './statements.ts'

export const presets = statements()
