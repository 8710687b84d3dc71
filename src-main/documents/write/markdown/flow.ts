import { MusterError } from '../../../contract/errors.ts'
import { clip } from '../../../contract/format.ts'

export interface FlowNode {
  id: string
  text: string
  shape: 'box' | 'round' | 'decision'
  /** An end that warns, or one that was hoped for. */
  tone?: 'stop' | 'done'
}

export interface Flow {
  direction: 'down' | 'right'
  nodes: FlowNode[]
  edges: { from: string; to: string; label: string; dashed: boolean }[]
}

const MOST_NODES = 40
const MOST_EDGES = 80
const LONGEST_LINE = 2000
const LABEL = String.raw`(?:"[^"]*"|[^"])*?`
const NODE = new RegExp(
  String.raw`^\s*([\p{L}\d_]+(?:-[\p{L}\d_]+)*)\s*(?:(\(\[|\(\(|\[\[|\[\(|\[/|\{\{|[[({])(${LABEL})(?:/?\]+\)?|\)+\]?|\}+)(?=\s*(?:$|[-=&;]|<[-=]|:::)))?(?::::(\w+))?\s*`,
  'u',
)
const ARROW =
  /^(?:(?:--|==|-\.)\s*([^-=.>|\s][^>]*?)\s*(?:-{2,}|={2,}|\.-)>|<?(?:-{2,}|={2,}|-\.+-)>?)\s*(?:\|([^|]*)\|)?/
const STYLING = /^(?:%%|(?:style|classDef|class|linkStyle|click|subgraph|direction)\s|end$|$)/

/** Reads a Mermaid flowchart. The look decides its styling, but for the classes `stop` and `done`. Subgraphs are passed over. */
export function parseFlow(source: string): Flow {
  const [head = '', ...lines] = source
    .replace(/^(\s*\w+ \w\w);/, '$1\n')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !STYLING.test(line))
  if (!/^(?:flowchart|graph)\b/.test(head)) throw refusal('only flowcharts are drawn')
  const nodes = new Map<string, FlowNode>()
  const edges: Flow['edges'] = []
  for (const line of lines) {
    let rest = line.length > LONGEST_LINE ? '?' : line
    const take = (pattern: RegExp): RegExpExecArray | null => {
      const match = pattern.exec(rest)
      rest = rest.slice(match?.[0].length ?? 0)
      return match
    }
    const takeNodes = (): string[] => {
      const [, id, open = '', text, name] = take(NODE) ?? []
      if (id === undefined) throw refusal(`the line "${clip(line, 60)}" was not understood`)
      const shape = open.startsWith('{') ? 'decision' : /^\(./.test(open) ? 'round' : 'box'
      if (text !== undefined || !nodes.has(id))
        nodes.set(id, { ...nodes.get(id), id, text: cleanLabel(text ?? id), shape })
      if (name === 'stop' || name === 'done') Object.assign(nodes.get(id) ?? {}, { tone: name })
      return take(/^&/) ? [id, ...takeNodes()] : [id]
    }
    while (rest) {
      let sources = takeNodes()
      for (let arrow = take(ARROW); arrow; arrow = take(ARROW)) {
        const [targets, label] = [takeNodes(), cleanLabel(arrow[1] ?? arrow[2] ?? '')]
        const dashed = arrow[0].startsWith('-.')
        edges.push(...sources.flatMap((from) => targets.map((to) => ({ from, to, label, dashed }))))
        sources = targets
      }
      if (!take(/^(?:;|$)/)) throw refusal(`the line "${clip(line, 60)}" was not understood`)
    }
    if (nodes.size > MOST_NODES || edges.length > MOST_EDGES)
      throw refusal(`it has more than ${MOST_NODES} boxes or ${MOST_EDGES} arrows`)
  }
  if (nodes.size === 0) throw refusal('it has no boxes')
  return { direction: /\b(?:LR|RL)\b/.test(head) ? 'right' : 'down', nodes: [...nodes.values()], edges }
}

function cleanLabel(text: string): string {
  return text
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .replaceAll(/<br ?\/?>|\\n/gi, '\n')
    .replaceAll(/<\/?[bi]>|\*\*/g, '')
}

function refusal(cause: string): MusterError {
  return new MusterError(
    'invalid',
    `A mermaid block cannot be drawn: ${cause}.`,
    'Start it with "flowchart TD" or "flowchart LR", and write lines such as A[Step] --> B{Question?} and B -->|Yes| C[Step].',
  )
}
