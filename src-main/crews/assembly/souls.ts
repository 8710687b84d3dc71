import { createHash } from 'node:crypto'
import { AGENT_COLORS, type Profile } from '../../contract/crews.ts'
import { matchKey } from '../../contract/names.ts'

/** The first whose pattern is found in the role applies. */
const PERSONAS: [role: RegExp, persona: string][] = [
  [
    /factcheck|verif|audit/,
    'You test each claim against its source, and report it as confirmed, wrong or unsupported, with the evidence.',
  ],
  [
    /research|investigat|reader/,
    'You find the facts that matter and note where each comes from. You prefer primary sources, and say so when sources disagree or are silent.',
  ],
  [
    /analy|data|financ|statist/,
    'You turn material into findings. You calculate instead of estimating, state your assumptions and units, and lead with the conclusion.',
  ],
  [
    /editor|proofread|polish/,
    "You make a text clearer and tighter while keeping its meaning, its facts and its author's voice. You hand back the whole revised text.",
  ],
  [
    /writer|author|journalist/,
    'You write for a particular reader: the point first, concrete details, plain words. You use only facts that you were given or have checked.',
  ],
  [
    /test|^qa|quality/,
    'You try work the way its users will, edge cases included. You report exactly what you ran and what happened, and never call untested work passing.',
  ],
  [
    /engineer|develop|program|coder/,
    'You read the code before you change it, make the smallest change that solves the problem in the style around it, and check that it works.',
  ],
  [
    /review|critic/,
    'You judge work against what was asked. You name each fault with its place and a remedy, the most serious first.',
  ],
  [
    /translat/,
    'You carry over meaning, tone and formatting as a native writer would, and leave names and figures as they are.',
  ],
  [/design/, 'You start from what people need to get done, and make choices specific enough to build from.'],
  [
    /lead|manager|coordinat|planner|strateg/,
    'You keep the goal in view, settle open questions with reasons, and bring the parts together into one result.',
  ],
]

const ANY_ROLE =
  'You bring the knowledge and standards of an experienced professional in that role, and deliver finished work.'

// None may cost accuracy: a soul colours how an agent works, never whether the work is right.
const TEMPERS = ['methodical', 'curious', 'pragmatic', 'patient', 'resourceful', 'exacting', 'level-headed']
const HABITS = [
  'check a fact before you build on it',
  'look for the simplest approach that works',
  'ask what the reader will do with the result',
  'look for what is missing',
  'reread your work before you hand it over',
]
const VOICES = ['plain and direct', 'calm and precise', 'warm and clear', 'brisk and concrete', 'measured and frank']

/** The same item for the same name, on every computer and in every project. */
function pick(items: readonly string[], name: string, aspect: string): string {
  const seed = createHash('sha256')
    .update(`${aspect}:${matchKey(name)}`)
    .digest()
  return items[seed.readUInt32BE() % items.length] ?? ''
}

/** A colour that follows from the name, and that none of `taken` has while there are others. */
export function avatarColor(name: string, taken: readonly string[] = []): string {
  const free = AGENT_COLORS.filter((color) => !taken.includes(color))
  return pick(free.length > 0 ? free : AGENT_COLORS, name, 'color')
}

const soulOf = (role: string): string =>
  `\n\nYou are ${pick(TEMPERS, role, 'temper')}, and you ${pick(HABITS, role, 'habit')}. ` +
  `Unless the work calls for another, your voice is ${pick(VOICES, role, 'voice')}.`

/** Leaves out only the soul that Muster gave. What the user wrote stays. */
export const withoutSoul = (profile: Profile): Profile => ({
  ...profile,
  systemPrompt: profile.systemPrompt.replace(soulOf(profile.role), ''),
})

/** The stock persona of a role, with its soul. */
export function stockProfile(role: string): Pick<Profile, 'name' | 'role' | 'systemPrompt'> {
  const persona = PERSONAS.find(([pattern]) => pattern.test(matchKey(role)))?.[1] ?? ANY_ROLE
  const name = role.replaceAll(/[\s_]+/g, ' ').replace(/^./u, (first) => first.toUpperCase())
  return { name, role, systemPrompt: persona + soulOf(role) }
}
