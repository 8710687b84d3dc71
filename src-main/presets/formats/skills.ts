import type { Omission } from './part.ts'

/** Tools of Claude Code, Copilot, CrewAI and AutoGen, by the skill that does their work. Null is one that all agents have. */
const SKILLS: [tool: RegExp, skill: string | null][] = [
  [/^mcp__|^custom:/i, ''],
  [/^(bash|powershell|shell|execute|terminal|run_?(commands|tasks|tests|in_?terminal))($|[(/])/i, 'shell'],
  [/^(web|fetch)($|[(/])|web_?(fetch|search|site|page|surfer)|(google|bing|brave|exa)_?search/i, 'web'],
  [/serp(er|api|ly)|tavily|scrap(e|ing)|firecrawl|duckduckgo/i, 'web'],
  [/^(read|write|(multi)?edit(files)?|glob|grep|ls|search|codebase|usages|new)($|[(/])/i, null],
  [/^(file(read|writer?)|directory(read|search)|(pdf|csv|docx|txt|json)search|codeinterpreter)tool$/i, null],
  [/^calculator|^filesurfer$/i, null],
]

export function skillsFor(tools: string[]): { skills: string[]; omission: Omission[] } {
  const skills = new Set<string>()
  const unknown: string[] = []
  for (const tool of tools) {
    const skill = SKILLS.find(([pattern]) => pattern.test(tool))?.[1]
    if (skill) skills.add(skill)
    else if (skill !== null) unknown.push(tool)
  }
  return {
    skills: [...skills],
    omission: unknown.length > 0 ? [{ what: 'Tools with no counterpart here', items: unknown }] : [],
  }
}
