import { tmpdir } from 'node:os'
import { resolve } from 'node:path'
import { NodeCompiler, type NodeTypstDocument } from '@myriaddreamin/typst-ts-node-compiler'
import { MusterError } from '../../../contract/errors.ts'
import { typstMath } from './math.ts'

/** It never exists. The files that a program sees are all in memory. */
const ROOT = resolve(tmpdir(), 'muster-typst')
const EQUATION = `#set page(width: auto, height: auto, margin: 5pt, fill: none)
#set text(size: float(sys.inputs.size) * 1pt, fill: rgb(sys.inputs.color), top-edge: "bounds", bottom-edge: "bounds")
#math.equation(block: true, eval(sys.inputs.math, mode: "math").body)`

export const compiler = NodeCompiler.create({ workspace: ROOT })

/** Runs a Typst program, which finds each of the files under its name. */
export function compile(
  program: string,
  inputs: Record<string, string>,
  files = new Map<string, Uint8Array>(),
): NodeTypstDocument {
  for (const [name, bytes] of files) compiler.mapShadow(resolve(ROOT, name), Buffer.from(bytes))
  try {
    const compiled = compiler.compile({ mainFileContent: program, inputs })
    const { result } = compiled
    if (result) return result
    const cause = compiled.takeError()?.shortDiagnostics[0]?.message
    throw new MusterError('invalid', `The pages could not be laid out: ${cause}.`)
  } finally {
    compiler.resetShadow()
    compiler.evictCache(0)
  }
}

export function equationSvg(tex: string, size: number, color: string): string {
  const svg = compiler.plainSvg(compile(EQUATION, { math: typstMath(tex), size: String(size), color }))
  // The canvas library clips a symbol at its baseline, which would take the foot off a root sign.
  return svg.replaceAll(/(<\/?)symbol/g, '$1g')
}
