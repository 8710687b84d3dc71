import type { Omission } from './part.ts'

/** Tools of Claude Code, Copilot, CrewAI and AutoGen, by the skill that does their work. */
const SKILLS: [tool: RegExp, skill: string][] = [
  [
    /^(bash|powershell|shell|execute|codeexecutoragent|terminal|run_?(commands|tasks|tests|in_?terminal))($|[(/])/i,
    'shell',
  ],
  [/^(web|fetch)($|[(/])|web_?(fetch|search|site|page|surfer)|(google|bing|brave|exa)_?search/i, 'web'],
  [/serp(er|api|ly)|tavily|scrap(e|ing)|firecrawl|duckduckgo/i, 'web'],
  [/^(read|write|(multi|notebook)?edit(files)?|glob|grep|ls|search|codebase|usages|new)($|[(/])/i, 'files'],
  [/^(file(read|writer?)|directory(read|search)|(pdf|csv|docx|txt|json)search)tool$|^filesurfer$/i, 'files'],
  [/^calculator|^codeinterpretertool$/i, 'compute'],
]
const DEFAULT_SKILLS = ['files', 'compute']
/** Their names say nothing sure about what they do. */
const USERS_OWN = /^(mcp__|custom:)/i

export function skillsFor(tools: string[]): { skills: string[]; omission: Omission[] } {
  const skills = new Set<string>()
  const unknown: string[] = []
  for (const tool of tools) {
    const skill = USERS_OWN.test(tool) ? undefined : SKILLS.find(([pattern]) => pattern.test(tool))?.[1]
    if (!skill) unknown.push(tool)
    else if (!DEFAULT_SKILLS.includes(skill)) skills.add(skill)
  }
  return {
    skills: [...skills],
    omission: unknown.length > 0 ? [{ what: 'Tools with no counterpart here', items: unknown }] : [],
  }
}
