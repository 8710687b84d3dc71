/** What a classic project's `crew.py` passes to one agent or task. It goes before what the YAML says. */
export interface Arguments {
  tools: string[]
  agent?: string
  context?: string[]
  outputFile?: string
  isAsync?: boolean
  humanInput?: boolean
}

export interface CrewCode {
  argumentsOf: (kind: Kind, key: string) => Arguments
  /** The YAML key behind a method's name, which is how agents and tasks are referred to. */
  keyOf: (kind: Kind, method: string) => string
  /** The keys of the tasks that it makes, in the order in which they run. */
  taskOrder: string[]
}

type Kind = 'agents' | 'tasks'

/** A list of variables takes two steps to reach the classes. */
const ALIAS_DEPTH = 2
const MOST_TOOLS = 30

/** The code is only searched, never run. */
export function readCrewCode(python: string): CrewCode {
  const code = python.replaceAll(/#.*/g, '')
  const methods = code.split(/^[ \t]*def /m).slice(1)
  const bodies = new Map(methods.map((body) => [/^\w*/.exec(body)?.[0] ?? '', body]))
  const keys = { agents: keysByMethod(bodies, 'agents'), tasks: keysByMethod(bodies, 'tasks') }
  const keyOf = (kind: Kind, method: string): string => keys[kind].get(method) ?? method

  function argumentsOf(kind: Kind, key: string): Arguments {
    const body = bodies.get([...keys[kind]].find(([, made]) => made === key)?.[0] ?? key) ?? ''
    const value = (name: string, pattern: string): string | undefined =>
      new RegExp(String.raw`\b${name}\s*=\s*${pattern}\s*[,)]`).exec(body)?.[1]
    const flag = (name: string): boolean | undefined => (value(name, '(True)') ? true : undefined)
    return {
      tools: toolsIn(body, code),
      agent: value('agent', String.raw`self\.(\w+)\(\)`),
      context: listIn(body, 'context')?.map((method) => keyOf('tasks', method)),
      outputFile: value('output_file', `['"]([^'"\\n]{1,240})['"]`),
      isAsync: flag('async_execution'),
      humanInput: flag('human_input'),
    }
  }

  const order = listIn(code, 'tasks') ?? [...keys.tasks.keys()]
  return { argumentsOf, keyOf, taskOrder: order.map((method) => keyOf('tasks', method)) }
}

/** The tools that a method passes on, by their classes where a name was given to them first. */
function toolsIn(body: string, code: string): string[] {
  const given = /\btools\s*=\s*((?:self\.)?\w+)\s*[,)]/.exec(body)?.[1]?.replace('self.', '')
  const names = given ? [given] : (listIn(body, 'tools') ?? [])
  // A name in the method hides the same name in the class or the module.
  const resolve = (name: string, depth: number): string[] => {
    const meant = depth > 0 ? (meaningOf(name, body) ?? meaningOf(name, code)) : undefined
    return meant?.flatMap((other) => resolve(other, depth - 1)) ?? [name]
  }
  return names.slice(0, MOST_TOOLS).flatMap((name) => resolve(name, ALIAS_DEPTH))
}

/** What a name stands for after `name = [...]`, `name = Tool()`, `def name(self): return Tool()` or `Tool as name`. */
function meaningOf(name: string, code: string): string[] | undefined {
  const assigned = String.raw`^[ \t]*(?:self\.)?${name}[ \t]*(?::[^=\n]*)?=\s*`
  const list = new RegExp(String.raw`${assigned}\[([^\]]{0,2000})\]`, 'm').exec(code)?.[1]
  if (list !== undefined) return itemsOf(list).slice(0, MOST_TOOLS)
  const returned = String.raw`\bdef ${name}\([^\n]*\s*return\s+`
  const made = new RegExp(String.raw`(?:${assigned}|${returned})(?:\w+\.)*(\w+)\(|\b(\w+) as ${name}\b`, 'm').exec(code)
  const tool = made?.[1] ?? made?.[2]
  return tool ? [tool] : undefined
}

/** A method that makes several is passed over, as its arguments cannot be told apart. */
function keysByMethod(bodies: Map<string, string>, kind: Kind): Map<string, string> {
  const config = new RegExp(String.raw`(?<=\b${kind}_config\[['"])[^'"\n]{1,400}`, 'g')
  return new Map(
    [...bodies].flatMap(([method, body]) => {
      const [key, ...others] = new Set(body.match(config))
      return key && others.length === 0 ? [[method, key]] : []
    }),
  )
}

/** `name=[self.a(), B(n=1)]` gives `a` and `B`. */
function listIn(code: string, name: string): string[] | undefined {
  const list = new RegExp(String.raw`\b${name}\s*=\s*\[([^\]]{0,2000})\]`).exec(code)?.[1]
  return list === undefined ? undefined : itemsOf(list)
}

function itemsOf(list: string): string[] {
  return list
    .replaceAll(/\([^()]*\)/g, '')
    .split(',')
    .flatMap((item) => /\w+$/.exec(item.trim()) ?? [])
}
